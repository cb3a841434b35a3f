"""Finds the words of an edit in the cells of the file that they were read from."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from evenhand.english.anchoring import Lettered, Span
from evenhand.revising.cells import PICTURE, Cell, Refusal
from evenhand.schema.flags import Edit

NOT_FOUND = "Its words could not be found in the file for certain. Make the change by hand."

_OPENS = re.compile(r"""(?:\A|[\n|;:~#=]|[\[,] ?["']|\b(?:[A-Ha-h]|\d+)[.)])[\W_]*\Z""")
_CLOSES = re.compile(r"""[\W_]*?(?:\Z|[\n|;~#}]|["'][,\]]|\s\(?[B-Hb-h][.)]\s)""")
_FURTHEST_EDGE = 200
_TYPOGRAPHY = str.maketrans("‘’“”‐‑", "''\"\"--")


class Stretch(Lettered):
    """Some cells as one text: an item, or all of a book."""

    def __init__(self, file: str, cells: Sequence[Cell]) -> None:
        super().__init__("\n".join(cell.text for cell in cells))
        self.file, self.cells = file, cells

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(cell.text) + 1 for cell in self.cells), initial=0))

    def in_cell(self, edit: Edit) -> tuple[Cell, Edit]:
        index = bisect_right(self._starts, edit.start) - 1
        cell, start = self.cells[index], self._starts[index]
        if edit.end - start > len(cell.text):
            raise Refusal("Its words run from one paragraph or cell into the next. Make the change by hand.")
        return cell, Edit(edit.start - start, edit.end - start, edit.text)


def copies(paragraph: str, text: Lettered) -> list[int]:
    """Where these letters stand by themselves: as a line, a cell or one option of a list."""

    def stands_alone(first: int) -> bool:
        start, end = text.stretch(first, first + len(paragraph))
        before, after = (
            text.text[max(start - _FURTHEST_EDGE, 0) : start],
            text.text[end : end + _FURTHEST_EDGE],
        )
        return bool(_OPENS.search(before) and _CLOSES.match(after))

    return list(filter(stands_alone, text.occurrences(paragraph))) if paragraph else []


def in_book(edit: Edit, ours: Lettered, theirs: Stretch) -> Iterator[tuple[Cell, Edit]]:
    """The one place that is this one, of all that have the same words."""
    (first, last), (opening, closing) = _letters(edit, ours)
    here, there = (copies(ours.letters[opening:closing], text) for text in (ours, theirs))
    if len(here) == len(there) and opening in here:
        found: int | None = there[here.index(opening)] + first - opening
    else:
        found = ours.find_in(theirs, first, last)
    if found is not None:
        yield theirs.in_cell(_moved(edit, ours, (first, last), theirs, found))


def in_item(edit: Edit, ours: Lettered, theirs: Stretch) -> Iterator[tuple[Cell, Edit]]:
    """Every copy of the paragraph, since a key may repeat its option and a stem be given once an option."""
    (first, last), (opening, closing) = _letters(edit, ours)
    for found in copies(ours.letters[opening:closing], theirs):
        yield theirs.in_cell(_moved(edit, ours, (first, last), theirs, found + first - opening))


def has_picture_near(ours: Lettered, start: int, end: int, theirs: Stretch) -> bool:
    """In a stretch of a book, or between it and the words on either side."""
    first, last = ours.within(start, end)
    opening, closing = (ours.find_in(theirs, at, at + 1) for at in (first, last - 1))
    if opening is None or closing is None:
        return PICTURE in theirs.text
    before = theirs.offsets[opening - 1] if opening else 0
    after = theirs.offsets[closing + 1] if closing + 1 < len(theirs.letters) else None
    return PICTURE in theirs.text[before:after]


def _letters(edit: Edit, ours: Lettered) -> tuple[Span, Span]:
    """Those of the edit, or the nearest one where it has none, and those of its paragraph."""
    start, end = (
        ours.text.rfind("\n", 0, edit.start) + 1,
        ours.text.find("\n", edit.end) % (len(ours.text) + 1),
    )
    (first, last), (opening, closing) = ours.within(edit.start, edit.end), ours.within(start, end)
    if opening == closing:
        raise Refusal(NOT_FOUND)
    if first == last:
        first = max(first - 1, opening)
    return (first, max(last, first + 1)), (opening, closing)


def _moved(edit: Edit, ours: Lettered, letters: Span, theirs: Lettered, found: int) -> Edit:
    """From the letters, which match, it walks to each end of the edit over spaces and punctuation."""
    own_start, own_end = ours.stretch(*letters)
    their_start, their_end = theirs.stretch(found, found + letters[1] - letters[0])

    def place(offset: int) -> int:
        if offset >= own_end:
            return their_end + _walk(
                ours.text[own_end:offset], theirs.text[their_end : their_end + _FURTHEST_EDGE]
            )
        before = theirs.text[max(their_start - _FURTHEST_EDGE, 0) : their_start]
        return their_start - _walk(ours.text[offset:own_start][::-1], before[::-1])

    return Edit(place(edit.start), place(edit.end), edit.text)


def _walk(marks: str, text: str) -> int:
    """The length of the start of `text` that shows these marks."""
    pattern = "".join(r"\s+" if it.isspace() else re.escape(it) for it in re.findall(r"\s+|.", marks))
    if (found := re.match(pattern.translate(_TYPOGRAPHY), text.translate(_TYPOGRAPHY))) is None:
        raise Refusal(NOT_FOUND)
    return found.end()
