"""Rejoining what line ends have split: words, sentences and paragraphs."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise

from evenhand.reading.blocks import LEADER, SENTENCE_END, Block, clean, pieces_of

LIST_MARKER = re.compile(r"([•◦▪■●○‣·*–-]|\(?([0-9]{1,3}|[A-Ha-h]|[ivx]{2,4})[.)])\s")
SPEAKER = re.compile(r"[A-Z][\w.'’-]*( [\w.'’-]+){0,2}( ?\([^()]{1,40}\))? ?:(\s|$)")
"""What opens a line of a script: "Tom:", "Old man (smiling):"."""
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)-$")
_BREAK = re.compile(r"\b([^\W\d_]++)- *\n *([^\W\d_]+)")
_CLOSED_ENDING = re.compile(
    r"(wo)?m[ae]n|mothers?|fathers?|daughters?|sons?|wife|wives|friends?|self|ships?|hoods?|less|able|wards?"
)
_MID_SENTENCE = re.compile(
    r"(,|[a-z]-|\b(the|an|of|and|or|to|in|by|with|for|from|that|his|their|Mrs?\.|Ms\.|Dr\.)| a)$"
)
_LINE_OR_GAP = re.compile(r"\s*\n|.+\n?")
_WIDEST_WRAP = 135


class Vocabulary:
    """A text's own spellings, which tell "police-/man" from "well-/known"."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _counts(self) -> Counter[str]:
        """Counted on first use, since most texts end no line with a hyphen."""
        pieces = pieces_of(_BREAK.sub(" ", self._text))
        return Counter(chain.from_iterable(_WORD.findall(piece.lower()) for piece in pieces))

    @cached_property
    def _breaks_words(self) -> bool:
        """False where lines end only at hyphens that were there already, as in most word processors."""
        breaks = _BREAK.findall(self._text)
        solid = sum(bool(self.count(head + tail)) for head, tail in breaks)
        return solid >= sum(bool(self.count(f"{head}-{tail}")) for head, tail in breaks)

    def count(self, word: str) -> int:
        return self._counts[word.lower()]

    def join(self, before: str, after: str) -> str:
        """Join two lines of one paragraph."""
        if before.endswith("\u00ad"):
            return before[:-1] + after
        if re.search(r"\S[-—–/]$", before[-2:]) is None:
            return f"{before} {after}"
        head, tail = _BROKEN_WORD.search(before[-40:]), _WORD.match(after)
        if head and tail and tail[0] in ("and", "or") and not self.count(head[1] + tail[0]):
            return f"{before} {after}"  # "pre- and post-war"
        if head and tail and self._is_one_word(head[1], tail[0]):
            return before[:-1] + after
        return before + after

    def _is_one_word(self, head: str, tail: str) -> bool:
        solid, hyphenated = self.count(head + tail), self.count(f"{head}-{tail}")
        if solid or hyphenated:
            return solid >= hyphenated
        if not self._breaks_words or (tail[0].isupper() and not head.isupper()):
            return False
        if _CLOSED_ENDING.fullmatch(tail):
            return True
        is_compound = min(len(head), len(tail)) > 3 and self.count(head) and self.count(tail)
        first, hyphen, _ = tail.partition("-")
        is_phrase = first in ("law", "laws") or (
            hyphen and (first in ("in", "of", "to") or self.count(first))
        )
        return not (is_compound or is_phrase or head.lower() in ("self", "half"))


def runs_on(before: str, after: str) -> bool:
    """Whether the words alone show that a sentence carries on from one line to the next."""
    if not before or not after or LIST_MARKER.match(after) or LEADER.search(before[-60:]):
        return False
    if SPEAKER.match(after) and SPEAKER.match(before):
        return False
    return bool(_MID_SENTENCE.search(before[-8:])) or (
        after[0].islower() and not SENTENCE_END.search(before[-5:])
    )


def opens_line(first: str, before: str, after: str) -> bool:
    """Whether `after` starts a turn or a list item, below the lines from `first` to `before`."""
    return any(
        opening.match(after) and (opening.match(first) or SENTENCE_END.search(before[-5:]))
        for opening in (SPEAKER, LIST_MARKER)
    )


def paragraphs(text: str, first_line: int = 1) -> Iterator[Block]:
    """Split plain text, whether it is wrapped at a margin or has a paragraph to a line."""
    numbers, lines = array("I"), []
    number = first_line
    for found in _LINE_OR_GAP.finditer(text):
        numbers.append(number)
        lines.append(_with_visible_hyphen(found[0].rstrip()))
        number += found[0].count("\n")
    margin = _margin(lines)
    vocabulary = Vocabulary(text)
    pieces: list[str] = []
    start = 0
    for index, (line, following) in enumerate(pairwise(chain(lines, [""]))):
        if not line:
            continue
        if pieces:
            pieces[-1:] = vocabulary.join(pieces[-1], line).rsplit(" ", 1)
        else:
            pieces, start = [line], index
        goes_on = runs_on(line, following) or _is_full(line, following, margin)
        if not goes_on or opens_line(lines[start], line, following):
            yield Block(" ".join(pieces), line=numbers[start])
            pieces = []


def _with_visible_hyphen(line: str) -> str:
    return clean(f"{line[:-1]}-" if line.endswith("\u00ad") else line)


def _is_full(line: str, following: str, margin: int | None) -> bool:
    if margin is None or not following or (LIST_MARKER.match(following) and SENTENCE_END.search(line)):
        return False
    return len(line) + 1 + len(following.partition(" ")[0]) > 0.85 * margin


def _margin(lines: Sequence[str]) -> int | None:
    """The column at which the text was wrapped, if it was."""
    broken = sorted(len(line) for line, following in pairwise(lines) if runs_on(line, following))
    if not broken or len(broken) < sum(map(all, pairwise(lines))) / 5:
        return None
    margin = broken[len(broken) * 3 // 4]
    return margin if margin <= _WIDEST_WRAP else None
