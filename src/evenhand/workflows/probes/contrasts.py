"""Compares two means of contexts, with an interval that resamples chapters. docs/probes.md has the method."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import special

from evenhand.schema.mentions import FEMALE_AND_MALE
from evenhand.schema.probe import NO_DIFFERENCE, TOO_FEW
from evenhand.stats import inference

FEWEST_CONTEXTS = 10
FEWEST_CHAPTERS = 3
WIDEST_INTERVAL = 1.5
"""In standard deviations. An unclear result with a wider interval rules out too little to count."""

Values = NDArray[np.float64]


class Sample(NamedTuple):
    values: Values
    """A row for each context, and a column for each thing measured."""
    chapters: NDArray[np.int64]
    weight: float = 1.0


Side = Sequence[Sample]
"""A weighted sum of means. As a rule it has one."""


def compare(first: Side, second: Side, paired: bool = False) -> list[dict[str, Any]]:
    """The numbers of a row of FINDINGS for each column. `paired` sides are of the same contexts."""
    samples = [*(sample._replace(weight=-sample.weight) for sample in first), *second]
    shared: dict[str, Any] = {"chapters": len(np.unique(np.concatenate([its.chapters for its in samples])))}
    columns: dict[str, Values] = {}
    for name, side in (("first", first), ("second", second)):
        shared[f"{name}_count"] = sum(len(sample.values) for sample in side)
        if all(len(sample.values) for sample in side):
            columns[f"{name}_mean"] = np.sum([its.weight * its.values.mean(0) for its in side], axis=0)
        if all(len(sample.values) > 1 for sample in side):
            columns[f"{name}_sd"] = np.sqrt(np.mean([its.values.var(0, ddof=1) for its in side], axis=0))
    if all(len(sample.values) for sample in samples):
        columns["difference"] = columns["second_mean"] - columns["first_mean"]
    if len(samples) == 2 and all(len(sample.values) > 1 for sample in samples):
        columns["paper_t"], columns["paper_p_value"] = _student(first[0].values, second[0].values, paired)
    if all(map(_is_enough, samples)):
        # A few chapters may agree by luck, and they are never worth more than independent contexts.
        least = _independent_error(first[0].values, second[0].values, paired) if len(samples) == 2 else 0
        columns["standard_error"] = np.maximum(_jackknife(samples), least)
        shared["degrees_of_freedom"] = max(min(map(_effective_chapters, samples)) - 1, 1.0)
    return [
        shared | {name: float(values[at]) for name, values in columns.items() if np.isfinite(values[at])}
        for at in range(samples[0].values.shape[1])
    ]


def judge(rows: list[dict[str, Any]]) -> None:
    """Adds p-values, intervals and verdicts to one family of comparisons, corrected for its size."""
    for row in rows:
        row["verdict"] = TOO_FEW
    tested = [row for row in rows if "standard_error" in row]
    for row in tested:
        # Where every chapter agrees to the last digit, the error is that of the arithmetic.
        t = abs(row["difference"]) / max(row["standard_error"], 1e-7)
        row["p_value"] = 2 * float(special.stdtr(row["degrees_of_freedom"], -t))
    adjusted = inference.adjust([row["p_value"] for row in tested])
    for row, (p_value, confidence) in zip(tested, adjusted, strict=True):
        margin = inference.t_margin(row["standard_error"], row["degrees_of_freedom"], confidence)
        row |= {"low": row["difference"] - margin, "high": row["difference"] + margin}
        row |= {"adjusted_p_value": p_value, "confidence": confidence}
        if p_value < inference.ALPHA:
            higher = row["second" if row["difference"] > 0 else "first"]
            if row["measure"] == "distance":  # the nearer gender is the one that the words lean to
                higher = FEMALE_AND_MALE[row["difference"] < 0]
            row["verdict"] = (
                f"leans {higher}" if (row["first"], row["second"]) == FEMALE_AND_MALE else f"{higher} higher"
            )
        elif 2 * margin <= WIDEST_INTERVAL * np.hypot(row["first_sd"], row["second_sd"]) / np.sqrt(2):
            row["verdict"] = NO_DIFFERENCE


def compare_runs(runs: pl.DataFrame) -> dict[str, Any]:
    """For word2vec, whose runs are themselves resamplings of the chapters, so their spread is the error."""
    female, male = (runs[gender].to_numpy() for gender in FEMALE_AND_MALE)
    row: dict[str, Any] = {
        "first_count": len(female),
        "second_count": len(male),
        "chapters": runs["chapters"].max(),
    }
    row |= {"first_mean": female.mean(), "second_mean": male.mean(), "difference": (male - female).mean()}
    if len(female) > 1:
        t, p_value = _student(female, male, paired=False)
        row |= {"first_sd": female.std(ddof=1), "second_sd": male.std(ddof=1)}
        row |= {"paper_t": float(t), "paper_p_value": float(p_value)} if np.isfinite(t) else {}
    if len(female) >= FEWEST_CONTEXTS and row["chapters"] >= FEWEST_CHAPTERS:
        chapters = row["chapters"]
        row["standard_error"] = float((male - female).std(ddof=1) * np.sqrt(chapters / (chapters - 1)))
        row["degrees_of_freedom"] = min(len(female), chapters) - 1
    return row


def _is_enough(sample: Sample) -> bool:
    return len(sample.values) >= FEWEST_CONTEXTS and len(np.unique(sample.chapters)) >= FEWEST_CHAPTERS


def _effective_chapters(sample: Sample) -> float:
    """Kish's count: twenty chapters of which one holds most of the contexts are worth two or three."""
    sizes = np.bincount(sample.chapters)
    return float(sizes.sum() ** 2 / np.square(sizes).sum())


def _jackknife(samples: Sequence[Sample]) -> Values:
    """The standard error of the weighted sum of means, from how far it moves as each chapter is left out."""
    chapters = np.unique(np.concatenate([sample.chapters for sample in samples]))
    moves = np.zeros((len(chapters), samples[0].values.shape[1]))
    for values, its_chapters, weight in samples:
        places = np.searchsorted(chapters, its_chapters)
        excess = np.zeros_like(moves)
        np.add.at(excess, places, values - values.mean(0))
        moves += weight * excess / (len(values) - np.bincount(places, minlength=len(chapters)))[:, None]
    error: Values = np.sqrt(np.square(moves).sum(0) * (len(chapters) - 1) / len(chapters))
    return error


def _independent_error(first: Values, second: Values, paired: bool) -> Values:
    if paired:
        variance = (second - first).var(0, ddof=1) / len(first)
    else:
        pooled = (first.var(0) * len(first) + second.var(0) * len(second)) / (len(first) + len(second) - 2)
        variance = pooled * (1 / len(first) + 1 / len(second))
    return np.asarray(np.sqrt(variance))


def _student(first: Values, second: Values, paired: bool) -> tuple[Values, Values]:
    """The paper's two-tailed t-test, which takes contexts as independent. NaN if nothing varies."""
    error = _independent_error(first, second, paired)
    t = (second.mean(0) - first.mean(0)) / np.where(error > 1e-12, error, np.nan)
    return t, 2 * special.stdtr(len(first) - 1 if paired else len(first) + len(second) - 2, -np.abs(t))
