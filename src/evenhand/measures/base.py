"""What every measure is given, and what it hands back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from evenhand.measures.agency_lexicon import Lexicon
from evenhand.schema.chunks import Chunk, Tables, streamed
from evenhand.schema.findings import Wording
from evenhand.schema.settings import Settings

_ACTS = pl.List(pl.Struct({"verb": pl.String, "objects": pl.List(pl.String), "offset": pl.Int64}))
OFFSETS = pl.col("offsets").str.split(" ").cast(pl.List(pl.Int64))


@dataclass(frozen=True)
class Corpus:
    """Some whole sentences of the corpus, and the chunk that holds them. A measure is given each in turn."""

    mentions: pl.DataFrame
    """With a column `individual`: the mention is of one particular person, not of a group or of anyone.

    `person` is a number here, and the same throughout the corpus.
    """
    chunk: Chunk
    settings: Settings
    lexicon: Lexicon
    ends_chunk: bool
    place: Callable[[pl.DataFrame], pl.DataFrame]
    """Gives other rows with a `document`, `start` and `person` the groups and the unit that mentions have."""

    @property
    def follows_paper(self) -> bool:
        return self.settings.method == "paper"

    @cached_property
    def appearances(self) -> pl.DataFrame:
        """Each person's first mention in each sentence."""
        return self.mentions.filter(pl.struct("document", "sentence_start", "person").is_first_distinct())

    @cached_property
    def acts(self) -> pl.DataFrame:
        """A mention once for each of its acts, with the act's `verb`, `objects` and `word_start`."""
        doers = self.mentions.filter(pl.col("acts") != "[]").drop("verb")
        acts = doers.with_columns(act=pl.col("acts").str.json_decode(_ACTS)).explode("act").unnest("act")
        return acts.with_columns(word_start=pl.col("start") + pl.col("offset"))

    @cached_property
    def sentences(self) -> pl.DataFrame:
        """The text of each sentence that mentions someone."""
        spans = self.mentions.group_by("document", "sentence_start").agg(pl.col("sentence_end").max())
        return spans.with_columns(text=self.chunk.sentences(spans))


@dataclass(frozen=True)
class Measure:
    name: str
    wording: Wording
    select: Callable[[Corpus], pl.DataFrame]
    """The mentions that count, of every gender. For a two-by-two table, a column `feature` is true for
    those in the first category. An integer column `unit` replaces the person as the independent unit, and
    `word_start` locates a word to mark beside the mention."""
    once_per_person: bool = False
    """Count a person once in each group, and in the first category if any of their mentions is."""
    terms: Mapping[str, Wording] = field(default_factory=dict)
    """For a measure that gives a finding for each value of a column `term`."""
    gather: Callable[[pl.DataFrame, Corpus], pl.DataFrame] | None = None
    """For a measure that must see documents whole: from all that it selected in a chunk, to what counts."""
    needs: Callable[[Tables], bool] | None = None
    """Whether the tables can give this measure. An older folder lacks some labels, and must not show 0."""


@dataclass(frozen=True)
class WordMeasure:
    """One finding for each word, which counts a person once however often the word is used of them."""

    name: str
    wording: Wording
    select: Callable[[Corpus], pl.DataFrame]
    """Mentions with a column `term`, which is null for a person who is only there to be compared with."""
    fewest_uses: int = 1
    prior: float | None = None
    keeps_capitals: bool = False
    """A term that always has a capital mid-sentence, such as "French", gets it back."""


def has_acts_and_turns(tables: Tables) -> bool:
    """An older folder has neither, but for the acts of any mention that a correction added."""
    return bool(streamed(tables.mentions.select(2 * pl.col("acts").null_count() <= pl.len())).item())


def at_verb(mentions: pl.DataFrame) -> pl.DataFrame:
    return mentions.with_columns(word_start=pl.col("start") + OFFSETS.list.first())


def by_category(mentions: pl.DataFrame, first: pl.Expr, second: pl.Expr) -> pl.DataFrame:
    """The mentions that are in one of two categories."""
    return mentions.filter(first | second).with_columns(feature=first.fill_null(False))
