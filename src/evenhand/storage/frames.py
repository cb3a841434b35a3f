"""Lists of objects as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

import polars as pl
from pydantic import TypeAdapter

from evenhand.schema.corrections import COLUMNS, Outcome
from evenhand.schema.documents import Skipped
from evenhand.schema.findings import Finding
from evenhand.schema.mentions import GENDERS

_FLAT_FINDINGS = pl.Schema(
    dict.fromkeys(("measure", "by", "group", "term", "counted", "rest"), pl.String)
    | dict.fromkeys((f"{gender}{end}" for gender in GENDERS for end in ("", "_rest")), pl.Int64)
    | dict.fromkeys(("statement", "summary", "detail", "note"), pl.String)
    | {"depends_on_name_guess": pl.Boolean}
    | dict.fromkeys(("paper_p_value", "p_value", "adjusted_p_value", "confidence", "difference"), pl.Float64)
    | dict.fromkeys(("odds_ratio", "interval_low", "interval_high"), pl.Float64)
    | {"balance": pl.String, "verdict": pl.String}
)


def from_objects(objects: Iterable[object], schema: pl.Schema) -> pl.DataFrame:
    rows = [[getattr(item, column) for column in schema] for item in objects]
    return pl.DataFrame(rows, schema=schema, orient="row")


def skipped_table(skipped: Iterable[Skipped]) -> pl.DataFrame:
    return from_objects(skipped, pl.Schema({"source": pl.String, "reason": pl.String}))


def findings_table(findings: Sequence[Finding]) -> pl.DataFrame:
    """Each dictionary becomes a struct with every key that any finding has, null where one lacks it."""
    return pl.DataFrame(
        TypeAdapter(list[Finding]).dump_python(list(findings), mode="json"), infer_schema_length=None
    ).cast({pl.Null: pl.String})


def flat_findings(findings: Iterable[Finding]) -> pl.DataFrame:
    """Plain columns, the same for every audit. Of two categories, `female_rest` counts the second."""
    return pl.DataFrame([_flattened(finding) for finding in findings], schema=_FLAT_FINDINGS, orient="row")


def _flattened(finding: Finding) -> list[object]:
    first, second = [*finding.labels, None, None][:2]
    low, high = finding.interval or (None, None)
    cells = vars(finding) | {
        "counted": finding.labels[first] if first else finding.unit,
        "rest": finding.labels[second] if second else None,
        "interval_low": low,
        "interval_high": high,
    }
    for gender in GENDERS:
        cells[gender] = finding.counts.get(f"{gender}:{first}" if first else gender)
        cells[f"{gender}_rest"] = finding.counts.get(f"{gender}:{second}")
    return [cells[column] for column in _FLAT_FINDINGS]


def outcomes_table(outcomes: Sequence[Outcome]) -> pl.DataFrame:
    schema = {
        "row": pl.Int64,
        **dict.fromkeys(COLUMNS, pl.String),
        "matched": pl.Boolean,
        "message": pl.String,
    }
    rows = [(item.row, *astuple(item.correction), item.matched, item.message) for item in outcomes]
    return pl.DataFrame(rows, schema=schema, orient="row")
