"""A reviewer's corrections, and what applying them changed."""

from dataclasses import dataclass, fields

import polars as pl

from evenhand.schema.findings import Finding


@dataclass(frozen=True)
class Correction:
    """One row of corrections.csv, cell for cell. An empty cell is ""."""

    action: str
    """Such as "gender", "merge" or "dismiss". docs/report.md has them all."""
    target: str
    """A person's name, or a quotation with a mention or a flag marked: "Then the [[pilot]] waved"."""
    value: str = ""
    """The gender, the person who takes the target (written like `target`), or the rule to dismiss."""
    document: str = ""
    start: str = ""
    """Picks one of several matches in `document`. Not used where the text has since moved."""
    into_document: str = ""
    into_start: str = ""
    note: str = ""


COLUMNS = tuple(field.name for field in fields(Correction))
EXERCISE = ", exercise "
"""An exercise in a book has no id, and goes by its file and a count: "unit-2.docx, exercise 7"."""


@dataclass(frozen=True)
class Outcome:
    """What became of one correction."""

    correction: Correction
    row: int
    """As a spreadsheet numbers it."""
    matched: bool
    message: str
    """In plain words: what changed, or why the row matches nothing."""


@dataclass(frozen=True)
class Change:
    """A finding whose counts or verdict the corrections changed. None where it did not exist."""

    before: Finding | None
    after: Finding | None


@dataclass(frozen=True)
class Corrections:
    """The rows that were applied, in order, with the labels as the models first gave them."""

    outcomes: list[Outcome]
    changes: list[Change]
    original_mentions: pl.LazyFrame
    original_flags: pl.LazyFrame
    original_turns: pl.LazyFrame
