"""The user's text as chapters: what is split for training, dated, and resampled for intervals."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from evenhand.english.cutting import best_breaks
from evenhand.schema.documents import Document, LeftOut, Section, Skipped

FEWEST_CHAPTERS = 5
"""A text with fewer is cut into parts, since it could be neither split 80/10/10 nor resampled."""

_PARTS = 10


@dataclass(frozen=True)
class Chapter:
    """A stretch of one document. An item of a bank, or a file without chapters, is a chapter too."""

    name: str
    """Unique in the corpus."""
    title: str
    document: Document
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


@dataclass(frozen=True)
class Corpus:
    name: str
    chapters: list[Chapter]
    is_cut: bool
    """Whether the chapters are parts of the text's own."""
    skipped: list[Skipped]


def gather(name: str, read: Iterable[Document | Skipped | LeftOut], shortest_part: int = 1) -> Corpus:
    items = list(read)
    chapters = [chapter for item in items if isinstance(item, Document) for chapter in _chapters(item)]
    chapters = whole = _named_apart(chapters)
    if len(chapters) < FEWEST_CHAPTERS:
        size = max(sum(chapter.end - chapter.start for chapter in chapters) / _PARTS, shortest_part)
        chapters = [part for chapter in chapters for part in _parts(chapter, size)]
    return Corpus(
        name, chapters, len(chapters) > len(whole), [item for item in items if isinstance(item, Skipped)]
    )


def _chapters(document: Document) -> Iterator[Chapter]:
    whole = (Section(0, len(document.text)),)
    sections = whole if document.is_record else document.sections or whole
    for title, run in groupby(sections, key=lambda section: section.chapter):
        stretch = list(run)
        name = title or document.id
        chapter = Chapter(name, name, document, stretch[0].start, stretch[-1].end)
        if chapter.text.strip():
            yield chapter


def _named_apart(chapters: list[Chapter]) -> list[Chapter]:
    """Two books may each have an "Introduction"."""
    uses = Counter(chapter.title for chapter in chapters)
    taken: set[str] = set()
    named = []
    for chapter in chapters:
        is_clear = uses[chapter.title] == 1 or chapter.title == chapter.document.id
        name = stem = chapter.title if is_clear else f"{chapter.document.id}: {chapter.title}"
        number = 1
        while name in taken:
            number += 1
            name = f"{stem} ({number})"
        taken.add(name)
        named.append(replace(chapter, name=name))
    return named


def _parts(chapter: Chapter, size: float) -> list[Chapter]:
    """Cut at paragraphs if there are enough of them, else at sentences, else between words."""
    text = chapter.text.rstrip()
    count = math.ceil(len(text) / size - 0.25)
    found = best_breaks(text, needed=count - 1)
    if count < 2 or not found:
        return [chapter]
    cuts = {min(found, key=lambda at: abs(at - len(text) * number / count)) for number in range(1, count)}
    edges = [chapter.start, *(chapter.start + cut for cut in sorted(cuts)), chapter.end]
    return [
        replace(chapter, name=f"{chapter.name}, part {number}", start=start, end=end)
        for number, (start, end) in enumerate(pairwise(edges), 1)
    ]
