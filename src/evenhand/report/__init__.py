"""Turns results into pages, charts and exports. It computes no statistic."""

from evenhand.report.writing import write_report

__all__ = ["write_report"]
