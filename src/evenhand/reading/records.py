"""What rows and an LMS's items have in common: each is a document, and several may share a passage."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from evenhand.reading.blocks import NEVER_READ, Block, Holder, clean, count_words
from evenhand.reading.compose import Result, assemble, listed
from evenhand.reading.pictures.marking import tie_to_text
from evenhand.reading.source import Source
from evenhand.schema.documents import Document, Role, Section, SharedPassage, Skipped, Slot

_FEWEST_WORDS_IN_A_PASSAGE = 40


class Cell(NamedTuple):
    text: str
    slots: Sequence[Slot]
    column: str
    place: str
    kind: str = "body"


def record(
    identifier: str, source: str, cells: Sequence[Cell], chapter: str, metadata: dict[str, str]
) -> Document:
    """Each cell is a section, headed by its column's name."""
    text = "\n\n".join(cell.text for cell in cells)
    starts, slots = [0], []
    for cell in cells:
        slots += [Slot(starts[-1] + start, starts[-1] + end, role) for start, end, role in cell.slots]
        starts.append(min(starts[-1] + len(cell.text) + 2, len(text)))
    sections = tuple(
        Section(*span, cell.column, cell.place, metadata.get("chapter") or chapter, cell.kind)
        for span, cell in zip(pairwise(starts), cells, strict=True)
    )
    return Document(identifier, source, text, sections, metadata, is_record=True, slots=tuple(slots))


class Passages:
    """A shared passage is audited with the first item that uses it, and so counts once."""

    def __init__(self) -> None:
        self._held: dict[bytes, SharedPassage] = {}

    def earlier(self, passage: str) -> SharedPassage | None:
        return self._held.get(_key(passage))

    def link(self, item: Document, passages: Iterable[str]) -> Document:
        """Note the passages that an item is the first to hold, and point it to one that it does not hold."""
        shared = None
        for passage in passages:
            if (earlier := self.earlier(passage)) is None:
                end = item.text.find(passage) + len(passage)
                self._held[_key(passage)] = SharedPassage(item.id, item.text[:end])
            elif shared is None or len(earlier.text) > len(shared.text):
                shared = earlier
        return replace(item, passage=shared) if shared else item


def _key(passage: str) -> bytes:
    """Copies drift apart in their spaces and quotation marks."""
    return blake2b(re.sub(r"\W+", "", clean(passage)).encode(), digest_size=16).digest()


def held(blocks: Iterable[Block], role: Role | None) -> list[Block]:
    """The blocks of one passage, option or piece of feedback."""
    holder = Holder(role) if role else None
    return [
        replace(
            block,
            holder=holder or block.holder,
            kind="feedback" if role == "feedback" and block.kind == "body" else block.kind,
        )
        for block in blocks
    ]


def item(
    identifier: str,
    source: Source,
    blocks: Sequence[Block],
    metadata: dict[str, str],
    passages: Passages,
) -> Iterator[Result]:
    """An item that comes as markup. The blocks of a passage that the file itself marks share a holder."""
    yield from listed(source.path, blocks)
    blocks = [block for block in blocks if block.kind not in NEVER_READ]
    place = f"item {identifier}"
    blocks = tie_to_text(replace(block, text=clean(block.text), level=0, page=place) for block in blocks)
    # Some exporters copy a passage into every item that asks about it, above the question.
    asked = [block for block in blocks if block.holder is None and block.row is None]
    unmarked = Holder("passage")
    for block in asked[:-1]:
        if count_words(block.text) >= _FEWEST_WORDS_IN_A_PASSAGE:
            block.holder = unmarked
    parts: dict[Holder | int, list[Block]] = {}
    for index, block in enumerate(blocks):
        if block.holder and block.holder.role == "passage":
            parts.setdefault(index if block.holder is unmarked else block.holder, []).append(block)
    texts = [assemble(source, members).text for members in parts.values()]
    repeated = {
        id(block)
        for text, members in zip(texts, parts.values(), strict=True)
        if passages.earlier(text)
        for block in members
    }
    document = assemble(source, [block for block in blocks if id(block) not in repeated])
    if document.text:
        yield passages.link(replace(document, id=identifier, metadata=metadata, is_record=True), texts)
    else:
        yield Skipped(source.path, f"holds no text in {place}; if the item is a picture, give it alt text")
