"""An audit's tables and audit.json, to and from a folder. docs/auditing.md describes the format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import TypeAdapter, ValidationError

from evenhand.schema import chunks
from evenhand.schema.audit import DOCUMENTS, SCANNED_WORDS, SECTIONS, Description, Results
from evenhand.schema.corrections import Change, Correction, Corrections, Outcome
from evenhand.schema.documents import LeftOut, Recognised, Skipped, Unmatched
from evenhand.schema.errors import EvenhandError
from evenhand.schema.findings import BY_BOOK, CAST, EVIDENCE, Finding
from evenhand.schema.mention_columns import ADDED_TO_FLAGS, DECIDED_FLAGS, MENTIONS, TURNS
from evenhand.schema.picture_tables import MOST_BYTES_IN_MEMORY, PICTURES, THUMBNAILS
from evenhand.schema.settings import Settings
from evenhand.stats.balance import with_balances
from evenhand.storage import folders, stored
from evenhand.storage.scratch import Scratch
from evenhand.storage.stored import Layout

KIND = "audit"
TABLES = {
    "documents": Layout(DOCUMENTS, added_after="words"),
    "sections": Layout(SECTIONS, added_after="words"),
    "scanned_words": Layout(SCANNED_WORDS, added_after="top", is_optional=True),
    "mentions": Layout(MENTIONS, added_after="joined_to"),
    "flags": Layout(DECIDED_FLAGS, added_after="sentence_end", defaults=ADDED_TO_FLAGS),
    "turns": Layout(TURNS, added_after="speaker_start", is_optional=True),
    "evidence": Layout(EVIDENCE, added_after="start"),
    "cast": Layout(CAST, added_after="chapter"),
    "by_book": Layout(BY_BOOK, added_after="words", is_optional=True),
    "pictures": Layout(PICTURES, added_after="settled", is_optional=True),
    "left_out_pictures": Layout(PICTURES, added_after="settled", is_optional=True),
    "thumbnails": Layout(THUMBNAILS, added_after="image", is_optional=True),
}
"""Each is a field of `Results`. A table that format 1 did not begin with `is_optional`."""
_ORIGINALS = {f"original_{name}": TABLES[name] for name in ("mentions", "flags", "turns")}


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
    recognised: Sequence[Recognised] = ()
    unmatched: Sequence[Unmatched] = ()


def summarise(results: Results) -> dict[str, Any]:
    """What goes in audit.json."""
    values = {field.name: getattr(results, field.name) for field in fields(_Summary)}
    if results.corrections:
        values["corrections"] = _CorrectionsSummary(results.corrections.outcomes, results.corrections.changes)
    return stored.dump_summary(_Summary(**values))


def tables_of(results: Results) -> dict[str, pl.LazyFrame]:
    tables = {name: getattr(results, name) for name in TABLES}
    if results.corrections:
        tables |= {name: getattr(results.corrections, name) for name in _ORIGINALS}
    return tables


def load(folder: Path) -> Results:
    """A large audit's results rest on a copy of its tables, so that the folder may be replaced."""
    summary = stored.read_summary(folder, KIND, _Summary)
    if not summary.corpus:
        raise stored.damaged_summary(folder, "corpus")
    is_small = chunks.is_small(summary.corpus[0].documents, summary.corpus[0].words)
    images = folder / "thumbnails.parquet"
    is_small &= not images.is_file() or images.stat().st_size <= MOST_BYTES_IN_MEMORY
    copies = Scratch(folders.scratch_of(folder))
    tables = {
        name: stored.open_table(folder, name, layout, None if is_small else copies.copy)
        for name, layout in (TABLES | (_ORIGINALS if summary.corrections else {})).items()
    }
    for name, table in tables.items():
        if "document" in table.collect_schema() and _names_other_documents(table, tables["documents"]):
            raise stored.damaged_table(folder / f"{name}.parquet")
    found: dict[str, Any] = vars(summary) | {name: tables[name] for name in TABLES}
    found["findings"] = with_balances(summary.findings)
    if "pictures.parquet" not in folders.read_summary(folder)["files"]:
        found["settings"] = replace(summary.settings, pictures=False)
    if made := summary.corrections:
        originals = {name: tables[name] for name in _ORIGINALS}
        found["corrections"] = Corrections(made.outcomes, made.changes, **originals)
    return Results(**found, keep=copies)


def _names_other_documents(table: pl.LazyFrame, documents: pl.LazyFrame) -> bool:
    """As the same table of another audit would."""
    named = table.select("document").drop_nulls().unique()
    return bool(chunks.height(named.join(documents.select("document"), on="document", how="anti")))


def in_memory(results: Results) -> Results:
    """The same results, resting on no file."""

    def collected(owner: object, names: Iterable[str]) -> dict[str, Any]:
        return {name: getattr(owner, name).collect().lazy() for name in names}

    corrections = results.corrections and replace(
        results.corrections, **collected(results.corrections, _ORIGINALS)
    )
    return replace(results, **collected(results, TABLES), corrections=corrections, keep=None)


def saved_corrections(folder: Path) -> list[Correction]:
    """Those in force in the audit that the folder holds, if it holds one that can be read."""
    try:
        saved = folders.read_summary(folder, KIND).get("corrections")
        return [
            outcome.correction for outcome in TypeAdapter(_CorrectionsSummary).validate_python(saved).outcomes
        ]
    except (EvenhandError, ValidationError):
        return []
