"""`Review`, an audit's folder held open to be corrected one decision at a time."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import cache

from evenhand import review
from evenhand.schema.corrections import COLUMNS, Correction
from evenhand.schema.paths import PathLike, as_path
from evenhand.storage import amendments, folders, saved_audit
from evenhand.workflows.audit import measuring, sheets
from evenhand.workflows.audit.result import Audit

Rows = PathLike | Iterable[Mapping[str, object]]


class Review:
    """Threads may share one, and other reviews and commands may use the folder meanwhile.

    The audit is held in memory.
    """

    _audit: Audit
    _original: Callable[[], Audit]
    _loaded: tuple[int, int] | None

    def __init__(self, folder: PathLike) -> None:
        self._folder = as_path(folder).absolute()
        self._mutex = threading.RLock()
        if self._stamp() is None:
            folders.read_summary(self._folder)  # says what is wrong, before a lock leaves a trace there
        self._load(wait=True)

    @property
    def audit(self) -> Audit:
        """With every correction saved so far, by whatever means."""
        with self._mutex:
            waiting = amendments.read(self._folder).waiting
            if self._stamp() != self._loaded:
                with suppress(folders.InUse):  # Until that run ends, the earlier audit is the audit.
                    self._load(wait=False)
                    waiting = amendments.read(self._folder).waiting
            results = self._audit._results
            before = results.correction_rows
            rows = amendments.applied(before, waiting)
            if [row for _, row in rows] != [row for _, row in before]:
                self._audit = Audit(measuring.corrected(self.original._results, rows, None, results))
            return self._audit

    @property
    def original(self) -> Audit:
        """With no correction."""
        return self._original()

    @property
    def replaced(self) -> list[dict[str, str]]:
        """The rows that `amend` added and a command has since dropped. Add or remove them to settle it."""
        with self._mutex:
            made = amendments.read(self._folder).made
            in_force = {row for _, row in self.audit._results.correction_rows}
        return [asdict(row) for _, row in made if row not in in_force]

    def amend(self, add: Rows = (), remove: Rows = ()) -> Audit:
        """Save more corrections or take some back, each a mapping of its cells or all in a file.

        `load` and every command see them at once. The folder's own files have them after `save`.
        """
        amendments.note(self._folder, amendments.Amendment(_parsed(add), _parsed(remove)))
        return self.audit

    def save(self) -> None:
        """Bring the folder's tables, report and workbook up to date. A command waits for this to end."""
        if not amendments.read(self._folder).waiting:
            return
        with folders.briefly(self._folder, wait=True), amendments.taken_in(self._folder):
            self.audit.save(self._folder)
            self._loaded = self._stamp()

    def _load(self, wait: bool) -> None:
        with folders.briefly(self._folder, wait):
            results = saved_audit.in_memory(saved_audit.load(self._folder))
            self._original = cache(lambda: Audit(measuring.uncorrected(results)))
            self._audit, self._loaded = Audit(results), self._stamp()

    def _stamp(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = (self._folder / folders.SUMMARY).stat()
            return status.st_ino, status.st_mtime_ns
        return None


def _parsed(rows: Rows) -> list[Correction]:
    if isinstance(rows, str | os.PathLike):
        return [row for _, row in sheets.read_either(as_path(rows))]
    cells = (
        {name: review.protect("" if row.get(name) is None else str(row[name])) for name in COLUMNS}
        for row in rows
    )
    return [row for _, row in review.parse_corrections(enumerate(cells, 1), "the corrections")]
