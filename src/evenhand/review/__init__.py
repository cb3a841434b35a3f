"""A reviewer's side of an audit: correcting its labels, and checking a sample of them."""

from evenhand.review.applying import apply_corrections
from evenhand.review.cells import (
    CAST_HEADERS,
    CORRECTION_HEADERS,
    parse_cast,
    parse_corrections,
    protect,
    write_corrections,
)
from evenhand.review.changes import changed_findings
from evenhand.review.coding_sheet import CODING_HEADERS, parse_coding_sheet
from evenhand.review.pictures import apply_codings, region_row
from evenhand.review.sampling import SAMPLE_HEADERS, Accuracy, score_sample, write_sample

__all__ = [
    "CAST_HEADERS",
    "CODING_HEADERS",
    "CORRECTION_HEADERS",
    "SAMPLE_HEADERS",
    "Accuracy",
    "apply_codings",
    "apply_corrections",
    "changed_findings",
    "parse_cast",
    "parse_coding_sheet",
    "parse_corrections",
    "protect",
    "region_row",
    "score_sample",
    "write_corrections",
    "write_sample",
]
