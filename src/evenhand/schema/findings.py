"""What a measure concludes, and the trail from each of its counts back to the text."""

from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from evenhand.schema.mentions import GENDERS

Verdict = Literal["leans male", "leans female", "no clear difference", "too few to tell"]
Balance = Literal["mostly female", "mostly male", "about even", "too little"]
OF_TURNS = ("turns", "spoken-words", "opens-dialogue")
"""The measures whose evidence locates a turn, not a mention."""
OF_PICTURES = ("picture-figures", "picture-ages", "picture-front", "picture-activities")
"""The measures that rest on a reviewer's coding of the pictures, and have no evidence in the text."""
Identity = tuple[str, str | None, str | None, str | None]
"""The measure, field, group and term, which tell a finding from the others of its audit."""


@dataclass(frozen=True)
class Finding:
    """One measure, for the whole corpus or for one group. Every number in it is finite."""

    measure: str
    group: str | None
    counts: dict[str, int]
    """Keyed "GENDER" for a plain count, and "GENDER:CATEGORY" for a two-by-two table."""
    odds_ratio: float | None
    """Above 1 leans male. For a plain count, the odds male / female."""
    interval: tuple[float, float] | None
    """Of the odds ratio, or else of `difference`. It leaves out parity just when the verdict leans."""
    p_value: float | None
    verdict: Verdict
    by: str | None = None
    """The field that `group` is a value of."""
    term: str | None = None
    """The word that a word-by-word measure is about, such as one occupation, or a category of acts."""
    balance: Balance | None = None
    """The split as it stands, whether or not chance could give it. None only for scores in an old folder."""
    statement: str = ""
    """The counts as a sentence that stands alone, for a measure that a summary may open with."""

    title: str = ""
    unit: str = ""
    """What is counted, in the plural: "mentions", "people"."""
    labels: dict[str, str] = field(default_factory=dict)
    """Each category in words. The first is the one that `shares` and `odds_ratio` are about."""
    summary: str = ""
    """The verdict as a sentence."""
    detail: str = ""
    """The counts and shares as a sentence."""
    note: str = ""
    """A caution, such as that one person holds most of the count."""
    advice: str = ""
    """What to look at, where the verdict leans."""

    shares: dict[str, float] = field(default_factory=dict)
    """By gender: its share of female plus male for a plain count, else its share in the first category."""
    share_intervals: dict[str, tuple[float, float]] = field(default_factory=dict)
    people: dict[str, int] = field(default_factory=dict)
    """Distinct people or groups behind the counts, by gender."""
    name_guesses: int = 0
    """How many of the counted things have a gender that rests on a first name alone."""
    depends_on_name_guess: bool = False
    """Without those, the verdict would start or stop leaning, or lean the other way."""

    adjusted_p_value: float | None = None
    paper_p_value: float | None = None
    """The papers' Fisher or binomial test, which takes mentions as independent."""
    confidence: float = 0.95
    """Higher where the interval was widened for the number of comparisons in the report."""
    design_effect: float = 1.0
    """How many counted things are worth one independent observation."""

    log_odds: float | None = None
    """For a word: the log odds ratio, shrunk by a prior. Above 0 leans male."""
    z_score: float | None = None
    """`log_odds` over its standard error, to rank words by."""

    means: dict[str, float] = field(default_factory=dict)
    """For a measure of scores, in place of an odds ratio: the mean by gender."""
    difference: float | None = None
    """The male mean minus the female mean."""
    standard_error: float | None = None
    degrees_of_freedom: float | None = None

    @property
    def identity(self) -> Identity:
        return self.measure, self.by, self.group, self.term

    @property
    def leans(self) -> bool:
        return self.verdict in ("leans male", "leans female")

    @property
    def lean(self) -> Verdict | None:
        return self.verdict if self.leans else None

    @property
    def is_uneven(self) -> bool:
        return self.balance in ("mostly male", "mostly female")

    @property
    def is_of_a_word(self) -> bool:
        """Of one word among hundreds, where any other `term` is one of a few categories."""
        return bool(self.term and self.labels)


@dataclass(frozen=True)
class Wording:
    """How a measure is put to a reader. "{term}" in any text stands for the word measured."""

    title: str
    unit: str
    male: str
    """The sentence for a verdict that leans male."""
    female: str
    labels: dict[str, str] = field(default_factory=dict)
    """Two categories, each worded to follow "40% of UNIT are": {"noun": "common nouns", "name": "names"}.

    Empty for a plain count.
    """
    advice: str = ""
    statement: str = ""
    """What follows "Girls and women" in a summary: "do {count} household chores"."""
    who: tuple[str, str] = ("girls and women", "boys and men")


EVIDENCE = pl.Schema(
    {
        "measure": pl.String,
        "by": pl.String,
        "group": pl.String,
        "term": pl.String,
        "count": pl.String,
        "document": pl.String,
        "start": pl.Int64,
        "word_start": pl.Int64,
    }
)
"""One row for each thing counted. `count` is a key of `Finding.counts`; `start` locates a mention or a turn.

`word_start` locates the verb or the describing word, where one is what was counted. A spoken word's row
locates its turn.

A word-by-word finding has rows for its first category only, since the second is everything else.
"""

BY_BOOK = pl.Schema(
    dict.fromkeys(("book", "measure", "term", "counted", "rest"), pl.String)
    | dict.fromkeys((f"{gender}{end}" for gender in GENDERS for end in ("", "_rest")), pl.Int64)
    | {"female_share": pl.Float64, "balance": pl.String, "words": pl.Int64}
)
"""One row for each book and measure. The book's own fields follow these."""

CAST = pl.Schema(
    {
        "person": pl.String,
        "name": pl.String,
        "named": pl.Boolean,
        "gender": pl.String,
        "evidence": pl.String,
        "cue": pl.String,
        "animal": pl.Boolean,
        "mentions": pl.Int64,
        "share": pl.Float64,
        "documents": pl.Int64,
        "document": pl.String,
        "start": pl.Int64,
        "page": pl.String,
        "chapter": pl.String,
    }
)
"""One row for each individual, most mentioned first. The last four columns locate the first mention."""
