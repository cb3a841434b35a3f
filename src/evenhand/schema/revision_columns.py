"""The tables of a revision. They stand apart so that reading starts without Polars."""

import polars as pl

CHANGES = pl.Schema(
    dict.fromkeys(
        ("file", "place", "rule", "status", "before", "after", "why", "reason", "document"), pl.String
    )
    | {"start": pl.Int64}
)
SWAPS = pl.Schema(
    dict.fromkeys(
        ("item", "file", "place", "status", "people", "before", "after", "why", "document"), pl.String
    )
)
COPIES = pl.Schema({"source": pl.String, "path": pl.String, "changes": pl.Int64, "problem": pl.String})
BALANCE = pl.Schema(
    {"by": pl.String, "group": pl.String}
    | dict.fromkeys(("female_before", "male_before", "female_after", "male_after"), pl.Int64)
    | {"why": pl.String}
)
