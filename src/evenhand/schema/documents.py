"""What reading hands to the rest of the pipeline."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from evenhand.schema.pictures import FoundPicture, PageView

OPTIONAL_PARTS = ("contents", "index", "references", "credits", "code", "other-languages")
"""What is left out unless `Settings.include` names it."""

NO_MEMORY = "out of memory"
"""In the reason for skipping a file that may well be sound."""

LOW_CONFIDENCE = 85
"""Tesseract gives clean print about 95."""

DEFINITION = "definition"
"""The kind of section in which the rules are shown a dictionary's definition."""


@lru_cache(maxsize=1024)
def field_name(written: str) -> str:
    """A column's one spelling: "Grade Level", "gradeLevel" and "GRADE-LEVEL" are "grade_level"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", written)
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold())) or written.strip()


def page_name(page: str | None) -> str | None:
    """ "page 41" for a printed label; "slide 3" and "row 7" stay as they are."""
    if not page:
        return None
    return page if re.search(r"\b(slide|row|line|record|item) ", page) else f"page {page}"


def lies_in(spans: Sequence[tuple[int, int]], offset: int) -> bool:
    """For spans that are in order and do not overlap."""
    index = bisect_right(spans, offset, key=lambda span: span[0])
    return index > 0 and offset < spans[index - 1][1]


@dataclass(frozen=True)
class Section:
    """A stretch of a document's text. Sections are in order, never overlap, and cover the text."""

    start: int
    end: int
    heading: str | None = None
    """In a row of a table or a JSON record, the column's name."""
    page: str | None = None
    """The printed page label ("xii", "41"), or "slide 3", "row 7", "line 7" or "item Q1"."""
    chapter: str | None = None
    kind: str = "body"
    """One of body, caption, alt-text, footnote, sidebar, notes and feedback, or an included optional part."""


Role = Literal["heading", "header-row", "row", "list-item", "passage", "option", "feedback", "bubble"]


class Slot(NamedTuple):
    """A stretch of text that the page's layout gives a role. Slots are in order and never overlap."""

    start: int
    end: int
    role: Role
    """A table's row is one slot, in which a blank line parts the cells. A bubble is a pictured speech."""


class SharedPassage(NamedTuple):
    """A passage that an item asks about, and that an earlier item holds at the start of its text."""

    holder: str
    text: str


class ScannedWord(NamedTuple):
    """Where OCR found a word, in the PDF's own coordinates, on a page that is counted from 1."""

    page: int
    text: str
    left: float
    bottom: float
    right: float
    top: float


class ScannedPage(NamedTuple):
    """A page that OCR read, in whole or in part."""

    label: str
    confidence: int
    """Tesseract's own, from 0 to 100, as the mean of the page's letters."""
    words: tuple[ScannedWord, ...] = ()


class Anchor(NamedTuple):
    """From `offset` to the next anchor, the text runs in step with this line of the source file."""

    offset: int
    line: int
    column: int


@dataclass(frozen=True)
class Ignore:
    """A stretch in which the author has switched off some rules, or all when `rules` is empty."""

    start: int
    end: int
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Location:
    """Where a character came from. Lines and columns count from 1, and columns count characters."""

    line: int | None
    column: int | None
    place: str | None
    """For a file without lines: "page xii", "slide 3", "row 7", "item Q1", else the nearest heading."""


@dataclass(frozen=True)
class Document:
    """A book, a chapter file or an exam item. A blank line in `text` always ends a paragraph."""

    id: str
    source: str
    text: str
    sections: tuple[Section, ...] = ()
    metadata: dict[str, str] = field(default_factory=dict)
    """Keys are spelled by `field_name`."""
    is_record: bool = False
    """True for a row or an item, which learns nothing about its people from its neighbours."""
    anchors: tuple[Anchor, ...] = field(default=(), repr=False)
    ignores: tuple[Ignore, ...] = ()
    quotations: tuple[tuple[int, int], ...] = ()
    """Start and end of each block quotation."""
    slots: tuple[Slot, ...] = ()
    passage: SharedPassage | None = None
    scanned: tuple[ScannedPage, ...] = ()
    pictures: tuple[FoundPicture, ...] = field(default=(), repr=False)
    views: tuple[PageView, ...] = field(default=(), repr=False)

    def section_at(self, offset: int) -> Section | None:
        index = bisect_right(self.sections, offset, key=lambda section: section.start)
        return self.sections[index - 1] if index else None

    def locate(self, offset: int) -> Location:
        """Lead an offset in `text` back to the user's file."""
        section = self.section_at(offset)
        place = (page_name(section.page) or section.heading) if section else None
        index = bisect_right(self.anchors, offset, key=lambda anchor: anchor.offset)
        if not index:
            return Location(None, None, place)
        anchor = self.anchors[index - 1]
        return Location(anchor.line, anchor.column + offset - anchor.offset, place)

    def is_ignored(self, offset: int, rule: str) -> bool:
        return any(
            ignore.start <= offset < ignore.end and (not ignore.rules or rule in ignore.rules)
            for ignore in self.ignores
        )

    def is_quoted(self, offset: int) -> bool:
        return lies_in(self.quotations, offset)


@dataclass(frozen=True)
class Skipped:
    """A file, or part of one, that could not be read."""

    source: str
    reason: str


@dataclass(frozen=True)
class Unmatched:
    """A row of the metadata sheet that names no file, or a file that no row names."""

    name: str
    reason: str


@dataclass(frozen=True)
class Recognised:
    """A file of which OCR read some pages. They are named as its sections name them."""

    source: str
    pages: tuple[str, ...]
    doubtful: tuple[str, ...]
    """Those of `pages` that were read with low confidence."""

    @classmethod
    def of(cls, document: Document) -> "Recognised":
        doubtful = (page.label for page in document.scanned if page.confidence < LOW_CONFIDENCE)
        return cls(document.source, tuple(page.label for page in document.scanned), tuple(doubtful))

    def __str__(self) -> str:
        doubt = f"; low confidence on {list_ranges('page', self.doubtful)}" if self.doubtful else ""
        return f"{list_ranges('page', self.pages)} read by OCR{doubt}"


def list_ranges(noun: str, labels: Sequence[int | str]) -> str:
    """For example "pages xii, 2, 5-9"."""
    runs: list[list[str]] = []
    for label in map(str, labels):
        if runs and runs[-1][-1].isdecimal() and label == str(int(runs[-1][-1]) + 1):
            runs[-1].append(label)
        else:
            runs.append([label])
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else run[0] for run in runs)
    return f"{noun}{'s' if len(labels) > 1 else ''} {', '.join(spans)}"


@dataclass(frozen=True)
class LeftOut:
    """A part that was read and set aside on purpose, such as an index."""

    source: str
    kind: str
    heading: str | None
    words: int
