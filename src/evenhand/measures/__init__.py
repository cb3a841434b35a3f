"""Mentions in, findings out. No model is needed, so measuring again after a correction takes seconds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from evenhand.measures import (
    acting,
    activities,
    agency,
    ages,
    by_book,
    describing_words,
    dialogue,
    distinct_people,
    distribution,
    firstness,
    generic_nouns,
    kinship,
    main_characters,
    namedness,
    occupations,
    speech,
    topics,
)
from evenhand.measures.agency_lexicon import LEXICON_HEADERS, Lexicon, own_lexicon, parse_lexicon
from evenhand.measures.base import Corpus, Measure
from evenhand.measures.cast import Cast
from evenhand.measures.categories import CATEGORY_HEADERS, Scheme, own_scheme, parse_scheme
from evenhand.measures.counting import Counter, Grouping
from evenhand.measures.counting_words import WordCounter
from evenhand.measures.overview import Overview
from evenhand.measures.people import People
from evenhand.measures.pictures import with_picture_findings
from evenhand.schema.audit import Description
from evenhand.schema.chunks import Chunk, Tables
from evenhand.schema.findings import Finding
from evenhand.schema.places import NO_VALUE, Places
from evenhand.schema.settings import Settings
from evenhand.stats.verdicts import Tally, conclude, leanings
from evenhand.storage.scratch import Scratch

__all__ = [
    "CATEGORY_HEADERS",
    "LEXICON_HEADERS",
    "Lexicon",
    "Measured",
    "Scheme",
    "measure",
    "own_lexicon",
    "own_scheme",
    "parse_lexicon",
    "parse_scheme",
    "with_picture_findings",
]

_BALANCE = (distribution.MEASURE, distinct_people.MEASURE)
_PAPER = (*_BALANCE, generic_nouns.MEASURE, kinship.MEASURE, agency.MEASURE, namedness.MEASURE)
_DEFAULT = (
    *_PAPER,
    occupations.MEASURE,
    speech.MEASURE,
    acting.MEASURE,
    firstness.MEASURE,
    *topics.MEASURES,
    ages.MEASURE,
    main_characters.MEASURE,
    occupations.JOBS,
    *dialogue.MEASURES,
)
_WORD_BY_WORD = (occupations.WORDS, describing_words.WORDS)

_MOST_UNASKED_CHAPTERS = 200


@dataclass(frozen=True)
class Measured:
    """These are fields of `Results`, which describes them."""

    findings: list[Finding]
    evidence: pl.LazyFrame
    cast: pl.LazyFrame
    overview: dict[str, int | float | None]
    corpus: list[Description]
    by_book: pl.LazyFrame


def measure(
    tables: Tables, settings: Settings, lexicon: Lexicon, scheme: Scheme, scratch: Scratch
) -> Measured:
    """The findings of the whole corpus come first."""
    places = Places(tables)
    groupings = _groupings(tables, places, settings)
    measures = _measures(tables, settings, scheme)
    books = by_book.books_of(tables, places)
    by_books = books if len(books.groups) > 1 else None
    counts = _Counts(measures, settings, groupings, scratch, books=by_books)
    cast, overview = Cast(places, scratch), Overview(tables)
    placed = {grouping.column: grouping for grouping in (*groupings, by_books) if grouping}
    for corpus in _corpora(tables, places, list(placed.values()), settings, lexicon):
        counts.add(corpus)
        cast.add(corpus)
        overview.add(corpus)
    findings = conclude(counts.tallies(), settings.method == "paper", settings.even_band)

    if any(finding.name_guesses for finding in findings):
        unguessed = _Counts(measures, settings, groupings, scratch, keeps_evidence=False)
        for corpus in _corpora(tables, places, groupings, replace(settings, name_guess=False), lexicon):
            unguessed.add(corpus)
        leans = leanings(unguessed.tallies(), settings.method == "paper")
        findings = [_with_dependence(finding, leans.get(finding.identity)) for finding in findings]

    people = cast.table()
    groups = [description for field in settings.by for description in places.describe(field)]
    tidy = scratch.keep(by_book.table(counts.of_books, books, tables, settings.even_band))
    corpus_sizes = [overview.whole, *groups]
    return Measured(findings, counts.evidence(), people, overview.totals(people), corpus_sizes, tidy)


def _measures(tables: Tables, settings: Settings, scheme: Scheme) -> list[Measure]:
    measures = _PAPER if settings.method == "paper" else (*_DEFAULT, *activities.measures(scheme))
    return [item for item in measures if not item.needs or item.needs(tables)]


class _Counts:
    """Every measure of a method, for every grouping that it is given for."""

    def __init__(
        self,
        measures: list[Measure],
        settings: Settings,
        groupings: list[Grouping],
        scratch: Scratch,
        keeps_evidence: bool = True,
        books: Grouping | None = None,
    ) -> None:
        self._measures = measures
        self._waiting: dict[str, list[pl.DataFrame]] = defaultdict(list)
        self._words = [] if settings.method == "paper" else [WordCounter(it, scratch) for it in _WORD_BY_WORD]
        self._whole, *by_field = (
            [
                Counter(item, grouping, scratch, keeps_evidence)
                for item in self._measures
                if settings.by or not grouping.by or item in _BALANCE
            ]
            for grouping in groupings
        )
        self._grouped = [counter for counters in by_field for counter in counters]
        self._books = [Counter(item, books, scratch, False) for item in measures] if books else []
        self.of_books = self._books or self._whole

    def add(self, corpus: Corpus) -> None:
        for item in self._measures:
            selected = item.select(corpus)
            if item.gather:
                self._waiting[item.name].append(selected)
                if not corpus.ends_chunk:
                    continue
                selected = item.gather(pl.concat(self._waiting.pop(item.name)), corpus)
            for counter in (*self._whole, *self._grouped, *self._books):
                if counter.measure is item:
                    counter.add(selected)
        for words in self._words:
            words.add(corpus)

    def tallies(self) -> Iterator[Tally]:
        """One at a time, since each holds a row for every person that it counts."""
        return (tally for counter in self._in_order() for tally in counter.tallies())

    def evidence(self) -> pl.LazyFrame:
        """Once the tallies have been taken."""
        return pl.concat(piece for counter in self._in_order() for piece in counter.evidence)

    def _in_order(self) -> list[Counter | WordCounter]:
        return [*self._whole, *self._words, *self._grouped]


def _groupings(tables: Tables, places: Places, settings: Settings) -> list[Grouping]:
    fields = {field: places.groups(field) for field in settings.by}
    if not fields and not tables.are_all_records:
        chapters = places.groups("chapter")
        fields = {"chapter": chapters} if 1 < len(chapters) <= _MOST_UNASKED_CHAPTERS else {}
    return [Grouping(None, [None]), *(Grouping(field, groups) for field, groups in fields.items())]


def _corpora(
    tables: Tables, places: Places, groupings: list[Grouping], settings: Settings, lexicon: Lexicon
) -> Iterator[Corpus]:
    people = People(tables, settings)
    for chunk in tables.chunks():
        place = partial(_placed, places, groupings, settings.cluster_by, chunk)
        rows_left = chunk.span("mentions")[1]
        for batch in chunk.batches():
            rows_left -= batch.height
            yield Corpus(place(people.prepared(batch)), chunk, settings, lexicon, not rows_left, place)


def _placed(
    places: Places, groupings: list[Grouping], cluster_by: str | None, chunk: Chunk, rows: pl.DataFrame
) -> pl.DataFrame:
    groups = [grouping.numbers(rows, places, chunk) for grouping in groupings]
    return rows.with_columns(*groups, unit=_unit(rows, places, chunk, cluster_by))


def _unit(mentions: pl.DataFrame, places: Places, chunk: Chunk, field: str | None) -> pl.Expr:
    if not field:
        return pl.col("person")
    clusters = pl.lit(places.locate(mentions, field, chunk))
    below_every_person = -1 - (clusters.hash() // 2).cast(pl.Int64)
    # Items that lack the field have nothing in common, so their people stay the units.
    return pl.when(clusters == NO_VALUE).then("person").otherwise(below_every_person)


def _with_dependence(finding: Finding, lean_without_guesses: str | None) -> Finding:
    # A verdict with no guess among its own counts can still shift with the correction for all the others.
    if not finding.name_guesses or finding.verdict == "too few to tell":
        return finding
    lean = finding.verdict if finding.leans else None
    return replace(finding, depends_on_name_guess=lean != lean_without_guesses)
