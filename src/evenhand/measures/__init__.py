"""Mentions in, findings out. No model is needed, so measuring again after a correction takes seconds."""

from dataclasses import replace

import polars as pl

from evenhand.measures import (
    acting,
    agency,
    describing_words,
    distinct_people,
    distribution,
    firstness,
    generic_nouns,
    kinship,
    namedness,
    occupations,
    speech,
    topics,
)
from evenhand.measures.agency_lexicon import load_lexicon
from evenhand.measures.base import Corpus
from evenhand.measures.counting import Grouping, count, count_words
from evenhand.measures.people import cast, describe, prepare
from evenhand.model import places
from evenhand.model.findings import Finding
from evenhand.model.settings import Settings
from evenhand.verdicts import Tally, conclude, leanings

__all__ = ["cast", "check", "describe", "measure"]

_BALANCE = (distribution.MEASURE, distinct_people.MEASURE)
_PAPER = (*_BALANCE, generic_nouns.MEASURE, kinship.MEASURE, agency.MEASURE, namedness.MEASURE)
_DEFAULT = (*_PAPER, occupations.MEASURE, speech.MEASURE, acting.MEASURE, firstness.MEASURE, *topics.MEASURES)
_WORD_BY_WORD = (occupations.WORDS, describing_words.WORDS)

_MOST_UNASKED_CHAPTERS = 200


def check(documents: pl.DataFrame, settings: Settings) -> None:
    """Raise now what `measure` would raise after the slow work."""
    for field in settings.by:
        places.check_field(field, documents)
    if settings.cluster_by:
        places.check_field(settings.cluster_by, documents, "--cluster-by")
    load_lexicon(settings.agency_lexicon)


def measure(
    mentions: pl.DataFrame, documents: pl.DataFrame, sections: pl.DataFrame, settings: Settings
) -> tuple[list[Finding], pl.DataFrame]:
    """The findings, those of the whole corpus first, and the evidence for each of their counts."""
    check(documents, settings)
    groupings = [Grouping(None, "whole", [None]), *_groupings(documents, sections, settings)]
    for grouping in groupings:
        located = places.locate(mentions, grouping.by, documents, sections) if grouping.by else None
        mentions = mentions.with_columns(pl.lit(located, pl.String).alias(grouping.column))
    mentions = mentions.with_columns(unit=_unit(mentions, documents, sections, settings.cluster_by))

    tallies, evidence = _tallies(mentions, documents, groupings, settings)
    findings = conclude(tallies, settings.method == "paper")
    if any(finding.name_guesses for finding in findings):
        tallies, _ = _tallies(mentions, documents, groupings, replace(settings, name_guess=False))
        leans = dict(zip(map(_identity, tallies), leanings(tallies, settings.method == "paper"), strict=True))
        findings = [_with_dependence(finding, leans.get(_identity(finding))) for finding in findings]
    return findings, evidence


def _unit(
    mentions: pl.DataFrame, documents: pl.DataFrame, sections: pl.DataFrame, field: str | None
) -> pl.Expr:
    if not field:
        return pl.col("person")
    # Items that lack the field have nothing in common, so their people stay the units.
    clusters = places.locate(mentions, field, documents, sections).replace(places.NO_VALUE, None)
    return pl.lit(clusters).fill_null(pl.col("person"))


def _groupings(documents: pl.DataFrame, sections: pl.DataFrame, settings: Settings) -> list[Grouping]:
    groupings = [
        Grouping(field, f"by {field}", places.groups(field, documents, sections))
        for field in dict.fromkeys(settings.by or ["chapter"])
    ]
    is_book = 1 < len(groupings[0].groups) <= _MOST_UNASKED_CHAPTERS and not documents["is_record"].all()
    return groupings if settings.by or is_book else []


def _tallies(
    mentions: pl.DataFrame, documents: pl.DataFrame, groupings: list[Grouping], settings: Settings
) -> tuple[list[Tally], pl.DataFrame]:
    corpus = Corpus(prepare(mentions, settings), documents, settings)
    whole, *by_field = groupings
    selections = [(item, item.select(corpus)) for item in (_PAPER if corpus.follows_paper else _DEFAULT)]
    counted = [count(item, selected, whole) for item, selected in selections]
    if not corpus.follows_paper:
        counted += [count_words(item, item.select(corpus)) for item in _WORD_BY_WORD]
    counted += [
        count(item, selected, grouping)
        for grouping in by_field
        for item, selected in selections
        if settings.by or item in _BALANCE
    ]
    return [tally for tallies, _ in counted for tally in tallies], pl.concat(
        evidence for _, evidence in counted
    )


def _identity(finding: Finding | Tally) -> tuple[str | None, ...]:
    return finding.measure, finding.by, finding.group, finding.term


def _with_dependence(finding: Finding, lean_without_guesses: str | None) -> Finding:
    # A verdict with no guess among its own counts can still shift with the correction for all the others.
    if not finding.name_guesses or finding.verdict == "too few to tell":
        return finding
    lean = finding.verdict if finding.leans else None
    return replace(finding, depends_on_name_guess=lean != lean_without_guesses)
