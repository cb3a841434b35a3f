"""Writes the page and the exports of a probe."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from evenhand.report import probe_plots
from evenhand.report.frame import write_page, write_template
from evenhand.report.probe_answer import MOST_CLEAR, NAMES, Answer
from evenhand.report.probe_contexts import Contexts, Row
from evenhand.report.probe_plots import Plot
from evenhand.report.spreadsheet import write_workbook
from evenhand.schema.probe import CONFIDENCE_GROUPS, TOO_FEW, UNDATED, WORD2VEC, ProbeResults

MOST_WORDS = 40
"""Shown on the page, the commonest first. The tables have them all."""
MOST_CHAPTERS = 200

_SCALES = {
    "similarity": ("Cosine similarity", (-1, 1)),
    "prediction": ("Probability of the correct gender", (0, 1)),
    "distance": ("Words apart", (0, math.inf)),
}


class Subject(NamedTuple):
    """All interest words, a category of them, or one."""

    category: str | None = None
    word: str | None = None

    @property
    def label(self) -> str:
        return f"“{self.word}”" if self.word else f"{self.category or 'all'} words".capitalize()


class Page:
    """Picks out findings and figures for the templates."""

    def __init__(self, results: ProbeResults):
        self.results, self.summary = results, results.summary
        self.contexts = Contexts(results)
        self.models = [model.label for model in self.summary.models]
        self.changes = [model.change for model in self.summary.models if model.baseline]
        listed = self.summary.words.categories
        uses = pl.concat([results.similarity["word"], results.prediction["word"]]).value_counts()
        shown = set(uses.sort("count", "word", descending=True)["word"].head(MOST_WORDS))
        self.has_more_words = uses.height > MOST_WORDS
        self.category_names = list(dict.fromkeys(listed.values()))
        self.categories = [Subject(), *map(Subject, self.category_names)]
        self.words = [Subject(category, word) for word, category in listed.items() if word in shown]
        self.is_dated = bool(set(results.chapters["period"]) - {UNDATED})
        self._findings = defaultdict(list)
        for row in results.findings.iter_rows(named=True):
            self._findings[row["measure"], row["model"], row["by"], row["category"], row["word"]].append(row)

    def rows(
        self,
        measure: str,
        models: list[str | None] | list[str],
        subjects: list[Subject],
        by: str | None = None,
    ) -> list[Row]:
        return [
            row
            for model in models
            for subject in subjects
            for row in self._findings.get((measure, model, by, *subject), ())
        ]

    def scatters(self) -> list[Plot]:
        groups = (
            {model: self.rows("similarity", [model], self.words) for model in models}
            for models in (self.models, [WORD2VEC])
        )
        return [
            plot
            for panels in groups
            for plot in probe_plots.scatters(panels, self.category_names, self.contexts)
        ]

    def by_category(self) -> list[Plot]:
        panels = {model: self.rows("prediction", [model], self.categories) for model in self.models}
        name, limits = _SCALES["prediction"]
        return probe_plots.by_group({**panels}, "category", name, self.contexts, limits)

    def by_period(self, measure: str, subject: Subject) -> list[Plot]:
        panels = {
            f"{subject.label}, {model}" if model else subject.label: self.rows(
                measure, [model], [subject], "period"
            )
            for model in ([None] if measure == "distance" else self.models)
        }
        name, limits = _SCALES[measure]
        return probe_plots.by_group({**panels}, "group", name, self.contexts, limits)

    def word_pairs(self) -> list[Row]:
        """The paper's own pair, and then the clearest others."""
        rows = self.rows("attention-by-word", self.models, self.categories)
        papers = [row for row in rows if (row["first"], row["second"]) == ("work", "workers")]
        others = [row for row in rows if row["verdict"] != TOO_FEW and row not in papers]
        return papers + sorted(others, key=lambda row: row["p_value"])[:MOST_WORDS]

    def confidence_rows(self, subjects: list[Subject], by: str | None = None) -> list[Row]:
        rows = self.rows("attention-by-confidence", self.models, subjects, by)
        return [row for row in rows if row["gender"] is None]

    def confidence_counts(self) -> Iterator[tuple[str, str, list[Any]]]:
        for model in self.models:
            for gender in ("female", "male"):
                row = {"measure": "attention-by-confidence", "model": model, "gender": gender}
                yield (
                    model,
                    gender,
                    [
                        self.contexts.of_finding(row | {"first": group}, "first")
                        for group in CONFIDENCE_GROUPS
                    ],
                )

    def heads(
        self, measure: str, model: str, subject: Subject, first: str, second: str
    ) -> list[list[dict[str, Any]]]:
        """By layer. `shade` runs from -1 to 1 with the difference."""
        table = self.results.heads.filter(
            pl.col("category").eq_missing(subject.category) & pl.col("word").is_null(),
            measure=measure,
            model=model,
            first=first,
            second=second,
        ).drop_nulls("difference")
        table = table.with_columns(shade=pl.col("difference") / pl.col("difference").abs().max().clip(1e-12))
        return [layer.rows(named=True) for layer in table.partition_by("layer")]


def write_probe_report(results: ProbeResults, folder: Path) -> None:
    """Write report.html, findings.xlsx and charts/*.svg."""
    page = Page(results)
    write_page(
        folder / "report.html",
        "probe.html",
        title=results.summary.name,
        drawer=page.contexts.drawer,
        page=page,
        summary=results.summary,
        contexts=page.contexts,
        answer=Answer(results, page.contexts),
        measure_names=NAMES,
        most_clear=MOST_CLEAR,
        most_chapters=MOST_CHAPTERS,
    )
    write_workbook(folder / "findings.xlsx", {"Findings": results.findings, "Chapters": results.chapters})
    figures = {"similarity-by-word": page.scatters(), "prediction-by-category": page.by_category()}
    for measure in _SCALES if page.is_dated else ():
        figures[f"{measure}-by-period"] = [
            plot for subject in page.categories for plot in page.by_period(measure, subject)
        ]
    for name, plots in figures.items():
        for number, plot in enumerate(plots, 1):
            write_template(
                folder / "charts" / f"{name}-{number}.svg", "probe/plot.svg", plot=plot, is_live=False
            )
