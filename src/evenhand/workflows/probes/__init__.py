"""Lam and Zhang's studies of a text with a masked language model. The only importer of torch."""
