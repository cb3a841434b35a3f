"""Copies of Word and PDF sources with each flag as a comment in place."""

from evenhand.report.comments.copies import CommentedCopy, write_commented_copies

__all__ = ["CommentedCopy", "write_commented_copies"]
