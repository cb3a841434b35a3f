"""Counts what a measure selected: by gender, by group and by independent unit, with the evidence.

Each part is boiled down to a few numbers for each person, and only those are brought together at the end.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from evenhand.measures.base import Measure
from evenhand.model.findings import EVIDENCE, GENDERS
from evenhand.model.parts import Part, streamed
from evenhand.model.places import NO_VALUE, Places
from evenhand.scratch import Scratch
from evenhand.sentences import percent
from evenhand.stats import Units
from evenhand.verdicts import Tally, cell_keys

IS_GENDERED = pl.col("gender").is_in(["female", "male"])
IS_GUESS = (pl.col("evidence") == "first-name") & IS_GENDERED

_DOMINANT_SHARE = 1 / 3
_DOMINANT_COUNT = 20


@dataclass(frozen=True)
class Grouping:
    """The whole corpus when `by` is None."""

    by: str | None
    groups: Sequence[str | None]

    @property
    def column(self) -> str:
        """Of the mentions, with the number of each one's group."""
        return f"by {self.by}" if self.by else "whole"

    @cached_property
    def labels(self) -> pl.Series:
        return pl.Series([*self.groups, NO_VALUE], dtype=pl.String)

    def numbers(self, mentions: pl.DataFrame, places: Places, part: Part) -> pl.Expr:
        if not self.by:
            return pl.lit(0, pl.UInt32).alias(self.column)
        last = len(self.groups)
        numbers = places.locate(mentions, self.by, part).replace_strict(
            self.labels[:last], pl.int_range(last, eager=True), default=last, return_dtype=pl.UInt32
        )
        return pl.lit(numbers).alias(self.column)


class Counter:
    """One measure for one grouping."""

    def __init__(self, measure: Measure, grouping: Grouping, scratch: Scratch, keeps_evidence: bool) -> None:
        self.measure = measure
        self.evidence: list[pl.LazyFrame] = []
        """Complete once the tallies have been taken."""
        self._grouping, self._scratch, self._keeps_evidence = grouping, scratch, keeps_evidence
        self._categories = list(measure.wording.labels)
        self._keys = [f"{gender}:{name}" for gender in GENDERS for name in self._categories] or list(GENDERS)
        self._cells: list[pl.LazyFrame] = []

    def add(self, selected: pl.DataFrame) -> None:
        is_once = self.measure.once_per_person
        rows = (as_people(selected) if is_once else selected).select(
            *("row", "person", "unit", "name", "document", "start"),
            pl.col("gender").cast(pl.Enum(GENDERS)),
            group=self._grouping.column,
            count=self._key().cast(pl.Enum(self._keys)),
            feature=pl.col("feature") if self._categories else pl.lit(True),
            guesses=IS_GUESS.cast(pl.UInt32),
        )
        if is_once:
            cells = _once_each(rows).drop("name").with_columns(len=pl.lit(1, pl.UInt32))
        else:
            cells = rows.group_by("group", "person", "unit", "gender", "count", maintain_order=True).agg(
                pl.len(), pl.col("guesses").sum(), pl.col("name").first()
            )
            if self._keeps_evidence:
                self.evidence.append(self._scratch.keep(self._as_evidence(rows.lazy())))
        self._cells.append(self._scratch.keep(cells))

    def tallies(self) -> Iterator[Tally]:
        """One for every group, even an empty one."""
        columns = ["group", "person", "unit", "gender", "count", "len", "guesses"]
        if self.measure.once_per_person:
            cells = self._without_repeats(streamed(pl.concat(self._cells).select(*columns, "feature", "row")))
        else:
            cells = streamed(pl.concat(self._cells).select(columns))
        persons = cells.group_by("group", "gender", "person", maintain_order=True).agg(pl.col("len").sum())
        counts = self._by_group(cells, "count", self._keys, pl.col("len").sum())
        guesses = self._by_group(cells, "gender", GENDERS, pl.col("guesses").sum()).sum(axis=1)
        people = self._by_group(persons, "gender", GENDERS, pl.len())
        notes = self._dominance_notes(persons)
        del persons
        units = _units(cells, cell_keys(self._categories))
        del cells
        for number, group in enumerate(self._grouping.groups):
            yield Tally(
                self.measure.name,
                self.measure.wording,
                dict(zip(self._keys, counts[number].tolist(), strict=True)),
                units.get(number),
                self._grouping.by,
                group,
                people=dict(zip(GENDERS, people[number].tolist(), strict=True)),
                name_guesses=int(guesses[number]),
                note=notes.get(number, ""),
            )

    def _key(self) -> pl.Expr:
        gender = pl.col("gender")
        if not self._categories:
            return gender
        first, second = (pl.lit(f":{category}") for category in self._categories)
        return gender + pl.when("feature").then(first).otherwise(second)

    def _without_repeats(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Someone in several parts has a row from each. The rows that stay are also the evidence."""
        kept = _once_each(cells)
        if self._keeps_evidence:
            repeats = cells.select("row").join(kept.select("row"), on="row", how="anti")["row"]
            rows = pl.concat(self._cells).filter(~pl.col("row").is_in(repeats.implode()))
            for feature in (True, False):
                self.evidence.append(self._scratch.keep(self._as_evidence(rows.filter(feature=feature))))
        return kept.drop("feature", "row")

    def _as_evidence(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        group = pl.col("group").replace_strict(range(len(self._grouping.labels)), self._grouping.labels)
        return as_evidence(rows.with_columns(group, term=None), self.measure.name, self._grouping.by)

    def _by_group(self, rows: pl.DataFrame, column: str, keys: Sequence[str], value: pl.Expr) -> Units:
        """A row for each group, and a column for each key."""
        sums = rows.group_by("group", column).agg(value=value)
        table = np.zeros((len(self._grouping.labels), len(keys)), dtype=np.int64)
        table[sums["group"].to_numpy(), sums[column].to_physical().to_numpy()] = sums["value"].to_numpy()
        return table

    def _dominance_notes(self, persons: pl.DataFrame) -> dict[int, str]:
        """Where one person holds much of a gender's count, that is why a large count can be unclear."""
        dominant = (
            persons.filter(IS_GENDERED)
            .with_columns(share=pl.col("len") / pl.col("len").sum().over("group", "gender"))
            .filter(pl.col("len") >= _DOMINANT_COUNT, pl.col("share") > _DOMINANT_SHARE)
        )
        if dominant.is_empty():
            return {}
        theirs = pl.concat(self._cells).filter(pl.col("person").is_in(dominant["person"].implode()))
        names = dict(streamed(theirs.select("person", "name")).unique("person", keep="first").iter_rows())
        notes: dict[int, str] = {}
        for group, gender, person, share in dominant.select("group", "gender", "person", "share").iter_rows():
            who = f"One person, {names[person]}," if names[person] else "One person"
            note = f"{who} accounts for {percent(share)} of the {gender} {self.measure.wording.unit}."
            notes[group] = f"{notes.get(group, '')} {note}".strip()
        return notes


def as_people(mentions: pl.DataFrame) -> pl.DataFrame:
    """With the gender and evidence of the person in place of the mention's."""
    return mentions.with_columns(gender="person_gender", evidence="person_evidence")


def as_evidence(rows: pl.LazyFrame, measure: str, by: str | None) -> pl.LazyFrame:
    return rows.with_columns(measure=pl.lit(measure), by=pl.lit(by)).select(EVIDENCE.names()).cast(EVIDENCE)


def _once_each(rows: pl.DataFrame) -> pl.DataFrame:
    """Each person's first row in a group, or their first with the feature if they have one."""
    ranked = rows.sort("feature", descending=True, maintain_order=True)
    return ranked.unique(["group", "person"], keep="first", maintain_order=True)


def _units(cells: pl.DataFrame, keys: list[str]) -> dict[int, Units]:
    table = (
        cells.filter(IS_GENDERED)
        .group_by("group", "unit", maintain_order=True)
        .agg((pl.col("len") * (pl.col("count") == key)).sum().cast(pl.Int64).alias(key) for key in keys)
        .sort("group", maintain_order=True)
    )
    sizes = table.group_by("group", maintain_order=True).len()
    parts = np.split(table.select(keys).to_numpy(), sizes["len"].cum_sum().to_list())
    return dict(zip(sizes["group"], parts, strict=False))
