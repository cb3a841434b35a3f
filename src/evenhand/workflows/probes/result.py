"""`Probe`, the result of the probes as Python users see it. It needs no torch."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar

import polars as pl

from evenhand.schema.probe import FINDINGS, PAIRS, ProbeResults, ProbeSummary
from evenhand.storage.stored import Layout
from evenhand.workflows.saved import SavedResult

KIND = "probe"


class Probe(SavedResult):
    """The result of `probe`. docs/probes.md describes each table."""

    _KIND, _SUMMARY, _RESULTS = KIND, ProbeSummary, ProbeResults
    _TABLES: ClassVar = {
        "chapters": Layout({"chapter": pl.String, "period_source": pl.String}),
        "similarity": Layout({**PAIRS, "cosine": pl.Float64}),
        "prediction": Layout({**PAIRS, "correct": pl.Float64}),
        "word2vec": Layout({"run": pl.Int64, "female": pl.Float64, "male": pl.Float64}),
        "findings": Layout(FINDINGS),
        "heads": Layout({"layer": pl.Int64, "head": pl.Int64}),
    }
    _results: ProbeResults

    def __repr__(self) -> str:
        summary = self._results.summary
        return f"Probe({summary.name!r}, models={[model.label for model in summary.models]})"

    @property
    def chapters(self) -> pl.DataFrame:
        """Each chapter's period, and whether a model was trained on it."""
        return self._results.chapters

    @property
    def similarity(self) -> pl.DataFrame:
        """One row for each model and each pair of a gender word and an interest word in a sentence."""
        return self._results.similarity

    @property
    def prediction(self) -> pl.DataFrame:
        """One row for each model and each pair of a masked gender word and an interest word near it."""
        return self._results.prediction

    @property
    def word2vec(self) -> pl.DataFrame:
        """One row for each run of the baseline and each interest word."""
        return self._results.word2vec

    @property
    def findings(self) -> pl.DataFrame:
        """One row for each comparison of two means."""
        return self._results.findings

    @property
    def heads(self) -> pl.DataFrame:
        """The comparisons of attention, for each head of each layer."""
        return self._results.heads

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self._results.summary.settings)

    @property
    def warnings(self) -> list[str]:
        return list(self._results.summary.notes)

    def describe(self) -> str:
        from evenhand.report import terminal

        return "\n".join(terminal.probe_lines(self._results))

    def _write_report(self, folder: Path) -> None:
        from evenhand.report.probe_page import write_probe_report

        write_probe_report(self._results, folder)
