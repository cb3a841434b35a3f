"""An audit's tables and audit.json, to and from a folder. docs/output.md describes the format."""

from dataclasses import dataclass, fields
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

import polars as pl
from pydantic import TypeAdapter, ValidationError

from evenhand import folders
from evenhand.model.audit import Description, Results
from evenhand.model.corrections import Change, Correction, Corrections, Outcome
from evenhand.model.documents import LeftOut, Skipped
from evenhand.model.errors import EvenhandError
from evenhand.model.findings import Finding
from evenhand.model.settings import Settings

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
    parts = {field.name: getattr(results, field.name) for field in fields(_Summary)}
    if results.corrections:
        parts["corrections"] = _CorrectionsSummary(results.corrections.outcomes, results.corrections.changes)
    summary: dict[str, Any] = TypeAdapter(_Summary).dump_python(_Summary(**parts), mode="json")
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
    summary = read_summary(folder, KIND, _Summary)
    parts: dict[str, Any] = vars(summary) | {name: read_table(folder, name) for name in _TABLES}
    if summary.corrections:
        originals = (read_table(folder, name) for name in _ORIGINALS)
        parts["corrections"] = Corrections(
            summary.corrections.outcomes, summary.corrections.changes, *originals
        )
    return Results(**parts)


def saved_corrections(folder: Path) -> list[Correction]:
    """Those in force in the audit that the folder holds, if it holds one that can be read."""
    try:
        saved = folders.read_summary(folder, KIND).get("corrections")
        return [
            outcome.correction for outcome in TypeAdapter(_CorrectionsSummary).validate_python(saved).outcomes
        ]
    except (EvenhandError, ValidationError):
        return []


def write_table(folder: Path, name: str, table: pl.DataFrame) -> None:
    # Python does the writing, so that a full disk is an OSError and a path is never taken for a pattern.
    buffer = BytesIO()
    table.write_parquet(buffer)
    (folder / f"{name}.parquet").write_bytes(buffer.getbuffer())


def read_table(folder: Path, name: str) -> pl.DataFrame:
    path = folder / f"{name}.parquet"
    try:
        return pl.read_parquet(path.read_bytes())
    except (OSError, pl.exceptions.PolarsError) as error:
        raise EvenhandError(f"{path} is missing or damaged. Restore it, or audit the text again.") from error
