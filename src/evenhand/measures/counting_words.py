"""Counts, for each word, the people it is used of against all the others that a measure selected."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from evenhand.measures.base import Corpus, WordMeasure
from evenhand.measures.counting import IS_GENDERED, IS_GUESS, as_evidence, as_people, word_start
from evenhand.measures.repeats import first_of_each
from evenhand.schema.chunks import streamed
from evenhand.schema.mentions import GENDERS
from evenhand.stats.inference import Units
from evenhand.stats.verdicts import FEWEST_UNITS, Tally
from evenhand.storage.scratch import Scratch

MOST_WORDS = 300
"""A word-by-word measure reports this many words at most, the commonest."""


class WordCounter:
    def __init__(self, measure: WordMeasure, scratch: Scratch) -> None:
        self.evidence: list[pl.LazyFrame] = []
        """Complete once the tallies have been taken."""
        self._measure, self._scratch = measure, scratch
        self._people: list[pl.LazyFrame] = []
        self._uses: list[pl.LazyFrame] = []
        self._written: set[str] = set()

    def add(self, corpus: Corpus) -> None:
        selected = self._measure.select(corpus)
        rows = as_people(selected).select(
            "person",
            "unit",
            "term",
            "document",
            "start",
            pl.col("gender").cast(pl.Enum(GENDERS)),
            word_start(selected),
            guess=IS_GUESS,
        )
        self._people.append(self._scratch.keep(_first(rows.select("person", "unit", "gender"), "person")))
        self._uses.append(self._scratch.keep(_first(rows.drop_nulls("term").drop("unit"), "term", "person")))
        if self._measure.keeps_capitals:
            sentences = corpus.sentences.join(selected, on=["document", "sentence_start"], how="semi")["text"]
            self._written.update(sentences.str.extract_all(r"\p{L}+").list.slice(1).explode().unique())

    def tallies(self) -> Iterator[Tally]:
        everyone = first_of_each(streamed(pl.concat(self._people)), "person")
        uses, terms = self._commonest(_first(streamed(pl.concat(self._uses)), "term", "person"))
        rows = uses.lazy().with_columns(count=pl.col("gender").cast(pl.String) + ":with", group=None)
        self.evidence = [self._scratch.keep(as_evidence(rows, self._measure.name, None))]

        totals = dict(everyone.group_by("gender").len().iter_rows())
        counts = {(term, gender): n for term, gender, n in uses.group_by("term", "gender").len().iter_rows()}
        guesses = dict(uses.group_by("term").agg(pl.col("guess").sum()).iter_rows())
        clusters = _Clusters(everyone, uses) if everyone["unit"].n_unique() < everyone.height else None
        for term in terms:
            people = {gender: counts.get((term, gender), 0) for gender in GENDERS}
            cells: dict[str, int] = {}
            for gender, used in people.items():
                cells |= {f"{gender}:with": used, f"{gender}:without": totals.get(gender, 0) - used}
            is_testable = people["female"] + people["male"] >= FEWEST_UNITS
            yield Tally(
                self._measure.name,
                self._measure.wording,
                cells,
                clusters.units(term) if clusters and is_testable else None,
                term=term,
                people=people,
                name_guesses=guesses[term],
                prior=self._measure.prior,
            )

    def _commonest(self, uses: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
        capitals = {
            term: term.title()
            for term in uses["term"].unique()
            if term not in self._written and term.title() in self._written
        }
        uses = uses.with_columns(pl.col("term").replace(capitals))
        ranked = (
            uses.filter(pl.col("gender") != "unknown")
            .group_by("term")
            .len()
            .sort("len", "term", descending=[True, False])
        )
        terms = ranked.filter(pl.col("len") >= self._measure.fewest_uses)["term"].head(MOST_WORDS)
        return uses.filter(pl.col("term").is_in(terms.implode())), terms.to_list()


class _Clusters:
    """The women and men of each unit, where a unit is more than one person."""

    def __init__(self, everyone: pl.DataFrame, uses: pl.DataFrame) -> None:
        people = everyone.filter(IS_GENDERED)
        units = people.select("unit").unique(maintain_order=True).with_row_index("number")
        cell = 2 * pl.col("number").cast(pl.Int64) + (pl.col("gender") == "female")
        cells = people.join(units, on="unit").select("person", cell=cell)
        self._totals = np.bincount(cells["cell"].to_numpy(), minlength=2 * units.height)
        self._uses = uses.join(cells, on="person").select("term", "cell").partition_by("term", as_dict=True)

    def units(self, term: str) -> Units:
        having = np.bincount(self._uses[term,]["cell"].to_numpy(), minlength=len(self._totals))
        return np.asfortranarray(np.stack([having, self._totals - having], axis=1).reshape(-1, 4))


def _first(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    return rows.unique(columns, keep="first", maintain_order=True)
