"""The Python face of a dictionary audit, and its folder. The command line calls the same functions."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import TypeAdapter

from evenhand.schema.dictionary import DictionaryResults, DictionarySummary
from evenhand.schema.paths import PathLike
from evenhand.schema.settings_file import load_settings
from evenhand.storage import folders, frames, saved_audit

KIND = "dictionary"
_TABLES = ("entries", "flags", "variants", "pairs", "examples", "evidence")


class DictionaryAudit:
    """The result of `audit_dictionary`. docs/dictionary.md describes each table."""

    def __init__(self, results: DictionaryResults):
        self._results = results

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
        schema = pl.Schema({"source": pl.String, "reason": pl.String})
        return frames.from_objects(self._results.summary.skipped, schema)

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self._results.summary.settings)

    def save(self, folder: PathLike) -> None:
        """Write the report and the tables to a new or empty folder, or over an earlier dictionary audit."""
        from evenhand.report.dictionary_page import write_dictionary_report

        summary = TypeAdapter(DictionarySummary).dump_python(self._results.summary, mode="json")
        with folders.writing(Path(folder), KIND, summary) as staging:
            for name in _TABLES:
                saved_audit.write_table(staging, name, getattr(self._results, name))
            write_dictionary_report(self._results, staging)


def audit_dictionary(
    source: PathLike = "wordnet",
    *,
    headword_column: str | None = None,
    definition_column: str | None = None,
    config: PathLike | None = None,
    **settings: Any,
) -> DictionaryAudit:
    """Audit the installed WordNet, a WordNet folder, a WN-LMF file or a table of headwords and definitions.

    Of the `settings` of `evenhand.toml`, a dictionary uses `method`, `name_guess`, `disable` and `allow`.
    """
    from evenhand.workflows.dictionary import run as pipeline
    from evenhand.workflows.dictionary.sources import Columns

    columns = Columns(headword_column, definition_column)
    return DictionaryAudit(pipeline.audit(Path(source), columns, load_settings(config, **settings)))


def load_dictionary(folder: PathLike) -> DictionaryAudit:
    folder = Path(folder)
    summary = saved_audit.read_summary(folder, KIND, DictionarySummary)
    return DictionaryAudit(
        DictionaryResults(summary, *(saved_audit.read_table(folder, name) for name in _TABLES))
    )
