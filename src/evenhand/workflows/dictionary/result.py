"""`DictionaryAudit`, the result of a dictionary audit as Python users see it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar

import polars as pl

from evenhand.schema import dictionary
from evenhand.schema.dictionary import DictionaryResults, DictionarySummary
from evenhand.schema.mention_columns import ADDED_TO_FLAGS
from evenhand.storage import frames
from evenhand.storage.stored import Layout
from evenhand.workflows.saved import SavedResult


class DictionaryAudit(SavedResult):
    """The result of `audit_dictionary`. docs/dictionary.md describes each table."""

    _KIND, _SUMMARY, _RESULTS = "dictionary", DictionarySummary, DictionaryResults
    _TABLES: ClassVar = {
        "entries": Layout(dictionary.ENTRIES, added_after="sentiment"),
        "flags": Layout(dictionary.ENTRY_FLAGS, added_after="rewrite", defaults=ADDED_TO_FLAGS),
        "variants": Layout(dictionary.VARIANTS, added_after="person"),
        "pairs": Layout(dictionary.PAIRS, added_after="female_through"),
        "examples": Layout(dictionary.EXAMPLES, added_after="end"),
        "evidence": Layout(dictionary.ENTRY_EVIDENCE, added_after="example"),
    }
    _results: DictionaryResults

    def __repr__(self) -> str:
        name = self._results.summary.name
        return f"DictionaryAudit({name!r}, entries={self.entries.height}, flags={self.flags.height})"

    @property
    def entries(self) -> pl.DataFrame:
        """One row for each sense of each headword: whether it is a person, its gender and the evidence."""
        return self._results.entries

    @property
    def flags(self) -> pl.DataFrame:
        """The entries to rewrite."""
        return self._results.flags

    @property
    def variants(self) -> pl.DataFrame:
        """One row for each stem that takes -man, -woman or -person."""
        return self._results.variants

    @property
    def pairs(self) -> pl.DataFrame:
        """A man's and a woman's word side by side, with their definitions."""
        return self._results.pairs

    @property
    def examples(self) -> pl.DataFrame:
        """The example sentences that have a gendered word."""
        return self._results.examples

    @property
    def findings(self) -> pl.DataFrame:
        """One row for each measure."""
        return frames.findings_table(self._results.summary.findings)

    @property
    def evidence(self) -> pl.DataFrame:
        """The entries behind each count of each finding."""
        return self._results.evidence

    @property
    def skipped(self) -> pl.DataFrame:
        """The rows and sheets that could not be read, and why."""
        return frames.skipped_table(self._results.summary.skipped)

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self._results.summary.settings)

    @property
    def warnings(self) -> list[str]:
        from evenhand.report import terminal

        return terminal.skipped_warnings(self._results.summary.skipped)

    def describe(self) -> str:
        from evenhand.report import terminal

        return "\n".join(terminal.dictionary_lines(self._results))

    def _write_report(self, folder: Path) -> None:
        from evenhand.report.dictionary_page import write_dictionary_report

        write_dictionary_report(self._results, folder)
