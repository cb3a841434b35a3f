"""A flag, placed in the user's own file."""

from dataclasses import dataclass, field
from typing import NamedTuple

from evenhand.schema.documents import Document, Skipped
from evenhand.schema.flags import Flag


class Region(NamedTuple):
    """Lines and columns count from 1, columns count characters, and the end column is one past the last."""

    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Diagnostic:
    flag: Flag
    source: str
    region: Region | None
    place: str | None
    """The page, slide, row or item, in a file that has no lines."""
    sentence: str
    replaces: str | None
    """The words that the suggestion takes the place of."""
    fix_region: Region | None
    """Set only where the file holds those words as they are, with no markup or line break among them."""


@dataclass
class Outcome:
    diagnostics: list[Diagnostic] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    unread: list[Skipped] = field(default_factory=list)
    """What should have been checked and could not be, so that the check must not pass."""
    warnings: list[str] = field(default_factory=list)

    @property
    def has_more_than_notes(self) -> bool:
        return any(diagnostic.flag.level == "warning" for diagnostic in self.diagnostics)


def diagnose(document: Document, flag: Flag) -> Diagnostic:
    region = _region(document, flag.start, flag.end)
    replaces = fix_region = None
    if flag.fix_start is not None and flag.fix_end is not None:
        replaces = document.text[flag.fix_start : flag.fix_end]
        found = _region(document, flag.fix_start, flag.fix_end)
        if found and found.line == found.end_line and found.end_column - found.column == len(replaces):
            fix_region = found
    sentence = " ".join(document.text[flag.sentence_start : flag.sentence_end].split())
    place = None if region else _place(document, flag.start)
    return Diagnostic(flag, document.source, region, place, sentence, replaces, fix_region)


def _region(document: Document, start: int, end: int) -> Region | None:
    first, last = document.locate(start), document.locate(end - 1)
    if first.line is None or first.column is None or last.line is None or last.column is None:
        return None
    return Region(first.line, first.column, last.line, last.column + 1)


def _place(document: Document, offset: int) -> str | None:
    """A record is best known by its own id, where it has one."""
    place = document.locate(offset).place
    has_own_id = document.is_record and document.source.rsplit("/")[-1] not in document.id
    if has_own_id and place and not place.startswith("item "):
        return f"{place} (item {document.id})"
    return place
