"""What every workflow's result has in common: a folder to save it to, load it from and lock."""

import os
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Self

import polars as pl

from evenhand.schema.paths import PathLike, as_path
from evenhand.storage import folders, stored
from evenhand.storage.stored import Layout

_RESULTS = {
    "audit": ("audit", "Audit"),
    "comparison": ("compare", "Comparison"),
    "dictionary": ("dictionary", "DictionaryAudit"),
    "probe": ("probes", "Probe"),
    "revision": ("fix", "Revision"),
}
"""For each kind of folder, the workflow and the class of its result."""


class SavedResult(ABC):
    """By default `_results` is a dataclass with a `summary`, for audit.json, and each of `_TABLES`."""

    _KIND: ClassVar[str]
    _TABLES: ClassVar[Mapping[str, Layout]]
    _SUMMARY: ClassVar[type]
    _RESULTS: ClassVar[type]

    def __init__(self, results: Any):
        self._results = results

    @property
    @abstractmethod
    def warnings(self) -> list[str]:
        """What to know before relying on the result, such as a file that was skipped."""

    @abstractmethod
    def describe(self) -> str:
        """The result in a few lines, as its command prints it."""

    def save(self, folder: PathLike) -> None:
        """Write the report and the tables to a new or empty folder, or over an earlier such result."""
        with folders.writing(as_path(folder), self._KIND, self._summary()) as staging:
            for name, table in self._tables().items():
                stored.write_table(staging, name, table)
            self._write_report(staging)

    def to_html(self) -> str:
        """The page that `save` writes as report.html."""
        with folders.explained(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as folder:
            self._write_page(Path(folder))
            return Path(folder, "report.html").read_text(encoding="utf-8")

    @abstractmethod
    def _write_report(self, folder: Path) -> None:
        """The page and its exports: the workbook and the charts."""

    def _write_page(self, folder: Path) -> None:
        """At least the page. A result with slow exports leaves them out."""
        self._write_report(folder)

    def _summary(self) -> Mapping[str, Any]:
        return stored.dump_summary(self._results.summary)

    def _tables(self) -> Mapping[str, pl.DataFrame | pl.LazyFrame]:
        return {name: getattr(self._results, name) for name in self._TABLES}

    @classmethod
    def _load(cls, folder: Path) -> Self:
        summary: object = stored.read_summary(folder, cls._KIND, cls._SUMMARY)
        tables = {name: stored.read_table(folder, name, layout) for name, layout in cls._TABLES.items()}
        return cls(cls._RESULTS(summary, **tables))

    @classmethod
    def _holding(cls, output: PathLike | None) -> AbstractContextManager[Path | None]:
        """Takes a run's output folder, if it has one, to refuse an unfit one before the slow work."""
        return nullcontext() if output is None else folders.working(as_path(output), cls._KIND)


def load(folder: PathLike) -> Any:
    """The `Audit`, `Revision` or other result that a command or `save` wrote there."""
    path = as_path(folder)
    # Any other kind is refused as not being an audit.
    workflow, name = _RESULTS.get(folders.read_summary(path)["kind"], _RESULTS["audit"])
    return getattr(import_module(f"{__package__}.{workflow}.result"), name)._load(path)


@contextmanager
def locked(folder: PathLike, *, create: bool = False) -> Iterator[None]:
    """Keep other runs out of a result's folder during the block, or raise if one is in it.

    With `create` it need not hold a result yet. A large audit that is loaded or made in the block is
    not copied out of its folder, and so can be read only until the block ends.
    """
    path = as_path(folder)
    if not create:
        folders.read_summary(path)
    # A folder that we cannot write to can still be read.
    with folders.working(path) if create or os.access(path, os.W_OK) else nullcontext():
        yield
