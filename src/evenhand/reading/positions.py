"""Leading each word of the audited text back to its line and column in the source."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from evenhand.model.documents import Anchor, Ignore
from evenhand.reading.blocks import clean

_WORD = re.compile(r"[^\W_]+")
_SOURCE_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u00ad\u0300-\u036f])*")
_LOOKAHEAD = 60
_IGNORE = re.compile(r"<!--\s*evenhand-ignore(-start|-end)?(?![\w-])([^<>]*?)-->", re.IGNORECASE)


def blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


class Positions:
    """Matches a document's words, block by block, to those of its source.

    Parsers report a block's first line at best, so the rest is found by walking both texts in step.
    """

    def __init__(self, source: str, visible: str | None = None, literals: re.Pattern[str] | None = None):
        """`visible` is `source` with its markup blanked; `literals` finds code, which no rule checks."""
        self._source = source
        self._literals = [match.span() for match in literals.finditer(source)] if literals else []
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
        matches = list(_SOURCE_WORD.finditer(visible or source))
        self._words = [clean(match[0]) for match in matches]
        self._starts = [match.start() for match in matches]
        self._cursor = 0
        self._line = 0
        self._matched: list[tuple[int, int, int]] = []
        """For each word found: its offset in the source, and its start and end in the text."""
        self._block_ends: list[int] = []
        self.anchors: list[Anchor] = []

    def add(self, text: str, offset: int, line: int) -> None:
        """Place a block that starts at `offset` in the document and on `line` in the source."""
        line = min(line, len(self._line_starts))
        first = bisect_left(self._starts, self._line_starts[line - 1])
        if line > self._line:  # Text after a nested block reports the earlier line of its container.
            self._cursor, self._line = first, line
        matches = list(_WORD.finditer(text))
        words = [match[0] for match in matches]
        self._cursor = self._opening(words[:4], first)
        self.anchors.append(Anchor(offset, line, 1))
        for index, match in enumerate(matches):
            found = self._find(words[index : index + 2])
            if found is not None:
                self._cursor = found + 1
                self._matched.append((self._starts[found], offset + match.start(), offset + match.end()))
                self._anchor(offset + match.start(), self._starts[found])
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

    def _find(self, words: list[str]) -> int | None:
        if self._words[self._cursor : self._cursor + 1] == words[:1]:
            return self._cursor
        for place in range(self._cursor, self._cursor + _LOOKAHEAD):
            if self._words[place : place + len(words)] == words:
                return place
        nearby = self._words[self._cursor : self._cursor + 3]
        return self._cursor + nearby.index(words[0]) if words[0] in nearby else None

    def _anchor(self, offset: int, source_offset: int) -> None:
        line = bisect_right(self._line_starts, source_offset)
        column = source_offset - self._line_starts[line - 1] + 1
        last = self.anchors[-1]
        if last.offset == offset:
            self.anchors[-1] = Anchor(offset, line, column)
        elif (last.line, last.column + offset - last.offset) != (line, column):
            self.anchors.append(Anchor(offset, line, column))

    def ignores(self) -> Iterator[Ignore]:
        """The stretches that the author's comments, or code spans, exempt from checking."""
        self._matched.sort()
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
        following = bisect_left(self._matched, (comment.end(),))
        if beside or following == len(self._matched):
            return beside
        start = self._matched[following][1]
        return [Ignore(start, self._block_ends[bisect_right(self._block_ends, start)], rules)]

    def _ignore(self, start: int, end: int, rules: tuple[str, ...]) -> list[Ignore]:
        words = self._matched[bisect_left(self._matched, (start,)) : bisect_left(self._matched, (end,))]
        if not words:
            return []
        return [Ignore(min(word[1] for word in words), max(word[2] for word in words), rules)]
