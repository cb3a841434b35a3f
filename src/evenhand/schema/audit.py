"""Everything that an audit holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from evenhand.schema.chunks import Tables, no_turns
from evenhand.schema.corrections import Correction, Corrections, Outcome
from evenhand.schema.documents import LeftOut, Recognised, Skipped, Unmatched
from evenhand.schema.findings import BY_BOOK, Finding
from evenhand.schema.picture_tables import WithPictures
from evenhand.schema.settings import Settings

DOCUMENTS = pl.Schema(
    {
        "document": pl.String,
        "source": pl.String,
        "text": pl.String,
        "is_record": pl.Boolean,
        "sentences": pl.Int64,
        "words": pl.Int64,
        "passage_holder": pl.String,
    }
)
"""One String column for each metadata field follows these, under the name that `metadata_name` gives."""

SECTIONS = pl.Schema(
    {
        "document": pl.String,
        "start": pl.Int64,
        "end": pl.Int64,
        "heading": pl.String,
        "page": pl.String,
        "chapter": pl.String,
        "kind": pl.String,
        "sentences": pl.Int64,
        "words": pl.Int64,
    }
)
"""Every document has at least one section, and each position in its text belongs to the last one
that starts at or before it."""

SCANNED_WORDS = pl.Schema(
    {"document": pl.String, "page": pl.Int64, "text": pl.String}
    | dict.fromkeys(("left", "bottom", "right", "top"), pl.Float64)
)
"""A `ScannedWord` after its document."""


def metadata_name(field: str) -> str:
    """The column of the documents table that holds a user's field: their "source" is "record_source"."""
    return f"record_{field}" if field in DOCUMENTS else field


@dataclass(frozen=True)
class Description:
    """The size of the corpus, or of one group of it, as Zhu et al. describe theirs."""

    by: str | None
    group: str | None
    documents: int
    sentences: int
    words: int

    @property
    def sentences_per_document(self) -> float:
        return self.sentences / max(self.documents, 1)

    @property
    def words_per_sentence(self) -> float:
        return self.words / max(self.sentences, 1)


@dataclass(frozen=True)
class Labels(WithPictures):
    """What the models found, in reading order, before people are merged across documents."""

    versions: dict[str, str]
    documents: pl.LazyFrame
    sections: pl.LazyFrame
    mentions: pl.LazyFrame
    flags: pl.LazyFrame
    skipped: list[Skipped]
    left_out: list[LeftOut]
    recognised: Sequence[Recognised] = ()
    scanned_words: pl.LazyFrame = field(default_factory=lambda: pl.LazyFrame(schema=SCANNED_WORDS))
    unmatched: Sequence[Unmatched] = ()
    turns: pl.LazyFrame = field(default_factory=no_turns)


@dataclass(frozen=True)
class Results(WithPictures):
    """Mentions, flags, findings and evidence are those after corrections, where there are any."""

    settings: Settings
    versions: dict[str, str]
    """Of the tool (under "evenhand") and of the models that labelled the text."""
    documents: pl.LazyFrame
    sections: pl.LazyFrame
    mentions: pl.LazyFrame
    flags: pl.LazyFrame
    evidence: pl.LazyFrame
    cast: pl.LazyFrame
    findings: list[Finding]
    overview: dict[str, int | float | None]
    """Totals and shares of the whole corpus."""
    corpus: list[Description]
    """The whole corpus first, then each group of `settings.by`."""
    skipped: list[Skipped]
    left_out: list[LeftOut]
    turns: pl.LazyFrame = field(default_factory=no_turns)
    base: str = "."
    """The working folder of the run. A document's file was at `Path(base, source)`."""
    corrections: Corrections | None = None
    recognised: Sequence[Recognised] = ()
    scanned_words: pl.LazyFrame = field(default_factory=lambda: pl.LazyFrame(schema=SCANNED_WORDS))
    unmatched: Sequence[Unmatched] = ()
    by_book: pl.LazyFrame = field(default_factory=lambda: pl.LazyFrame(schema=BY_BOOK))
    keep: object = None
    """Whatever must live for the tables to stay readable, such as a temporary folder."""

    @property
    def outcomes(self) -> list[Outcome]:
        """Of each correction in force."""
        return self.corrections.outcomes if self.corrections else []

    @property
    def correction_rows(self) -> list[tuple[int, Correction]]:
        """Numbered, as they are given to be applied."""
        return [(outcome.row, outcome.correction) for outcome in self.outcomes]

    @property
    def original_mentions(self) -> pl.LazyFrame:
        return self.corrections.original_mentions if self.corrections else self.mentions

    @property
    def original_flags(self) -> pl.LazyFrame:
        return self.corrections.original_flags if self.corrections else self.flags

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.documents, self.sections, self.mentions, self.flags, self.turns)
