"""Finds words of the audited text again in the raw text of its source file.

The two differ in spacing, hyphenation, running heads and the order of boxes and notes, so words are
matched by the letters around them. They are better reported as not found than taken for the wrong ones.
"""

import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property

Span = tuple[int, int]

# Letters before and after the words. Wide ones tell repeated sentences apart; one-sided and narrow
# ones get past a page break or the edge of a column.
_CONTEXTS = ((150, 150), (40, 40), (60, 0), (0, 60), (12, 12), (24, 0), (0, 24), (12, 0), (0, 12))
_SHORTEST_MATCH = 12


class Lettered:
    """A text with its letters and digits, which are all that its copies can be trusted to share."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.letters = letters_of(text)

    @cached_property
    def offsets(self) -> Sequence[int]:
        """Where in the text each letter came from."""
        return array("q", (at for at, character in enumerate(self.text) for _ in _folded(character)))

    def within(self, start: int, end: int) -> Span:
        """The letters of a stretch of the text."""
        return bisect_left(self.offsets, start), bisect_left(self.offsets, end)

    def stretch(self, first: int, last: int) -> Span:
        """The stretch of the text that holds some letters."""
        return self.offsets[first], self.offsets[last - 1] + 1

    def occurrences(self, needle: str) -> list[int]:
        found = [self.letters.find(needle)]
        while found[-1] >= 0:
            found.append(self.letters.find(needle, found[-1] + 1))
        return found[:-1]

    def find_in(self, other: "Lettered", first: int, last: int) -> int | None:
        """Where these letters of ours begin among the other's, if that is certain."""
        for before, after in _CONTEXTS if first < last else ():
            start = max(first - before, 0)
            needle = self.letters[start : last + after]
            if len(needle) < min(_SHORTEST_MATCH, len(self.letters)):
                continue
            here, there = self.occurrences(needle), other.occurrences(needle)
            if len(here) == len(there):
                return there[here.index(start)] + first - start
        return None


def letters_of(text: str) -> str:
    return "".join(map(_folded, text))


@cache
def _folded(character: str) -> str:
    """The ligature "ﬁ" is "fi", and "É" is "e"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", character).casefold()))
