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
from evenhand.review.sampling import SAMPLE_HEADERS, Accuracy, score_sample, write_sample

__all__ = [
    "CAST_HEADERS",
    "CORRECTION_HEADERS",
    "SAMPLE_HEADERS",
    "Accuracy",
    "apply_corrections",
    "changed_findings",
    "parse_cast",
    "parse_corrections",
    "protect",
    "score_sample",
    "write_corrections",
    "write_sample",
]
