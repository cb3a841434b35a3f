"""What reading hands to the rest of the pipeline."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Section:
    """A stretch of a document's text. Sections are in order and never overlap."""

    start: int
    end: int
    heading: str | None = None
    page: str | None = None
    chapter: str | None = None
    kind: str = "body"


@dataclass(frozen=True)
class Document:
    """A book, a chapter file or an exam item. A blank line in `text` always ends a paragraph."""

    id: str
    source: str
    text: str
    sections: tuple[Section, ...] = ()
    metadata: dict[str, str] = field(default_factory=dict)
    is_record: bool = False
    """True for a row or an item, which learns nothing about its people from its neighbours."""


@dataclass(frozen=True)
class Skipped:
    """A file, or part of one, that could not be read."""

    source: str
    reason: str


@dataclass(frozen=True)
class LeftOut:
    """A part that was read and set aside on purpose, such as an index."""

    source: str
    kind: str
    heading: str | None
    words: int
