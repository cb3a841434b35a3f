"""A file's words without the quoting and markup around them, and the way back to the file's own text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evenhand.schema.flags import Edit


class _Piece(NamedTuple):
    """From `start` to `end`, the view stands for something else in its parent: "&" for "&amp;"."""

    start: int
    end: int
    parent_start: int
    parent_end: int


@dataclass(frozen=True)
class View:
    """Views nest as encodings do: a word in HTML, in a quoted cell, in a CSV file."""

    text: str
    parent: "View | None" = None
    pieces: Sequence[_Piece] = ()
    escape: Callable[[str], str] = str

    def part(self, start: int, end: int) -> "View":
        return View(self.text[start:end], self, [_Piece(0, 0, 0, start)])

    def decoded(
        self,
        pattern: re.Pattern[str],
        meaning: Callable[[re.Match[str]], str],
        escape: Callable[[str], str] = str,
    ) -> "View":
        """With each match replaced by its meaning. `escape` writes new words as this view would."""
        pieces: list[_Piece] = []

        def replace(match: re.Match[str]) -> str:
            start = match.start() - (pieces[-1].parent_end - pieces[-1].end if pieces else 0)
            words = meaning(match)
            pieces.append(_Piece(start, start + len(words), *match.span()))
            return words

        return View(pattern.sub(replace, self.text), self, pieces, escape)

    def lowered(self, edit: Edit) -> list[Edit]:
        """The same change as edits of the outermost text. Markup inside the changed words stays."""
        if self.parent is None:
            return [edit]
        if len(spans := self._spans(edit)) > 1:
            edit = trimmed(edit, self.text)
            spans = self._spans(edit)
        words = [self.escape(edit.text), *[""] * (len(spans) - 1)]
        return [
            low
            for span, new in zip(spans, words, strict=True)
            for low in self.parent.lowered(Edit(*span, new))
        ]

    def _spans(self, edit: Edit) -> list[tuple[int, int]]:
        if edit.start == edit.end:
            at = self._origin(edit.start - 1)[1] if edit.start else self._origin(0)[0]
            return [(at, at)]
        spans: list[tuple[int, int]] = []
        for start, end in map(self._origin, range(edit.start, edit.end)):
            spans.append((spans.pop()[0] if spans and start <= spans[-1][1] else start, end))
        return spans

    def _origin(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self.pieces, offset, key=lambda piece: piece.start)
        piece = self.pieces[index - 1] if index else _Piece(0, 0, 0, 0)
        if offset < piece.end:
            return piece.parent_start, piece.parent_end
        start = piece.parent_end + offset - piece.end
        return start, start + 1


def trimmed(edit: Edit, text: str) -> Edit:
    """Without the letters that it keeps at either end, so that fire<b>man</b> becomes fire<b>fighter</b>."""
    old = text[edit.start : edit.end]
    head = _shared(old[:-1], edit.text[:-1])
    tail = _shared(old[head + 1 :][::-1], edit.text[head + 1 :][::-1])
    return Edit(edit.start + head, edit.end - tail, edit.text[head : len(edit.text) - tail])


def _shared(one: str, other: str) -> int:
    return next(
        (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
