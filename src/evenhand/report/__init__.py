"""Turns results into pages, charts and exports. It computes no statistic."""

from evenhand.report.coding_sheet import write_coding_sheet
from evenhand.report.comments import CommentedCopy, write_commented_copies
from evenhand.report.frame import environment
from evenhand.report.passages import grounds, page_name
from evenhand.report.writing import write_audit_page, write_report

__all__ = [
    "CommentedCopy",
    "environment",
    "grounds",
    "page_name",
    "write_audit_page",
    "write_coding_sheet",
    "write_commented_copies",
    "write_report",
]
