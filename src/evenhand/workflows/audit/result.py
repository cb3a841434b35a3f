"""`Audit`, the result of a text audit as Python users see it."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from evenhand.english.plurals import plural
from evenhand.schema.audit import Results
from evenhand.schema.chunks import height
from evenhand.schema.documents import NO_MEMORY
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_path, storable
from evenhand.schema.progress import log
from evenhand.storage import amendments, folders, frames, saved_audit
from evenhand.workflows.saved import SavedResult

if TYPE_CHECKING:
    from evenhand.workflows.audit.album import Album

_LEFT_OUT = pl.Schema({"source": str, "kind": str, "heading": str, "words": int})
_COPIES = {"source": str, "path": str, "placed": int, "unplaced": list[str], "problem": str}


class Audit(SavedResult):
    """The result of `audit`, `audit_texts` or `load`. docs/auditing.md describes each table.

    A large audit stays on disk, and each table comes into memory when it is first asked for.
    """

    _KIND = saved_audit.KIND
    _results: Results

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
    def turns(self) -> pl.DataFrame:
        """One row for each turn at speaking. Its `person` is null where the text does not tell who speaks."""
        return self._results.turns.collect()

    @cached_property
    def pictures(self) -> pl.DataFrame:
        """One row for each picture, with its coding if a reviewer has given one."""
        return self._results.pictures.collect()

    @cached_property
    def album(self) -> "Album":
        """The pictures' thumbnails, those left out, the coding sheet, and two reviewers' agreement."""
        from evenhand.workflows.audit.album import Album

        return Album(self._results)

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
    def by_book(self) -> pl.DataFrame:
        """One row for each book and measure, with the counts and the book's own fields."""
        return self._results.by_book.collect()

    @property
    def unmatched(self) -> pl.DataFrame:
        """The rows of the metadata sheet that name no file, and the files that no row names."""
        return frames.from_objects(self._results.unmatched, pl.Schema({"name": str, "reason": str}))

    @cached_property
    def evidence(self) -> pl.DataFrame:
        """The mentions behind each count of each finding."""
        return self._results.evidence.collect()

    @property
    def skipped(self) -> pl.DataFrame:
        """The files and rows that could not be read, and why."""
        return frames.skipped_table(self._results.skipped)

    @property
    def left_out(self) -> pl.DataFrame:
        """The parts that were read and set aside on purpose, such as an index."""
        return frames.from_objects(self._results.left_out, _LEFT_OUT)

    @property
    def corrections(self) -> pl.DataFrame:
        """Each row of the corrections applied, whether it matched, and what it changed."""
        return frames.outcomes_table(self._results.outcomes)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings used, as keyword arguments that would repeat the audit."""
        return asdict(self._results.settings)

    def with_sentences(self, rows: pl.DataFrame) -> pl.DataFrame:
        """These rows of `mentions`, `flags`, `evidence` or `people`, each with its `sentence`.

        That is null for a row whose `document` and `start` are not those of a mention, a flag or a turn.
        """
        if not isinstance(rows, pl.DataFrame) or not {"document", "start"} <= set(rows.columns):
            raise EvenhandError("with_sentences needs a Polars table with the columns document and start.")
        return rows.with_columns(self._results.tables.sentences_at(rows))

    def correct(self, corrections: PathLike) -> "Audit":
        """A new audit with this corrections.csv applied to the original labels. Loads no model."""
        from evenhand.workflows.audit import measuring, sheets

        rows = sheets.read_corrections(as_path(corrections))
        return Audit(measuring.remeasure(self._results, self._results.settings, rows))

    def write_corrections(self, file: PathLike) -> None:
        """Write the corrections in force as a CSV file, to apply to another edition."""
        from evenhand import review

        path = as_path(file)
        with folders.explained(path.parent):
            review.write_corrections([it.correction for it in self._results.outcomes], path)

    @property
    def warnings(self) -> list[str]:
        from evenhand.report import terminal

        return terminal.audit_warnings(self._results)

    @property
    def ran_out_of_memory(self) -> bool:
        """Whether a sound file was skipped for lack of memory, so that the audit should be run again."""
        return any(NO_MEMORY in reason for reason in self.skipped["reason"])

    def describe(self) -> str:
        from evenhand.report import terminal

        return "\n".join(terminal.audit_lines(self._results))

    def sample(self, file: PathLike, *, size: int = 100, seed: int = 0) -> int:
        """Write a CSV sheet of random mentions to check by eye, and return their number."""
        from evenhand import review

        return review.write_sample(self._results, as_path(file), size, seed)

    def score_sample(self, file: PathLike) -> pl.DataFrame:
        """From that sheet filled in, how many labels of each kind were right, with a 95% interval."""
        from evenhand import review
        from evenhand.workflows.audit.sheets import read_sheet

        rows = read_sheet(as_path(file), review.SAMPLE_HEADERS)
        accuracies, blank = review.score_sample(self._results, rows, str(file))
        if blank:
            log.warning(f"Left out {plural(blank, 'row')} with no answer.")
        table = [(item.labels, item.right, item.checked, *item.interval) for item in accuracies]
        return pl.DataFrame(table, schema=["labels", "right", "checked", "low", "high"], orient="row")

    def export(self, folder: PathLike, source: PathLike | None = None) -> pl.DataFrame:
        """Copy each audited Word or PDF file into `folder`, with its flags as comments in place.

        `source` is where the file or its folder is now, if it has moved. The table says what became of each.
        """
        from evenhand.report import write_commented_copies

        path = as_path(folder)
        folders.usable(path)
        with folders.explained(path):
            copies = write_commented_copies(self._results, path, None if source is None else as_path(source))
        rows = [
            (c.source, c.path and str(c.path), c.placed, list(c.unplaced), c.problem and storable(c.problem))
            for c in copies
        ]
        return pl.DataFrame(rows, schema=_COPIES, orient="row")

    def _write_report(self, folder: Path) -> None:
        from evenhand.report import write_report

        write_report(self._results, folder)

    def _write_page(self, folder: Path) -> None:
        from evenhand.report import write_audit_page

        write_audit_page(self._results, folder)

    def _summary(self) -> Mapping[str, Any]:
        return saved_audit.summarise(self._results)

    def _tables(self) -> Mapping[str, pl.LazyFrame]:
        return saved_audit.tables_of(self._results)

    @classmethod
    def _load(cls, folder: Path) -> Self:
        waiting = amendments.read(folder).waiting
        results = saved_audit.load(folder)
        if waiting:
            from evenhand.workflows.audit import measuring

            rows, scratch = amendments.applied(results.correction_rows, waiting), folders.scratch_of(folder)
            results = measuring.corrected(measuring.uncorrected(results, scratch), rows, scratch)
        return cls(results)
