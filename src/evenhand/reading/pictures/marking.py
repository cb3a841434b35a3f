"""A reader marks a picture with a block that has no text, which is then tied to the text beside it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from evenhand.reading.blocks import CAPTION, NEVER_READ, Block, clean
from evenhand.schema.pictures import Box, FoundPicture


def marker(link: str, caption: str = "", page: str | None = None, crop: Box | None = None) -> Block:
    return Block("", page=page, pictures=(FoundPicture(link, clean(caption) or None, crop=crop),))


def tie_to_text(blocks: Iterable[Block]) -> list[Block]:
    """The blocks that have text, with the pictures that marked places among them. Their text is clean."""
    kept: list[Block] = []
    marks: list[tuple[int, Block]] = []
    for block in blocks:
        if block.text:
            kept.append(block)
        elif block.pictures and block.kind not in NEVER_READ:
            marks.append((len(kept), block))
    for index, mark in marks:
        if (host := _host(kept, index, mark.page)) is not None:
            caption = _caption(kept, index)
            found = (replace(it, page=mark.page, caption=caption or it.caption) for it in mark.pictures)
            host.pictures = (*host.pictures, *found)
    return kept


def _host(blocks: Sequence[Block], index: int, page: str | None) -> Block | None:
    """The text that follows, unless that begins another page or section."""
    earlier, later = range(index - 1, -1, -1), range(index, len(blocks))
    before, after = (
        next((blocks[at] for at in side if not blocks[at].is_bookmark), None) for side in (earlier, later)
    )
    if before is None or after is None or blocks[index - 1].is_bookmark:
        return after or before
    if (before.page == page) != (after.page == page):
        return before if before.page == page else after
    return before if blocks[index].level else after


def _caption(blocks: Sequence[Block], index: int) -> str | None:
    following = (blocks[at] for at in range(index, len(blocks)))
    below = next((block for block in islice(following, 2) if block.kind != "alt-text"), None)
    is_caption = below and (below.kind == "caption" or CAPTION.match(below.text))
    return below.text if below and is_caption and not below.text.lower().startswith("table") else None
