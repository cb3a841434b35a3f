"""The figures that a reviewer saw in the pictures. They are never added to the people of the text."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from evenhand.english import wordlists
from evenhand.english.plurals import plural
from evenhand.schema.audit import Results
from evenhand.schema.figures import coded_pictures, counted_figures
from evenhand.schema.findings import OF_PICTURES, Finding, Wording
from evenhand.schema.mentions import GENDERS
from evenhand.stats.verdicts import Tally, conclude

_FIGURES, _AGES, _FRONT, _ACTIVITIES = OF_PICTURES


def with_picture_findings(results: Results) -> list[Finding]:
    """The text's findings as they are, and the pictures' as they are now coded.

    The two are corrected for their number apart, so that coding a picture moves no verdict on the text.
    """
    of_text = [finding for finding in results.findings if finding.measure not in OF_PICTURES]
    if not results.coverage.coded:
        return of_text
    fields = list(dict.fromkeys(finding.by for finding in of_text if finding.by))
    findings = conclude(_tallies(results, fields), band=results.settings.even_band)
    return sorted([*of_text, *findings], key=lambda finding: finding.by is not None)


def _tallies(results: Results, fields: list[str]) -> Iterator[Tally]:
    coded = coded_pictures(results, fields)
    figures = counted_figures(coded).with_columns(
        # One hero is drawn again and again, so the figures of a story are not independent.
        unit=pl.struct("document", "chapter").rank("dense")
    )
    coverage = results.coverage
    note = (
        f"Only {coverage.coded:,} of the {plural(coverage.pictures, 'picture')} are coded."
        if coverage.coded < coverage.pictures
        else ""
    )
    for by in (None, *fields):
        column = pl.col(f"by {by}") if by else pl.lit(None, pl.String)
        parts = figures.with_columns(group=column).partition_by("group", "measure", "term", as_dict=True)
        # A group of which nothing is coded has no finding, since 0 would say that it shows nobody.
        for group in coded.select(group=column)["group"].unique(maintain_order=True):
            yield _tally(_FIGURES, None, by, group, parts.pop((group, _FIGURES, None), figures.clear()), note)
        for (group, measure, term), rows in sorted(parts.items(), key=lambda it: _order(*it[0][1:])):
            yield _tally(measure, term, by, group, rows, note)


def _order(measure: str, term: str | None) -> tuple[int, bool, str]:
    return OF_PICTURES.index(measure), term != "child", term or ""


def _tally(
    measure: str, term: str | None, by: str | None, group: str | None, rows: pl.DataFrame, note: str
) -> Tally:
    genders = rows["gender"].to_numpy()
    units = np.unique(rows["unit"].to_numpy(), return_inverse=True)[1]
    table = np.column_stack([np.bincount(units, genders == it, 1) for it in ("male", "female")])
    counts = {gender: int((genders == gender).sum()) for gender in GENDERS}
    return Tally(
        measure,
        _wording(measure, term),
        counts,
        table.astype(np.int64),
        by,
        group,
        term,
        note="" if by else note,
    )


def _wording(measure: str, term: str | None) -> Wording:
    title, unit, who = "Figures in pictures", "figures in the pictures", Wording.who
    if measure == _AGES:
        people, who = ("children", ("girls", "boys")) if term == "child" else ("adults", ("women", "men"))
        title, unit = f"{people.capitalize()} in pictures", f"{people} in the pictures"
    elif measure == _FRONT:
        title, unit = "In front in pictures", "figures at the front of a picture"
    elif term:
        titles = {category: name for category, name, *_ in wordlists.rows("categories/names.tsv")}
        name = titles.get(term, term.replace("-", " ").capitalize())
        title, unit = f"{name}, in pictures", f"figures pictured at {name[0].lower()}{name[1:]}"
    female, male = (f"More of the {unit} are {one} than {other}." for one, other in (who, who[::-1]))
    advice = "Open the pictures, and see which could be drawn otherwise."
    return Wording(title, unit, male, female, advice=advice, statement=f"are {{count}} {unit}", who=who)
