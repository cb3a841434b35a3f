"""Cuts a stretch of text into paragraphs, and those into the pieces that people and flags are marked on."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from evenhand.app.book import Book, Row, Stretch, item_name
from evenhand.report import page_name


class Piece(NamedTuple):
    text: str
    is_flagged: bool


class Run(NamedTuple):
    """A mention, or the text between two."""

    mention: Row | None
    pieces: list[Piece]
    flags: list[Row]
    """Those that end with it."""
    turns: list[Row]
    """Those that begin with it."""


@dataclass(frozen=True)
class Paragraph:
    document: str
    start: int
    runs: list[Run]
    is_heading: bool
    kind: str
    margin: str | None
    """The page, or an item's column, where that changes."""
    item: str | None
    """The name of the item that starts here."""


def paragraphs(book: Book, stretch: Stretch, *marks: list[Row]) -> Iterator[Paragraph]:
    """`marks` are the mentions, flags and turns of its document, in order."""
    document, text = stretch.document, book.texts[stretch.document]
    is_item, margin = document in book.items, None
    for number, (start, end) in enumerate(book.paragraphs(stretch)):
        section = book.section_at(document, start)
        earlier = margin
        margin = (section["heading"] or "").replace("_", " ") if is_item else page_name(section["page"])
        yield Paragraph(
            document,
            start,
            list(_runs(text, start, end, *(_within(rows, start, end) for rows in marks))),
            not is_item and text[start:end].strip() in (section["heading"], section["chapter"]),
            section["kind"],
            margin if margin != earlier else None,
            item_name(document, section["page"]) if is_item and not number else None,
        )


def _within(rows: list[Row], start: int, end: int) -> list[Row]:
    first, last = (bisect_left(rows, at, key=lambda row: row["start"]) for at in (start, end))
    return rows[first:last]


def _runs(
    text: str, start: int, end: int, mentions: list[Row], flags: list[Row], turns: list[Row]
) -> Iterator[Run]:
    sides = (min(row[side], end) for row in (*mentions, *flags) for side in ("start", "end"))
    cuts = sorted({start, end, *sides, *(turn["start"] for turn in turns)})
    # Where one mention lies inside another, the inner one has its words.
    owners = {
        at: row
        for row in mentions
        for at in cuts[bisect_left(cuts, row["start"]) : bisect_left(cuts, row["end"])]
    }
    spans = groupby(
        pairwise(cuts), key=lambda span: owners[span[0]]["start"] if span[0] in owners else -span[1]
    )
    for _, group in spans:
        pieces = list(group)
        first, last = pieces[0][0], pieces[-1][1]
        yield Run(
            owners.get(first),
            [Piece(text[a:b], any(flag["start"] <= a < flag["end"] for flag in flags)) for a, b in pieces],
            [flag for flag in flags if first < min(flag["end"], end) <= last],
            _within(turns, first, last),
        )
