"""Corrections that are saved in an audit's folder, and wait to be written into its tables and report.

Noting one takes a moment, and needs no lock on the folder. Loading the audit applies those that wait.
Applying them a second time changes nothing, so a run may be cut short between its save and their removal.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from evenhand.schema.corrections import Correction
from evenhand.schema.errors import EvenhandError
from evenhand.storage import folders

Numbered = list[tuple[int, Correction]]


@dataclass(frozen=True)
class Amendment:
    add: list[Correction]
    remove: list[Correction]
    id: str = field(default_factory=lambda: uuid4().hex)


@dataclass
class Journal:
    waiting: list[Amendment] = field(default_factory=list)
    made: Numbered = field(default_factory=list)
    """Every row added and not removed, so that those which a command replaced can be offered again."""


_JOURNAL = TypeAdapter(Journal)


def applied(rows: Sequence[tuple[int, Correction]], amendments: Sequence[Amendment]) -> Numbered:
    """A row that is added again moves to the end, where it has the last word."""
    gone: set[Correction] = set()
    added: dict[Correction, None] = {}
    for amendment in amendments:
        for row in (*amendment.remove, *amendment.add):
            gone.add(row)
            added.pop(row, None)
        added |= dict.fromkeys(amendment.add)
    kept = [(number, row) for number, row in rows if row not in gone]
    return [*kept, *enumerate(added, kept[-1][0] + 1 if kept else 2)]


def read(folder: Path) -> Journal:
    path = _path(folder)
    with folders.explained(folder):
        try:
            return _JOURNAL.validate_json(path.read_bytes())
        except FileNotFoundError:
            return Journal()
        except ValidationError:
            raise EvenhandError(
                f"{path} is damaged. Restore it, or delete it and lose only the latest corrections."
            ) from None


def note(folder: Path, amendment: Amendment) -> None:
    with _edited(folder) as journal:
        journal.waiting.append(amendment)
        journal.made = applied(journal.made, [amendment])


@contextmanager
def taken_in(folder: Path) -> Iterator[list[Amendment]]:
    """Those that wait now, for a block that saves the audit with them. Any that come meanwhile wait on."""
    waiting = read(folder).waiting
    yield waiting
    if taken := {amendment.id for amendment in waiting}:
        with _edited(folder) as journal:
            journal.waiting = [amendment for amendment in journal.waiting if amendment.id not in taken]


@contextmanager
def _edited(folder: Path) -> Iterator[Journal]:
    path = _path(folder)
    with folders.explained(folder), FileLock(path.with_suffix(".lock")):
        journal = read(folder)
        yield journal
        with path.with_suffix(".new").open("wb") as file:
            file.write(_JOURNAL.dump_json(journal))
            file.flush()
            os.fsync(file.fileno())
        path.with_suffix(".new").replace(path)


def _path(folder: Path) -> Path:
    return folder / folders.REVIEW / "amendments.json"
