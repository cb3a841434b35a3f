"""Counts what a measure selected: by gender, by group and by independent unit, with the evidence.

Each chunk is boiled down to a few numbers for each person, and only those are brought together at the end.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evenhand.measures.base import Measure
from evenhand.measures.repeats import first_of_each, numbered
from evenhand.schema.chunks import Chunk, streamed
from evenhand.schema.findings import EVIDENCE, Wording
from evenhand.schema.mentions import GENDERS
from evenhand.schema.places import NO_VALUE, Places
from evenhand.stats.balance import cell_keys
from evenhand.stats.inference import Units
from evenhand.stats.phrasing import percent
from evenhand.stats.verdicts import Tally
from evenhand.storage.scratch import Scratch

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

    def numbers(self, mentions: pl.DataFrame, places: Places, chunk: Chunk) -> pl.Expr:
        if not self.by:
            return pl.lit(0, pl.UInt32).alias(self.column)
        last = len(self.groups)
        numbers = places.locate(mentions, self.by, chunk).replace_strict(
            self.labels[:last], pl.int_range(last, eager=True), default=last, return_dtype=pl.UInt32
        )
        return pl.lit(numbers).alias(self.column)


class Counter:
    """One measure for one grouping. Where the measure has terms, `group` numbers each term of each group."""

    def __init__(self, measure: Measure, grouping: Grouping, scratch: Scratch, keeps_evidence: bool) -> None:
        self.measure = measure
        self.evidence: list[pl.LazyFrame] = []
        """Complete once the tallies have been taken."""
        self._grouping, self._scratch, self._keeps_evidence = grouping, scratch, keeps_evidence
        self._categories = list(measure.wording.labels)
        self._keys = [f"{gender}:{name}" for gender in GENDERS for name in self._categories] or list(GENDERS)
        self._cells: list[pl.LazyFrame] = []
        self._terms: list[str | None] = [*measure.terms] or [None]

    def add(self, selected: pl.DataFrame) -> None:
        is_once = self.measure.once_per_person
        rows = (as_people(selected) if is_once else selected).select(
            *("row", "person", "unit", "name", "document", "start"),
            pl.col("gender").cast(pl.Enum(GENDERS)),
            word_start(selected),
            group=self._group(),
            count=self._key().cast(pl.Enum(self._keys)),
            feature=pl.col("feature").fill_null(False) if self._categories else pl.lit(True),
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
        """One for every group, even an empty one, but for a term only in the groups that have it."""
        columns = ["group", "person", "unit", "gender", "count", "len", "guesses"]
        if self.measure.once_per_person:
            cells = self._without_repeats(streamed(pl.concat(self._cells).select(*columns, "feature", "row")))
        else:
            cells = streamed(pl.concat(self._cells).select(columns))
        counts = self._by_group(cells, "count", self._keys, "len")
        guesses = self._by_group(cells, "gender", GENDERS, "guesses").sum(axis=1)
        people, notes = self._people(cells)
        units = _units(cells.filter(IS_GENDERED), cell_keys(self._categories), self._keys)
        del cells
        for number, (group, term) in enumerate(product(self._grouping.groups, self._terms)):
            if term and self._grouping.by and not counts[number].any():
                continue
            yield Tally(
                self.measure.name,
                self._wording(number),
                dict(zip(self._keys, counts[number].tolist(), strict=True)),
                units.get(number),
                self._grouping.by,
                group,
                term,
                people=dict(zip(GENDERS, people[number].tolist(), strict=True)),
                name_guesses=int(guesses[number]),
                note=notes.get(number, ""),
            )

    def counts(self) -> Iterator[tuple[int, str | None, Wording, dict[str, int]]]:
        """Each group's number with a term and its counts, without all that a test would need."""
        cells = pl.concat(self._cells)
        if self.measure.once_per_person:
            found = _once_each(streamed(cells.select("group", "person", "count", "len", "feature")))
        else:
            found = streamed(cells.group_by("group", "count").agg(pl.col("len").sum()))
        counts = self._by_group(found, "count", self._keys, "len")
        wordings = [self._wording(number) for number in range(len(self._terms))]
        places = product(range(len(self._grouping.groups)), zip(self._terms, wordings, strict=True))
        for (group, (term, wording)), row in zip(places, counts, strict=False):
            yield group, term, wording, dict(zip(self._keys, row.tolist(), strict=True))

    def _group(self) -> pl.Expr:
        group = pl.col(self._grouping.column)
        if not self.measure.terms:
            return group
        term = pl.col("term").cast(pl.Enum(list(self.measure.terms))).to_physical()
        return (group * len(self._terms) + term).cast(pl.UInt32)

    def _wording(self, group: int) -> Wording:
        return self.measure.terms.get(self._terms[group % len(self._terms)] or "", self.measure.wording)

    def _key(self) -> pl.Expr:
        gender = pl.col("gender")
        if not self._categories:
            return gender
        first, second = (pl.lit(f":{category}") for category in self._categories)
        return gender + pl.when("feature").then(first).otherwise(second)

    def _without_repeats(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Someone in several chunks has a row from each. The rows that stay are also the evidence."""
        kept = _once_each(cells)
        if self._keeps_evidence:
            repeats = pl.Series(
                np.setdiff1d(cells["row"].to_numpy(), kept["row"].to_numpy(), assume_unique=True)
            )
            rows = pl.concat(self._cells).filter(~pl.col("row").is_in(repeats.implode()))
            for feature in (True, False):
                self.evidence.append(self._scratch.keep(self._as_evidence(rows.filter(feature=feature))))
        return kept.drop("feature", "row")

    def _as_evidence(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        number, terms = pl.col("group"), pl.Series(self._terms, dtype=pl.String)
        group = (number // len(terms)).replace_strict(
            range(len(self._grouping.labels)), self._grouping.labels
        )
        term = (number % len(terms)).replace_strict(range(len(terms)), terms)
        return as_evidence(rows.with_columns(group=group, term=term), self.measure.name, self._grouping.by)

    def _by_group(self, rows: pl.DataFrame, column: str, keys: Sequence[str], summed: str) -> Units:
        """A row for each group, and a column for each key."""
        groups = len(self._grouping.labels) * len(self._terms)
        return _sums(rows["group"].to_numpy(), groups, rows[column], len(keys), rows[summed])

    def _people(self, cells: pl.DataFrame) -> tuple[Units, dict[int, str]]:
        """How many of each gender each group has, and a note on those who dominate one."""
        persons, numbers = numbered(cells.select("group", "gender", "person"), "group", "gender", "person")
        sizes = np.bincount(numbers, cells["len"].to_numpy(), persons.height).astype(np.uint32)
        persons = persons.with_columns(len=pl.Series(sizes), one=pl.lit(1, pl.UInt8))
        return self._by_group(persons, "gender", GENDERS, "one"), self._dominance_notes(persons)

    def _dominance_notes(self, persons: pl.DataFrame) -> dict[int, str]:
        """Where one person holds much of a gender's count, that is why a large count can be unclear."""
        large = persons.filter(IS_GENDERED, pl.col("len") >= _DOMINANT_COUNT)
        totals = self._by_group(persons, "gender", GENDERS, "len")
        of_gender = pl.Series(totals[large["group"].to_numpy(), large["gender"].to_physical().to_numpy()])
        dominant = large.with_columns(share=pl.col("len") / of_gender).filter(
            pl.col("share") > _DOMINANT_SHARE
        )
        if dominant.is_empty():
            return {}
        theirs = pl.concat(self._cells).filter(pl.col("person").is_in(dominant["person"].implode()))
        names = dict(streamed(theirs.select("person", "name")).unique("person", keep="first").iter_rows())
        notes: dict[int, str] = {}
        for group, gender, person, share in dominant.select("group", "gender", "person", "share").iter_rows():
            who = f"One person, {names[person]}," if names[person] else "One person"
            note = f"{who} accounts for {percent(share)} of the {gender} {self._wording(group).unit}."
            notes[group] = f"{notes.get(group, '')} {note}".strip()
        return notes


def as_people(mentions: pl.DataFrame) -> pl.DataFrame:
    """With the gender and evidence of the person in place of the mention's."""
    return mentions.with_columns(gender="person_gender", evidence="person_evidence")


def word_start(rows: pl.DataFrame) -> pl.Expr:
    return (
        pl.col("word_start") if "word_start" in rows.columns else pl.lit(None, pl.Int64).alias("word_start")
    )


def as_evidence(rows: pl.LazyFrame, measure: str, by: str | None) -> pl.LazyFrame:
    return rows.with_columns(measure=pl.lit(measure), by=pl.lit(by)).select(EVIDENCE.names()).cast(EVIDENCE)


def _once_each(rows: pl.DataFrame) -> pl.DataFrame:
    """Each person's first row in a group, or their first with the feature if they have one."""
    return first_of_each(
        pl.concat([rows.filter("feature"), rows.filter(~pl.col("feature"))]), "group", "person"
    )


def _units(cells: pl.DataFrame, tested: list[str], keys: list[str]) -> dict[int, Units]:
    """For each group, a row for each unit and a column for each of the `tested` keys."""
    units, numbers = numbered(cells.select("group", "unit"), "group", "unit")
    columns = (
        cells["count"].to_physical().replace_strict({keys.index(key): n for n, key in enumerate(tested)})
    )
    table = _sums(numbers, units.height, columns, len(tested), cells["len"])
    groups, sizes = np.unique(units["group"].to_numpy(), return_counts=True)
    if len(groups) > 1:
        table = table[np.argsort(units["group"].to_numpy(), kind="stable")]
    return dict(zip(groups.tolist(), np.split(table, sizes.cumsum()), strict=False))


def _sums(rows: NDArray[np.uint32], height: int, columns: pl.Series, width: int, values: pl.Series) -> Units:
    places = rows.astype(np.int64) * width + columns.to_physical().cast(pl.UInt8).to_numpy()
    return np.bincount(places, values.to_numpy(), height * width).astype(np.int64).reshape(height, width)
