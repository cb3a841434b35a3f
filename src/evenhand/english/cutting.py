"""Where to cut a text: at a paragraph, else at a sentence, else at a word. Good for cutting, not counting."""

import re
from collections.abc import Iterator
from itertools import pairwise

_PARAGRAPH = r"(?<=\S)[^\S\n]*\n[^\S\n]*\n\s*"
_SENTENCE = r"(?<!\b[A-Z])(?<!\b[MDS][rst])(?<!\bMrs)[.!?][\"'”’)]*\s+(?![a-z\s])"
_BREAKS = {
    "paragraph": re.compile(_PARAGRAPH),
    "sentence": re.compile(f"{_PARAGRAPH}|{_SENTENCE}"),
    "word": re.compile(r"(?<=\S)\s+"),
}


def breaks(text: str, kind: str, low: int = 0, high: int | None = None) -> list[int]:
    """Where a "paragraph", "sentence" or "word" begins, after `low` and before `high`."""
    high = len(text) if high is None else high
    return [match.end() for match in _BREAKS[kind].finditer(text, low, high) if match.end() < high]


def best_breaks(text: str, low: int = 0, high: int | None = None, needed: int = 1) -> list[int]:
    """Those of paragraphs if there are as many as needed, else of sentences, else of words."""
    for kind in _BREAKS:
        if len(found := breaks(text, kind, low, high)) >= needed:
            break
    return found


def paragraphs(text: str, longest: int) -> Iterator[tuple[int, int]]:
    """The start and end of each, in pieces if it has more than `longest` characters. They cover the text."""
    for start, end in pairwise([0, *breaks(text, "paragraph"), len(text)]):
        while end - start > longest:
            cut = max(best_breaks(text, start, start + longest), default=start + longest)
            yield start, cut
            start = cut
        yield start, end
