"""An audit's text as a reviewer turns through it: chapters, places, and words in their sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Any, NamedTuple

from evenhand import Audit
from evenhand.report import page_name

Row = dict[str, Any]

_ITEMS_A_PAGE = 50
_CHARACTERS_A_PAGE = 150_000
_BREAK = re.compile(r"\n[^\S\n]*\n\s*")
_QUOTED_CHARACTERS = 40


class Stretch(NamedTuple):
    document: str
    start: int
    end: int


@dataclass
class Chapter:
    """Or as much of a long one, or of a bank, as makes a page."""

    title: str
    stretches: list[Stretch] = field(default_factory=list)


class Quoted(NamedTuple):
    before: str
    words: str
    after: str


class Book:
    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        documents = audit.documents
        self.texts: dict[str, str] = dict(documents.select("document", "text").iter_rows())
        self.items = set(documents.filter("is_record")["document"])
        self._sections: dict[str, list[Row]] = {}

    @cached_property
    def chapters(self) -> list[Chapter]:
        chapters: list[Chapter] = []
        items: list[Stretch] = []
        for document, text in self.texts.items():
            if document in self.items:
                items.append(Stretch(document, 0, len(text)))
            if items and (document not in self.items or len(items) == _ITEMS_A_PAGE):
                chapters, items = [*chapters, _of_items(items)], []
            if document not in self.items:
                chapters += self._chapters_of(document)
        return [*chapters, _of_items(items)] if items else chapters

    def chapter_at(self, document: str, offset: int) -> int | None:
        """Counted from 1."""
        for number, chapter in enumerate(self.chapters, 1):
            if any(it.document == document and it.start <= offset < it.end for it in chapter.stretches):
                return number
        return None

    def sections(self, document: str) -> list[Row]:
        if document not in self._sections:
            self._sections[document] = self.audit.sections.filter(document=document).to_dicts()
        return self._sections[document]

    def section_at(self, document: str, offset: int) -> Row:
        sections = self.sections(document)
        return sections[max(bisect_right(sections, offset, key=lambda it: it["start"]) - 1, 0)]

    def place(self, document: str, offset: int) -> str:
        section = self.section_at(document, offset)
        if document in self.items:
            return item_name(document, section["page"])
        chapter, page = section["chapter"] or PurePath(document).name, page_name(section["page"])
        return page if page and len(self.chapters) == 1 else " · ".join(filter(None, (chapter, page)))

    def paragraphs(self, stretch: Stretch) -> Iterator[tuple[int, int]]:
        start = stretch.start
        for gap in _BREAK.finditer(self.texts[stretch.document], stretch.start, stretch.end):
            if gap.start() > start:
                yield start, gap.start()
            start = gap.end()
        if start < stretch.end:
            yield start, stretch.end

    def sentence(self, row: Row, reach: int = 160) -> Quoted:
        """Of a mention or a flag, cut to whole words within `reach` of it."""
        text, start, end = self.texts[row["document"]], row["start"], row["end"]
        first, last = min(row["sentence_start"], start), max(row["sentence_end"], end)
        before, after = text[max(first, start - reach) : start], text[end : min(last, end + reach)]
        if first < start - reach:
            before = "…" + before.split(" ", 1)[-1]
        if last > end + reach:
            after = after.rsplit(" ", 1)[0] + "…"
        return Quoted(before.lstrip(), text[start:end], after.rstrip())

    def quotation(self, document: str, start: int, end: int) -> str:
        """Words in their surroundings, which is how a correction finds them, in the next edition too."""
        text = self.texts[document]
        before = re.split(r"\n\s*\n|\[\[|\]\]|\[$", text[max(start - _QUOTED_CHARACTERS, 0) : start])[-1]
        after = re.split(r"\n\s*\n|\[\[|\]\]|^\]", text[end : end + _QUOTED_CHARACTERS])[0]
        return " ".join(f"{before}[[{text[start:end]}]]{after}".split())

    def _chapters_of(self, document: str) -> Iterator[Chapter]:
        sections = self.sections(document)
        firsts = [
            it for at, it in enumerate(sections) if not at or it["chapter"] != sections[at - 1]["chapter"]
        ]
        bounds = [0, *(section["start"] for section in firsts[1:]), len(self.texts[document])]
        for section, start, end in zip(firsts, bounds, bounds[1:], strict=False):
            title, cuts = section["chapter"] or PurePath(document).name, [start]
            while gap := _BREAK.search(self.texts[document], cuts[-1] + _CHARACTERS_A_PAGE, end):
                cuts.append(gap.end())
            for number, (first, last) in enumerate(zip(cuts, [*cuts[1:], end], strict=True), 1):
                name = f"{title} ({number} of {len(cuts)})" if len(cuts) > 1 else title
                yield Chapter(name, [Stretch(document, first, last)])


def item_name(document: str, page: str | None) -> str:
    """An item with no id of its own is known by its file and row, as in "bank.csv:7"."""
    has_no_id = page and re.search(r":\d+$", document)
    return (
        f"{document.rpartition(':')[0]}, {str(page).rpartition(', ')[2]}" if has_no_id else f"Item {document}"
    )


def _of_items(items: list[Stretch]) -> Chapter:
    first, last = (it.document.rpartition(":")[2] for it in (items[0], items[-1]))
    return Chapter(f"Items {first} to {last}" if len(items) > 1 else f"Item {first}", items)
