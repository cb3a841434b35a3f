"""Finds a flag of the audited text again in the raw text of its source file.

The two differ in spacing, hyphenation, running heads and the order of boxes and notes, so a flag is
matched by the letters around it. A flag is better reported as not placed than put on the wrong words.
"""

import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

AUTHOR = "Evenhand"

# Letters before and after a flag. Wide ones tell repeated sentences apart; one-sided and narrow
# ones get past a page break or the edge of a column.
_CONTEXTS = ((150, 150), (40, 40), (60, 0), (0, 60), (12, 12), (24, 0), (0, 24), (12, 0), (0, 12))
_SHORTEST_MATCH = 12


@dataclass(frozen=True)
class Comment:
    """What to say about the audited text from `start` to `end`."""

    start: int
    end: int
    text: str


Span = tuple[int, int]


def anchor(comments: Sequence[Comment], audited: str, source: str) -> list[Span | None]:
    """The span of `source` that each comment is about, where that is certain."""
    ours, our_offsets = _letters(audited)
    theirs, their_offsets = _letters(source)
    spans: list[Span | None] = []
    for comment in comments:
        first, last = bisect_left(our_offsets, comment.start), bisect_left(our_offsets, comment.end)
        found = _match(ours, first, last, theirs) if first < last else None
        if found is None:
            spans.append(None)
        else:
            spans.append((their_offsets[found], their_offsets[found + last - first - 1] + 1))
    return spans


def _match(ours: str, first: int, last: int, theirs: str) -> int | None:
    for before, after in _CONTEXTS:
        start = max(first - before, 0)
        needle = ours[start : last + after]
        if len(needle) < min(_SHORTEST_MATCH, len(ours)):
            continue
        here, there = _occurrences(needle, ours), _occurrences(needle, theirs)
        if len(here) == len(there):
            return there[here.index(start)] + first - start
    return None


def _occurrences(needle: str, text: str) -> list[int]:
    found = [text.find(needle)]
    while found[-1] >= 0:
        found.append(text.find(needle, found[-1] + 1))
    return found[:-1]


def _letters(text: str) -> tuple[str, Sequence[int]]:
    """The letters and digits of a text, and the offset that each came from."""
    folded = list(map(_folded, text))
    return "".join(folded), array("q", (offset for offset, letters in enumerate(folded) for _ in letters))


@cache
def _folded(character: str) -> str:
    """The ligature "ﬁ" is "fi", and "É" is "e"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", character).casefold()))
