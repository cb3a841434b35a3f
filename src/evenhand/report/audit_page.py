"""Gathers what report.html shows."""

import json
from dataclasses import asdict
from importlib.resources import files
from itertools import takewhile
from pathlib import Path, PurePath

import polars as pl

from evenhand.report.counts import Counts, group_name
from evenhand.report.drawer import Drawer
from evenhand.report.figures import Figures
from evenhand.report.first_screen import FirstScreen
from evenhand.report.frame import write_page
from evenhand.report.items import page_items
from evenhand.report.listings import MAX_STORIES, list_cast, list_flags, list_main_characters
from evenhand.report.passages import EVIDENCE_NAMES, Excerpts
from evenhand.report.review_table import review_genders, review_rows
from evenhand.report.spreadsheet import MAX_ROWS
from evenhand.schema.audit import Results
from evenhand.schema.chunks import height
from evenhand.schema.corrections import COLUMNS
from evenhand.stats.agreement import agreements

MAX_SOURCES = 500
"""Of the files and rows that were skipped, and of each kind of part left out."""


class AuditPage:
    """One audit's page. Its charts are also saved as files, so they are at hand in `figures`."""

    def __init__(self, results: Results, excerpts: Excerpts) -> None:
        self._results, self._excerpts = results, excerpts
        self._drawer = Drawer()
        self._counts = Counts(results, excerpts, self._drawer)
        self.figures = Figures(results.findings, self._counts)

    def write(self, path: Path) -> None:
        results, counts = self._results, self._counts
        outcomes = results.corrections.outcomes if results.corrections else []
        counted = pl.lit(results.settings.animals) | ~pl.col("animal")
        bases = [evidence for evidence in EVIDENCE_NAMES if evidence != "none"]
        mentions, named, animals, *grounds = counts.where(
            [
                ("All mentions", counted),
                ("Everyone who is named, at their first mention", counted & _is_first_of_named(results)),
                ("Mentions of animal characters", pl.col("animal")),
                *(
                    (f"Gender from {EVIDENCE_NAMES[it]}", counted & (pl.col("evidence") == it))
                    for it in bases
                ),
            ]
        )
        rows = review_rows(results.findings)
        write_page(
            path,
            "audit.html",
            title=_title(results),
            drawer=self._drawer,
            results=results,
            files=len(results.tables.sources),
            items=height(results.documents.filter("is_record")),
            figures=self.figures,
            first=FirstScreen(results.findings, counts),
            table_rows=rows,
            table_genders=review_genders(rows),
            count_of=counts.of,
            coverage=results.coverage,
            gallery=counts.gallery,
            pictures=counts.gallery.all(),
            coded=counts.gallery.coded(),
            carried=counts.gallery.carried(),
            agreement=agreements(results.every_picture),
            main_characters=list_main_characters(results, counts),
            most_stories=MAX_STORIES,
            item_rows=page_items(results, self._excerpts),
            cast=list_cast(results, counts),
            flags=list_flags(results, self._excerpts, self._drawer),
            mentions=mentions,
            named=named,
            animals=animals,
            grounds=dict(zip(bases, grounds, strict=True)),
            evidence_names=EVIDENCE_NAMES,
            accuracy=_accuracy(),
            group_name=group_name,
            most_listed=MAX_SOURCES,
            sheet_rows=MAX_ROWS,
            sheet={"columns": COLUMNS, "applied": [asdict(outcome.correction) for outcome in outcomes]},
        )


def _is_first_of_named(results: Results) -> pl.Expr:
    firsts = pl.concat(
        chunk.read("mentions", "person", "name")
        .drop_nulls("name")
        .group_by(pl.col("person").hash())
        .agg(pl.col("row").min())
        for chunk in results.tables.chunks()
    )
    rows = firsts.group_by("person").agg(pl.col("row").min())["row"]
    return pl.col("row").cast(pl.Int64).is_in(rows.implode())


def _title(results: Results) -> str:
    """The one file's name, or that of the folder which holds them all."""
    sources = results.tables.sources
    levels = zip(*(PurePath(source).parts for source in sources), strict=False)
    shared: list[str] = [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]
    if shared and shared[-1].strip("./\\") and not shared[-1].startswith("<"):
        return shared[-1]
    if 1 < len(sources) <= 3:
        return ", ".join(sorted(PurePath(source).name for source in sources))
    return "Your text" if len(sources) <= 1 else f"{len(sources):,} files"


def _accuracy() -> dict[str, dict[str, float]]:
    """The resolver's measured F1 scores, by data set."""
    path = files("evenhand") / "data" / "resolver" / "accuracy.json"
    scores: dict[str, dict[str, float]] = json.loads(path.read_text("utf-8"))
    return scores
