"""What a measure concludes, and the trail from each of its counts back to the text."""

from dataclasses import dataclass, field
from typing import Literal

import polars as pl

Verdict = Literal["leans male", "leans female", "no clear difference", "too few to tell"]


@dataclass(frozen=True)
class Finding:
    """One measure, for the whole corpus or for one group."""

    measure: str
    group: str | None
    counts: dict[str, int]
    """Keyed "GENDER" for a plain count, and "GENDER:CATEGORY" for a two-by-two table."""
    odds_ratio: float | None
    """Above 1 leans male. For a plain count, the odds male / female."""
    interval: tuple[float, float] | None
    p_value: float | None
    verdict: Verdict
    by: str | None = None
    """The field that `group` is a value of."""
    term: str | None = None
    """The word that a word-by-word measure is about, such as one occupation."""
    adjusted_p_value: float | None = None
    paper_p_value: float | None = None
    """The papers' Fisher or binomial test, which takes mentions as independent."""
    people: dict[str, int] = field(default_factory=dict)
    """Distinct people behind the counts, by gender."""
    depends_on_name_guess: bool = False


EVIDENCE = pl.Schema(
    {
        "measure": pl.String,
        "term": pl.String,
        "count": pl.String,
        "document": pl.String,
        "start": pl.Int64,
    }
)
"""One row for each thing counted. `count` is a key of `Finding.counts`; the rest locates a mention."""
