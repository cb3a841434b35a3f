"""Turns results into pages, charts and exports. It computes no statistic."""

from evenhand.report.comments import CommentedCopy, write_commented_copies
from evenhand.report.writing import write_report

__all__ = ["CommentedCopy", "write_commented_copies", "write_report"]
