"""Turns results into pages, charts and exports. It computes no statistic."""
