"""Deciding which of a book's headings open its chapters."""

import re
from collections.abc import Sequence
from itertools import pairwise

from evenhand.reading.blocks import Block
from evenhand.schema.documents import OPTIONAL_PARTS

_NUMBER = (
    r"(\d+|[IVXLC]+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen"
    r"|(twen|thir|for|fif)ty(-[a-z]+)?)"
)
CHAPTER_LABEL = re.compile(rf"(chapter|unit|lesson|module|part) {_NUMBER}\b(?!\.\d)", re.IGNORECASE)
_CHAPTER = re.compile(rf"chapter {_NUMBER}\b(?!\.\d)", re.IGNORECASE)
_DIVISION = re.compile(rf"(part|book|volume) {_NUMBER}\b", re.IGNORECASE)
_NUMBERED = re.compile(r"\d+[.:]? ")


def mark_chapter_lines(blocks: Sequence[Block]) -> None:
    """In a file that marks no headings, take lines such as "Chapter 3" for them."""
    if any(block.level and not block.is_bookmark for block in blocks):
        return
    for block, following in pairwise(blocks):
        label = CHAPTER_LABEL.match(block.text) if block.kind == "body" and len(block.text) < 100 else None
        is_sentence = label and block.text[label.end() :].lstrip(" ,")[:1].islower()  # "Chapter 3 shows how"
        is_listed = CHAPTER_LABEL.match(following.text) and following.text[:4] == block.text[:4]
        if label and not is_sentence and not is_listed:
            block.level = {"part": 1, "unit": 2, "module": 2, "chapter": 3}.get(label[1].lower(), 4)


def find_chapters(blocks: Sequence[Block], is_whole_book: bool, by_outline: bool) -> dict[int, str]:
    """The title of each chapter, by the index of its first block. An outline outranks headings."""
    headings = {
        i: block for i, block in enumerate(blocks) if block.level and block.kind not in OPTIONAL_PARTS
    }
    outline = {i: block for i, block in headings.items() if block.is_bookmark}
    printed = {i: block for i, block in headings.items() if not block.is_bookmark and block.kind == "body"}
    candidates = outline if len(outline) > 1 or not printed or by_outline else printed
    if not candidates:
        return {}
    if is_whole_book:
        # On a title page the author and the date are set as large as headings.
        text_starts = next((i for i, block in enumerate(blocks) if not block.level), 0)
        recurring = {block.level for i, block in candidates.items() if i >= text_starts - 1}
        candidates = {i: block for i, block in candidates.items() if block.level in recurring} or candidates
    level = _chapter_level(list(candidates.values()), is_whole_book)
    titles: dict[int, str] = {}
    seen: dict[str, int] = {}
    for index, block in candidates.items():
        if block.level > level or (index - 1 in titles and _is_bare_label(blocks[index - 1], block)):
            continue
        title = block.text
        if index + 1 in candidates and _is_bare_label(block, blocks[index + 1]):
            title = f"{title.rstrip('.:')}: {blocks[index + 1].text}"
        seen[title] = seen.get(title, 0) + 1
        titles[index] = title if seen[title] == 1 else f"{title} ({seen[title]})"
    return titles


def _is_bare_label(block: Block, following: Block) -> bool:
    """ "Chapter 3" on a line of its own, with its title on the next."""
    is_label = CHAPTER_LABEL.fullmatch(block.text.rstrip(".:")) or block.text.isdigit()
    return bool(is_label) and not block.is_bookmark and not CHAPTER_LABEL.match(following.text)


def _chapter_level(headings: Sequence[Block], is_whole_book: bool) -> int:
    levels = sorted({heading.level for heading in headings})
    titles = {level: [heading.text for heading in headings if heading.level == level] for level in levels}
    for level in levels:
        if sum(bool(_CHAPTER.match(title)) for title in titles[level]) > 1:
            return level
    for level, below in pairwise(levels):
        here = titles[level]
        is_book_title = (
            len(here) == 1
            and len(headings) > 2
            and not (CHAPTER_LABEL.match(here[0]) or _NUMBERED.match(here[0]))
            and (is_whole_book or all(CHAPTER_LABEL.match(title) for title in titles[below]))
        )
        if not is_book_title and sum(bool(_DIVISION.match(title)) for title in here) <= len(here) / 2:
            return level
    return levels[-1]
