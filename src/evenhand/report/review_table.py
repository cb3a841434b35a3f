"""The one table that a reviewer pastes into a review: each plain count of the whole text, by gender."""

from collections.abc import Iterable

import polars as pl

from evenhand.report.filters import label
from evenhand.schema.findings import OF_TURNS, Finding
from evenhand.schema.mentions import GENDERS

_FIRST = ("distinct-people", "ages", "main-characters", "distribution", *OF_TURNS)
"""Any other measure follows these, in the order of the findings."""
_EVEN_IF_EMPTY = ("distinct-people", "distribution", "turns", "spoken-words", "jobs", "picture-figures")
_LEFT_OUT = ("firstness", "traits")


def review_rows(findings: Iterable[Finding]) -> list[Finding]:
    rows = [
        finding
        for finding in findings
        if not finding.by and not finding.labels and finding.measure not in _LEFT_OUT
        if finding.measure in _EVEN_IF_EMPTY or any(finding.counts.values())
    ]
    return sorted(rows, key=lambda row: _FIRST.index(row.measure) if row.measure in _FIRST else len(_FIRST))


def review_genders(rows: list[Finding]) -> list[str]:
    return [it for it in GENDERS if it != "nonbinary" or any(row.counts.get(it) for row in rows)]


def review_sheet(findings: Iterable[Finding]) -> pl.DataFrame:
    rows = review_rows(findings)
    return pl.DataFrame(
        {
            "Counted": [row.title for row in rows],
            **{label(it): [row.counts.get(it, 0) for row in rows] for it in review_genders(rows)},
            "Balance": [row.balance for row in rows],
        }
    )
