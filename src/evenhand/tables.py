"""Lists of objects as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

import polars as pl
from pydantic import TypeAdapter

from evenhand.model.corrections import COLUMNS, Outcome
from evenhand.model.findings import Finding


def from_objects(objects: Iterable[object], schema: pl.Schema) -> pl.DataFrame:
    rows = [[getattr(item, column) for column in schema] for item in objects]
    return pl.DataFrame(rows, schema=schema, orient="row")


def findings_table(findings: Sequence[Finding]) -> pl.DataFrame:
    """Each dictionary becomes a struct with every key that any finding has, null where one lacks it."""
    return pl.DataFrame(
        TypeAdapter(list[Finding]).dump_python(list(findings), mode="json"), infer_schema_length=None
    ).cast({pl.Null: pl.String})


def outcomes_table(outcomes: Sequence[Outcome]) -> pl.DataFrame:
    schema = {
        "row": pl.Int64,
        **dict.fromkeys(COLUMNS, pl.String),
        "matched": pl.Boolean,
        "message": pl.String,
    }
    rows = [(item.row, *astuple(item.correction), item.matched, item.message) for item in outcomes]
    return pl.DataFrame(rows, schema=schema, orient="row")
