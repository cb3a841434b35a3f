"""Audits a dictionary: senses in, then entries, flags and findings out."""
