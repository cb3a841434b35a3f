"""Cuts a long document into segments, so that one book uses every core and little memory."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from evenhand.english.cutting import best_breaks
from evenhand.schema.documents import Document, Section, Slot

LONGEST_WHOLE = 120_000
"""Characters. A chapter is seldom longer."""
SHORTEST, LONGEST = 40_000, 90_000
LEAD_IN = 2_000

_FINGERPRINT_CHARACTERS = 64


@dataclass(frozen=True)
class Segment:
    """All that labelling may depend on. It has no name or place, so its labels serve wherever it recurs."""

    document: Document
    lead_in: int
    """So many characters repeat the end of the segment before. Their labels serve only to stitch the two."""

    def __len__(self) -> int:
        return len(self.document.text)


def cut(document: Document) -> Iterator[tuple[int, Segment]]:
    """Each segment, with the offset of its text in the document's.

    The passage that an item shares is its lead-in, and so lies before the start of its text.
    """
    if document.passage and len(document.text) <= LONGEST_WHOLE:
        lead_in = document.passage.text + "\n\n"
        own = _excerpt(document, -len(lead_in), 0, len(document.text))
        yield -len(lead_in), Segment(replace(own, text=lead_in + document.text), len(lead_in))
        return
    for start, end in pairwise(_cuts(document)):
        offset = _lead_in_start(document.text, start)
        yield offset, Segment(_excerpt(document, offset, start, end), start - offset)


def _cuts(document: Document) -> list[int]:
    """Chosen by the text around them, so that an edit seldom moves any but its own segment's."""
    text = document.text
    if len(text) <= LONGEST_WHOLE:
        return [0, len(text)]
    chapters = [
        later.start for earlier, later in pairwise(document.sections) if later.chapter != earlier.chapter
    ]
    cuts = [0]
    while len(text) - cuts[-1] > LONGEST:
        low, high = cuts[-1] + SHORTEST, min(cuts[-1] + LONGEST, len(text) - LEAD_IN)
        # A long chapter stays whole, as it would in a file of its own.
        openings = chapters[bisect_left(chapters, low) : bisect_right(chapters, cuts[-1] + LONGEST_WHOLE)]
        cuts.append(openings[0] if openings else _least_break(text, low, high))
    return [*cuts, len(text)]


def _least_break(text: str, low: int, high: int) -> int:
    def fingerprint(place: int) -> int:
        return zlib.crc32(text[place : place + _FINGERPRINT_CHARACTERS].encode())

    return min(best_breaks(text, low, high), key=fingerprint, default=high)


def _lead_in_start(text: str, start: int) -> int:
    earliest = max(start - LEAD_IN, 0)
    return min(best_breaks(text, earliest, start - LEAD_IN // 4), default=earliest) if start else 0


def _excerpt(document: Document, offset: int, start: int, end: int) -> Document:
    """The text from `offset` to `end`, with a section that begins at `start`."""

    def clipped(first: int, last: int) -> tuple[int, int]:
        return max(first, offset) - offset, min(last, end) - offset

    sections = document.sections
    first, last = (bisect_left(sections, place, key=lambda section: section.start) for place in (offset, end))
    places = sorted({offset, start, *(section.start for section in sections[first:last])})
    kinds = [section.kind if (section := document.section_at(place)) else "body" for place in places]
    return Document(
        id="",
        source="",
        text=document.text[offset:end],
        sections=tuple(
            Section(*clipped(*span), kind=kind)
            for span, kind in zip(pairwise([*places, end]), kinds, strict=True)
        ),
        is_record=document.is_record,
        slots=tuple(
            Slot(*clipped(slot.start, slot.end), slot.role)
            for slot in document.slots
            if slot.start < end and slot.end > offset
        ),
        ignores=tuple(
            replace(ignore, start=max(ignore.start, offset) - offset, end=min(ignore.end, end) - offset)
            for ignore in document.ignores
            if ignore.start < end and ignore.end > offset
        ),
        quotations=tuple(
            clipped(*span) for span in document.quotations if span[0] < end and span[1] > offset
        ),
    )
