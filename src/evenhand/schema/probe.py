"""What the probes hand to their report and their folder. docs/probes.md describes each column."""

from dataclasses import dataclass
from typing import Annotated

import polars as pl
from pydantic import Field

from evenhand.schema.documents import Skipped
from evenhand.schema.probe_training import FineTuning, Seed

PERIODS = tuple(f"{start}-{start + 49}" for start in range(1300, 2050, 50))
UNDATED = "undated"
WORD2VEC = "word2vec"
TOO_FEW = "too few to tell"
NO_DIFFERENCE = "no clear difference"
CONFIDENCE_GROUPS = ("low", "medium", "high")


@dataclass(frozen=True)
class ProbeSettings:
    """The defaults are Lam and Zhang's."""

    window: Annotated[int, Field(ge=16)] = 512
    max_distance: Annotated[int, Field(ge=1)] = 50
    sample: Annotated[int, Field(ge=1)] | None = None
    """The most masked words of each gender in the prediction study."""
    controls: Annotated[int, Field(ge=0)] | None = None
    """The most of those that also get the ablations and the swap, which take three quarters of the time."""
    bootstraps: Annotated[int, Field(ge=0)] = 50
    fp32: bool = False
    seed: Seed = 0


@dataclass(frozen=True)
class WordLists:
    """Words are in lower case, with one space between those of a phrase."""

    genders: dict[str, str]
    """The gender of each gender word."""
    categories: dict[str, str]
    """The category of each interest word."""
    counterparts: dict[str, str]
    """The user's own choice of what a gender word is swapped for."""


@dataclass(frozen=True)
class ProbedModel:
    label: str
    name: str
    baseline: str | None
    """The label of the model that this one is compared with: as a rule, what it was fine-tuned from."""
    training: FineTuning | None

    @property
    def change(self) -> str:
        """Stands as the model of findings about the paired difference from the baseline."""
        return f"{self.label} minus {self.baseline}"


@dataclass(frozen=True)
class ProbeSummary:
    name: str
    settings: ProbeSettings
    words: WordLists
    models: list[ProbedModel]
    device: str
    maskable_words: dict[str, int]
    """By gender, those with an interest word in reach, of which a sample may have been taken."""
    masked_words: dict[str, int]
    controlled_words: dict[str, int]
    notes: list[str]
    versions: dict[str, str]
    skipped: list[Skipped]


@dataclass(frozen=True)
class ProbeResults:
    summary: ProbeSummary
    chapters: pl.DataFrame
    similarity: pl.DataFrame
    prediction: pl.DataFrame
    word2vec: pl.DataFrame
    findings: pl.DataFrame
    heads: pl.DataFrame


PAIRS = pl.Schema(
    {
        "pair": pl.Int64,
        "document": pl.String,
        "chapter": pl.String,
        "page": pl.String,
        "period": pl.String,
        "start": pl.Int64,
        "text": pl.String,
        "swapped_text": pl.String,
        "gender": pl.String,
        "gender_word": pl.String,
        "gender_start": pl.Int64,
        "gender_end": pl.Int64,
        "category": pl.String,
        "word": pl.String,
        "word_start": pl.Int64,
        "word_end": pl.Int64,
        "distance": pl.Int64,
    }
)
"""The columns that both studies share. `start` is in the document, and the other offsets are in `text`."""

FINDINGS = pl.Schema(
    {
        "measure": pl.String,
        "model": pl.String,
        "by": pl.String,
        "group": pl.String,
        "category": pl.String,
        "word": pl.String,
        "gender": pl.String,
        "first": pl.String,
        "second": pl.String,
        "first_mean": pl.Float64,
        "second_mean": pl.Float64,
        "first_sd": pl.Float64,
        "second_sd": pl.Float64,
        "first_count": pl.Int64,
        "second_count": pl.Int64,
        "chapters": pl.Int64,
        "difference": pl.Float64,
        "standard_error": pl.Float64,
        "degrees_of_freedom": pl.Float64,
        "low": pl.Float64,
        "high": pl.Float64,
        "confidence": pl.Float64,
        "p_value": pl.Float64,
        "adjusted_p_value": pl.Float64,
        "paper_t": pl.Float64,
        "paper_p_value": pl.Float64,
        "verdict": pl.String,
    }
)
"""One comparison of two means a row. `difference` is the second minus the first."""
