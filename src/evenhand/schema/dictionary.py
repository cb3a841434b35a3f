"""Everything that the audit of a dictionary holds. docs/dictionary.md describes each column."""

from dataclasses import dataclass

import polars as pl

from evenhand.schema.documents import Skipped
from evenhand.schema.findings import Finding
from evenhand.schema.mention_columns import FLAGS
from evenhand.schema.settings import Settings

ENTRIES = pl.Schema(
    {
        "entry": pl.String(),
        "sense": pl.String(),
        "headword": pl.String(),
        "part_of_speech": pl.String(),
        "definition": pl.String(),
        "is_person": pl.Boolean(),
        "is_name": pl.Boolean(),
        "root": pl.String(),
        "gender": pl.String(),
        "evidence": pl.String(),
        "chain": pl.List(pl.String),
        "start": pl.Int64(),
        "end": pl.Int64(),
        "pronouns": pl.String(),
        "marker": pl.String(),
        "stem": pl.String(),
        "sentiment": pl.Float64(),
    }
)
"""One row for each sense of each headword. The columns from `root` on are null but for people."""

ENTRY_FLAGS = pl.Schema(
    [*FLAGS.items(), *((name, pl.String()) for name in ("headword", "definition", "sentence", "rewrite"))]
)
"""`document` is an entry. Offsets count in `sentence`, which is its headword or its definition."""

VARIANTS = pl.Schema(
    {"stem": pl.String, "forms": pl.String, "man": pl.String, "woman": pl.String, "person": pl.String}
)
"""One row for each stem, with its headword in -man, -woman and -person where it has one."""

PAIRS = pl.Schema(
    {
        "kind": pl.String,
        **{
            f"{gender}_{column}": kind
            for gender in ("male", "female")
            for column, kind in (
                ("entry", pl.String),
                ("headword", pl.String),
                ("definition", pl.String),
                ("words", pl.Int64),
                ("through", pl.String),
            )
        },
    }
)
"""One row for a man's and a woman's word in one sense. `through` is the counterpart, if used."""

EXAMPLES = pl.Schema(
    {
        "example": pl.String,
        "entry": pl.String,
        "text": pl.String,
        "gender": pl.String,
        "start": pl.Int64,
        "end": pl.Int64,
    }
)
"""One row for each example sentence with a gendered word, the first of which `start` and `end` locate."""

ENTRY_EVIDENCE = pl.Schema(
    {"measure": pl.String, "group": pl.String, "count": pl.String, "entry": pl.String, "example": pl.String}
)
"""One row for each thing counted. `count` is a key of `Finding.counts`."""


@dataclass(frozen=True)
class DictionarySummary:
    """The parts that are not tables, as audit.json holds them."""

    name: str
    settings: Settings
    versions: dict[str, str]
    skipped: list[Skipped]
    overview: dict[str, int]
    findings: list[Finding]


@dataclass(frozen=True)
class DictionaryResults:
    summary: DictionarySummary
    entries: pl.DataFrame
    flags: pl.DataFrame
    variants: pl.DataFrame
    pairs: pl.DataFrame
    examples: pl.DataFrame
    evidence: pl.DataFrame
