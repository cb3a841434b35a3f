"""The outcome of a check as a table, for Python."""

import polars as pl

from evenhand.schema.mention_columns import FLAGS
from evenhand.workflows.check.diagnostics import Outcome, Region
from evenhand.workflows.check.printing import as_row

_COLUMNS = pl.Schema(
    {"source": pl.String}
    | dict.fromkeys(Region._fields, pl.Int64)
    | {"place": pl.String, **FLAGS, "replaces": pl.String, "sentence": pl.String}
)


def as_table(outcome: Outcome) -> pl.DataFrame:
    return pl.DataFrame([as_row(diagnostic) for diagnostic in outcome.diagnostics], schema=_COLUMNS)
