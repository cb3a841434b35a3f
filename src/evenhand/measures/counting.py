"""Counts what a measure selected: by gender, by group and by independent unit, with the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
import polars as pl

from evenhand.measures.base import Measure, WordMeasure
from evenhand.model.findings import EVIDENCE
from evenhand.model.mentions import Gender
from evenhand.sentences import percent
from evenhand.stats import Units
from evenhand.verdicts import FEWEST_UNITS, Tally, cell_keys

GENDERS: tuple[str, ...] = get_args(Gender)
MOST_WORDS = 300
"""A word-by-word measure reports this many words at most, the commonest."""

_DOMINANT_SHARE = 1 / 3
_DOMINANT_COUNT = 20
_IS_GUESS = (pl.col("evidence") == "first-name") & pl.col("gender").is_in(["female", "male"])


@dataclass(frozen=True)
class Grouping:
    """The whole corpus when `by` is None. `column` of the mentions holds each one's group."""

    by: str | None
    column: str
    groups: Sequence[str | None]


def count(measure: Measure, selected: pl.DataFrame, grouping: Grouping) -> tuple[list[Tally], pl.DataFrame]:
    """A tally for every group, even an empty one, and the evidence."""
    categories = list(measure.wording.labels)
    rows = selected.with_columns(group=grouping.column, term=pl.lit(None, pl.String))
    if measure.once_per_person:
        rows = rows.sort("feature", descending=True, maintain_order=True) if categories else rows
        rows = _once_each(rows, "group")
    rows = rows.with_columns(count=_key(categories))
    keys = [f"{gender}:{category}" for gender in GENDERS for category in categories] or GENDERS
    counts = _nested(rows.group_by("group", "count").len())
    people = _nested(rows.group_by("group", "gender").agg(pl.col("person").n_unique()))
    guesses = dict(rows.group_by("group").agg(_IS_GUESS.sum()).iter_rows())
    units = _units(rows, cell_keys(categories))
    notes = _dominance_notes(rows, measure.wording.unit)
    tallies = [
        Tally(
            measure.name,
            measure.wording,
            {key: counts.get(group, {}).get(key, 0) for key in keys},
            units.get(group),
            grouping.by,
            group,
            people={gender: people.get(group, {}).get(gender, 0) for gender in GENDERS},
            name_guesses=guesses.get(group, 0),
            note=notes.get(group, ""),
        )
        for group in grouping.groups
    ]
    return tallies, _evidence(rows, measure.name, grouping.by)


def count_words(measure: WordMeasure, selected: pl.DataFrame) -> tuple[list[Tally], pl.DataFrame]:
    """For each word, the people it is used of against all the others that the measure selected."""
    everyone = _once_each(selected)
    uses = (
        selected.drop_nulls("term")
        .unique(["term", "person"], keep="first", maintain_order=True)
        .update(everyone.select("person", "gender", "evidence", "unit"), on="person")
    )
    ranked = (
        uses.filter(pl.col("gender") != "unknown")
        .group_by("term")
        .len()
        .sort("len", "term", descending=[True, False])
    )
    terms = ranked.filter(pl.col("len") >= measure.fewest_uses)["term"].head(MOST_WORDS).to_list()
    uses = uses.filter(pl.col("term").is_in(terms))
    totals = dict(everyone.group_by("gender").len().iter_rows())
    counts = _nested(uses.group_by("term", "gender").len())
    guesses = dict(uses.group_by("term").agg(_IS_GUESS.sum()).iter_rows())
    is_clustered = everyone["unit"].n_unique() < everyone.height
    tallies = []
    for term in terms:
        people = {gender: counts[term].get(gender, 0) for gender in GENDERS}
        cells: dict[str, int] = {}
        for gender, used in people.items():
            cells |= {f"{gender}:with": used, f"{gender}:without": totals.get(gender, 0) - used}
        is_testable = people["female"] + people["male"] >= FEWEST_UNITS
        units = _word_units(everyone, uses.filter(term=term)) if is_clustered and is_testable else None
        tallies.append(
            Tally(
                measure.name,
                measure.wording,
                cells,
                units,
                term=term,
                people=people,
                name_guesses=guesses[term],
                prior=measure.prior,
            )
        )
    rows = uses.with_columns(count=pl.col("gender") + ":with", group=None)
    return tallies, _evidence(rows, measure.name, None)


def _key(categories: Sequence[str]) -> pl.Expr:
    if not categories:
        return pl.col("gender")
    return (
        pl.col("gender")
        + ":"
        + pl.when("feature").then(pl.lit(categories[0])).otherwise(pl.lit(categories[1]))
    )


def _once_each(rows: pl.DataFrame, *within: str) -> pl.DataFrame:
    """Each person's first row, with the gender and evidence of the person in place of the mention's."""
    first = rows.unique([*within, "person"], keep="first", maintain_order=True)
    return first.with_columns(gender="person_gender", evidence="person_evidence")


def _nested(table: pl.DataFrame) -> dict[str | None, dict[str, int]]:
    nested: dict[str | None, dict[str, int]] = {}
    for outer, inner, value in table.iter_rows():
        nested.setdefault(outer, {})[inner] = value
    return nested


def _units(rows: pl.DataFrame, keys: list[str]) -> dict[str | None, Units]:
    tested = rows.select("group", "unit", *((pl.col("count") == key).alias(key) for key in keys)).filter(
        pl.any_horizontal(keys)
    )
    table = tested.group_by("group", "unit", maintain_order=True).agg(pl.col(keys).sum().cast(pl.Int64))
    table = table.sort("group", maintain_order=True)
    sizes = table.group_by("group", maintain_order=True).len()
    parts = np.split(table.select(keys).to_numpy(), sizes["len"].cum_sum().to_list())
    return dict(zip(sizes["group"], parts, strict=False))


def _word_units(everyone: pl.DataFrame, uses: pl.DataFrame) -> Units | None:
    categories = ["with", "without"]
    rows = everyone.select(
        "unit", "gender", feature=pl.col("person").is_in(uses["person"].implode()), group=pl.lit("")
    )
    return _units(rows.with_columns(count=_key(categories)), cell_keys(categories)).get("")


def _dominance_notes(rows: pl.DataFrame, unit: str) -> dict[str | None, str]:
    """Where one person holds much of a gender's count, that is why a large count can be unclear."""
    sizes = (
        rows.filter(pl.col("gender").is_in(["female", "male"]))
        .group_by("group", "gender", "person", maintain_order=True)
        .agg(pl.len(), pl.col("name").first())
        .with_columns(share=pl.col("len") / pl.col("len").sum().over("group", "gender"))
        .filter(pl.col("len") >= _DOMINANT_COUNT, pl.col("share") > _DOMINANT_SHARE)
    )
    notes: dict[str | None, str] = {}
    for group, gender, name, share in sizes.select("group", "gender", "name", "share").iter_rows():
        note = (
            f"One person{f', {name},' if name else ''} accounts for {percent(share)} of the {gender} {unit}."
        )
        notes[group] = f"{notes.get(group, '')} {note}".strip()
    return notes


def _evidence(rows: pl.DataFrame, measure: str, by: str | None) -> pl.DataFrame:
    return rows.with_columns(measure=pl.lit(measure), by=pl.lit(by)).select(EVIDENCE.names()).cast(EVIDENCE)
