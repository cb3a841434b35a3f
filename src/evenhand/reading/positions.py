"""Leading each word of the audited text back to its line and column in the source."""

import re
import sys
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from evenhand.reading.blocks import clean
from evenhand.reading.source import Source
from evenhand.schema.documents import Anchor, Ignore

_WORD = re.compile(r"[^\W_]+")
_SOURCE_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u00ad\u0300-\u036f])*")
_LOOKAHEAD = 60
_NOT_FOUND = -1
_IGNORE = re.compile(r"<!--\s*evenhand-ignore(-start|-end)?(?![\w-])([^<>]*?)-->", re.IGNORECASE)


def blanked(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))


def needs_positions(source: Source, text: str, literals: re.Pattern[str] | None = None) -> bool:
    """Placing words takes longer than all the rest of reading, and an audit needs it only for `ignores`."""
    return source.wants_lines or bool(_IGNORE.search(text) or (literals and literals.search(text)))


class Positions:
    """Matches a document's words, block by block, to those of its source.

    Parsers report a block's first line at best, so the rest is found by walking both texts in step.
    """

    def __init__(self, source: str, visible: str | None = None, literals: re.Pattern[str] | None = None):
        """`visible` is `source` with its markup blanked; `literals` finds code, which no rule checks."""
        self._source = source
        self._literals = [match.span() for match in literals.finditer(source)] if literals else []
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
        self._words: list[str] = []
        self._starts = array("I")
        for match in _SOURCE_WORD.finditer(visible or source):
            word = match[0]
            self._words.append(sys.intern(word if word.isascii() else clean(word)))
            self._starts.append(match.start())
        self._cursor = 0
        self._line = 0
        self._text_starts = array("i", [_NOT_FOUND]) * len(self._words)
        """Where each word of the source is in the document."""
        self._block_ends: list[int] = []
        self.anchors: list[Anchor] = []

    def add(self, text: str, offset: int, line: int) -> None:
        """Place a block that starts at `offset` in the document and on `line` in the source."""
        line = min(line, len(self._line_starts))
        first = bisect_left(self._starts, self._line_starts[line - 1])
        if line > self._line:  # Text after a nested block reports the earlier line of its container.
            self._cursor, self._line = first, line
        self._cursor = self._opening([match[0] for match in islice(_WORD.finditer(text), 4)], first)
        self.anchors.append(Anchor(offset, line, 1))
        shift = line_end = 0
        for match, following in pairwise(chain(_WORD.finditer(text), [None])):
            assert match is not None
            found = self._find(match[0], following and following[0])
            if found is None:
                continue
            self._cursor = found + 1
            start, source_start = offset + match.start(), self._starts[found]
            self._text_starts[found] = start
            if source_start - start != shift or source_start >= line_end:
                shift, line_end = source_start - start, self._anchor(start, source_start)
        self._block_ends.append(offset + len(text))

    def _opening(self, words: list[str], first_on_line: int) -> int:
        """Alt text follows its paragraph in the document, so it may lie behind the cursor."""
        ahead = range(self._cursor, self._cursor + 20 * _LOOKAHEAD)
        behind = range(max(first_on_line, self._cursor - 20 * _LOOKAHEAD), self._cursor)
        for places in (ahead, behind):
            for place in places:
                if self._words[place : place + len(words)] == words:
                    return place
        return self._cursor

    def _find(self, word: str, following: str | None) -> int | None:
        if self._cursor < len(self._words) and self._words[self._cursor] == word:
            return self._cursor
        words = [word, following] if following else [word]
        for place in range(self._cursor, self._cursor + _LOOKAHEAD):
            if self._words[place : place + len(words)] == words:
                return place
        nearby = self._words[self._cursor : self._cursor + 3]
        return self._cursor + nearby.index(word) if word in nearby else None

    def _anchor(self, offset: int, source_offset: int) -> int:
        """Note where a word is, and give the end of its line in the source."""
        line = bisect_right(self._line_starts, source_offset)
        column = source_offset - self._line_starts[line - 1] + 1
        last = self.anchors[-1]
        if last.offset == offset:
            self.anchors[-1] = Anchor(offset, line, column)
        elif (last.line, last.column + offset - last.offset) != (line, column):
            self.anchors.append(Anchor(offset, line, column))
        return self._line_starts[line] if line < len(self._line_starts) else len(self._source)

    def ignores(self) -> Iterator[Ignore]:
        """The stretches that the author's comments, or code spans, exempt from checking."""
        for start, end in self._literals:
            yield from self._ignore(start, end, ())
        literal_starts = [start for start, _ in self._literals]
        opened: list[tuple[int, tuple[str, ...]]] = []
        for comment in _IGNORE.finditer(self._source):
            literal = bisect_right(literal_starts, comment.start())
            if literal and comment.start() < self._literals[literal - 1][1]:
                continue
            rules = tuple(re.findall(r"\w[\w-]*", comment[2].lower()))
            form = (comment[1] or "").lower()
            if form == "-start":
                opened.append((comment.end(), rules))
            elif form == "-end" and opened:
                start, rules = opened.pop()
                yield from self._ignore(start, comment.start(), rules)
            elif not form:
                yield from self._ignore_line_or_next_block(comment, rules)
        for start, rules in opened:
            yield from self._ignore(start, len(self._source), rules)

    def _ignore_line_or_next_block(self, comment: re.Match[str], rules: tuple[str, ...]) -> list[Ignore]:
        line_start = self._source.rfind("\n", 0, comment.start()) + 1
        line_end = self._source.find("\n", comment.end())
        beside = self._ignore(line_start, line_end if line_end >= 0 else len(self._source), rules)
        following = next(self._found_between(comment.end(), len(self._source)), None)
        if beside or following is None:
            return beside
        start, _ = following
        return [Ignore(start, self._block_ends[bisect_right(self._block_ends, start)], rules)]

    def _ignore(self, start: int, end: int, rules: tuple[str, ...]) -> list[Ignore]:
        spans = list(self._found_between(start, end))
        return [Ignore(min(spans)[0], max(spans)[1], rules)] if spans else []

    def _found_between(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The start and end in the document of each word in a stretch of the source."""
        for index in range(bisect_left(self._starts, start), bisect_left(self._starts, end)):
            if (found := self._text_starts[index]) != _NOT_FOUND:
                yield found, found + len(self._words[index])
