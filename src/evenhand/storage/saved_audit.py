"""An audit's tables and audit.json, to and from a folder. docs/output.md describes the format."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar

import polars as pl
from pydantic import TypeAdapter, ValidationError

from evenhand.schema import chunks
from evenhand.schema.audit import Description, Results
from evenhand.schema.corrections import Change, Correction, Corrections, Outcome
from evenhand.schema.documents import LeftOut, Skipped
from evenhand.schema.errors import EvenhandError
from evenhand.schema.findings import Finding
from evenhand.schema.mention_columns import ADDED_TO_FLAGS
from evenhand.schema.settings import Settings
from evenhand.storage import folders
from evenhand.storage.scratch import Scratch, scan, sink

Summary = TypeVar("Summary")

KIND = "audit"
_TABLES = ("documents", "sections", "mentions", "flags", "evidence", "cast")
_ORIGINALS = ("original_mentions", "original_flags")


@dataclass
class _CorrectionsSummary:
    outcomes: list[Outcome]
    changes: list[Change]


@dataclass
class _Summary:
    """The parts of `Results` that are not tables."""

    settings: Settings
    versions: dict[str, str]
    base: str
    skipped: list[Skipped]
    left_out: list[LeftOut]
    corpus: list[Description]
    overview: dict[str, int | float | None]
    findings: list[Finding]
    corrections: _CorrectionsSummary | None


def summarise(results: Results) -> dict[str, Any]:
    """What goes in audit.json."""
    values = {field.name: getattr(results, field.name) for field in fields(_Summary)}
    if results.corrections:
        values["corrections"] = _CorrectionsSummary(results.corrections.outcomes, results.corrections.changes)
    summary: dict[str, Any] = TypeAdapter(_Summary).dump_python(_Summary(**values), mode="json")
    return summary


def write_tables(results: Results, folder: Path) -> None:
    tables = {name: getattr(results, name) for name in _TABLES}
    if results.corrections:
        tables |= {name: getattr(results.corrections, name) for name in _ORIGINALS}
    for name, table in tables.items():
        write_table(folder, name, table)


def read_summary(folder: Path, kind: str, shape: type[Summary]) -> Summary:
    """audit.json as a dataclass. Keys that it lacks are passed over, so a format may gain some."""
    try:
        return TypeAdapter(shape).validate_python(folders.read_summary(folder, kind))
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"]))
        raise EvenhandError(
            f"{folder / folders.SUMMARY} is damaged at {key}. Run the audit again."
        ) from error


def load(folder: Path) -> Results:
    """The results hold a copy of the tables, so they outlast the folder."""
    copies = Scratch()

    def copied(path: Path) -> Path:
        with folders.explained(Path(tempfile.gettempdir())):
            return shutil.copyfile(path, copies.new_path())

    return replace(_open(folder, copied), keep=copies)


def open_in_place(folder: Path) -> Results:
    """The results may read the folder's own files, so they are good only until it changes."""
    return _open(folder, lambda path: path)


def _open(folder: Path, source: Callable[[Path], Path]) -> Results:
    summary = read_summary(folder, KIND, _Summary)
    is_small = all(chunks.is_small(whole.documents, whole.words) for whole in summary.corpus[:1])

    def table(name: str) -> pl.LazyFrame:
        found = saved(name)
        added = ADDED_TO_FLAGS if name.endswith("flags") else {}
        return found.with_columns(**{key: added[key] for key in added if key not in found.collect_schema()})

    def saved(name: str) -> pl.LazyFrame:
        if is_small:
            return read_table(folder, name).lazy()
        with _damage_explained(path := folder / f"{name}.parquet"):
            # Reads every page, so that damage shows here and not in the middle of a report.
            chunks.streamed(scan(path).select(pl.all().null_count()))
        return scan(source(path))

    found: dict[str, Any] = vars(summary) | {name: table(name) for name in _TABLES}
    if made := summary.corrections:
        found["corrections"] = Corrections(made.outcomes, made.changes, *map(table, _ORIGINALS))
    return Results(**found)


def in_memory(results: Results) -> Results:
    """The same results, resting on no file."""

    def collected(owner: object, names: Sequence[str]) -> dict[str, Any]:
        return {name: getattr(owner, name).collect().lazy() for name in names}

    corrections = results.corrections and replace(
        results.corrections, **collected(results.corrections, _ORIGINALS)
    )
    return replace(results, **collected(results, _TABLES), corrections=corrections, keep=None)


def saved_corrections(folder: Path) -> list[Correction]:
    """Those in force in the audit that the folder holds, if it holds one that can be read."""
    try:
        saved = folders.read_summary(folder, KIND).get("corrections")
        return [
            outcome.correction for outcome in TypeAdapter(_CorrectionsSummary).validate_python(saved).outcomes
        ]
    except (EvenhandError, ValidationError):
        return []


def write_table(folder: Path, name: str, table: pl.DataFrame | pl.LazyFrame) -> None:
    sink(table.lazy(), folder / f"{name}.parquet")


def read_table(folder: Path, name: str) -> pl.DataFrame:
    with _damage_explained(path := folder / f"{name}.parquet"):
        return pl.read_parquet(path.read_bytes())


@contextmanager
def _damage_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, pl.exceptions.PolarsError) as error:
        raise EvenhandError(f"{path} is missing or damaged. Restore it, or audit the text again.") from error
