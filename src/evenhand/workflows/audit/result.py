"""`Audit`, the result of a text audit as Python users see it."""

from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.schema.audit import Results
from evenhand.schema.chunks import height
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike
from evenhand.storage import folders, frames, saved_audit

_COPIES = {"source": str, "path": str, "placed": int, "unplaced": list[str], "problem": str}


class Audit:
    """The result of `audit`, `audit_texts` or `load`. docs/output.md describes each table.

    A large audit stays on disk, and each table comes into memory when it is first asked for.
    """

    def __init__(self, results: Results):
        self._results = results

    def __reduce__(self) -> tuple[type["Audit"], tuple[Results]]:
        return Audit, (saved_audit.in_memory(self._results),)

    def __repr__(self) -> str:
        sizes = (
            f"{name}={height(getattr(self._results, name))}" for name in ("documents", "mentions", "flags")
        )
        return f"Audit({', '.join(sizes)}, findings={len(self._results.findings)})"

    @cached_property
    def documents(self) -> pl.DataFrame:
        """One row for each file or item, with its text and metadata."""
        return self._results.documents.collect()

    @cached_property
    def sections(self) -> pl.DataFrame:
        """The heading, page and chapter of each stretch of text."""
        return self._results.sections.collect()

    @cached_property
    def mentions(self) -> pl.DataFrame:
        """One row for each reference to a person, with its gender and the evidence for that."""
        return self._results.mentions.collect()

    @cached_property
    def people(self) -> pl.DataFrame:
        """One row for each individual, most mentioned first."""
        return self._results.cast.collect()

    @cached_property
    def flags(self) -> pl.DataFrame:
        """The places that an editor should look at."""
        return self._results.flags.collect()

    @property
    def findings(self) -> pl.DataFrame:
        """One row for each measure of the whole corpus, of a group or of a word."""
        return frames.findings_table(self._results.findings)

    @property
    def flat_findings(self) -> pl.DataFrame:
        """The findings in plain columns, to read in a notebook, stack across audits or write as CSV."""
        return frames.flat_findings(self._results.findings)

    @cached_property
    def evidence(self) -> pl.DataFrame:
        """The mentions behind each count of each finding."""
        return self._results.evidence.collect()

    @property
    def skipped(self) -> pl.DataFrame:
        """The files and rows that could not be read, and why."""
        return frames.from_objects(
            self._results.skipped, pl.Schema({"source": pl.String, "reason": pl.String})
        )

    @property
    def corrections(self) -> pl.DataFrame:
        """Each row of the corrections applied, whether it matched, and what it changed."""
        corrections = self._results.corrections
        return frames.outcomes_table(corrections.outcomes if corrections else [])

    @property
    def settings(self) -> dict[str, Any]:
        """The settings used, as keyword arguments that would repeat the audit."""
        return asdict(self._results.settings)

    def with_sentences(self, rows: pl.DataFrame) -> pl.DataFrame:
        """These rows of `mentions`, `flags`, `evidence` or `people`, each with its `sentence`.

        That is null for a row whose `document` and `start` are not those of a mention or a flag.
        """
        if not isinstance(rows, pl.DataFrame) or not {"document", "start"} <= set(rows.columns):
            raise EvenhandError("with_sentences needs a Polars table with the columns document and start.")
        return rows.with_columns(self._results.tables.sentences_at(rows))

    def correct(self, corrections: PathLike) -> "Audit":
        """A new audit with this corrections.csv applied to the original labels. Loads no model."""
        from evenhand.workflows.audit import measuring

        rows = measuring.read_corrections(Path(corrections))
        return Audit(measuring.remeasure(self._results, self._results.settings, rows))

    def save(self, folder: PathLike) -> None:
        """Write the report and the tables to a new or empty folder, or over an earlier audit."""
        from evenhand.report import write_report

        with folders.writing(Path(folder), saved_audit.KIND, saved_audit.summarise(self._results)) as staging:
            saved_audit.write_tables(self._results, staging)
            write_report(self._results, staging)

    def export(self, folder: PathLike, source: PathLike | None = None) -> pl.DataFrame:
        """Copy each audited Word or PDF file into `folder`, with its flags as comments in place.

        `source` is where the file or its folder is now, if it has moved. The table says what became of each.
        """
        from evenhand.report import write_commented_copies

        copies = write_commented_copies(self._results, Path(folder), Path(source) if source else None)
        rows = [(c.source, c.path and str(c.path), c.placed, list(c.unplaced), c.problem) for c in copies]
        return pl.DataFrame(rows, schema=_COPIES, orient="row")
