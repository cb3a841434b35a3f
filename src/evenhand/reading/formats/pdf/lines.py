"""The pieces of line on a PDF page, with where each stands and how it is set."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from evenhand.reading.blocks import Holder, is_note_mark

_WIDEST_SPACE = 1.3
"""In ems. A wider gap may be the gutter between two columns."""


@dataclass(slots=True, eq=False)
class Line:
    """Coordinates are in points, as the text is read: x grows rightwards, and the baseline downwards."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    angle: int = 0
    is_bold: bool = False
    is_garbled: bool = False
    """Its font does not say which letter is which."""
    is_after_space: bool = True
    column_left: float = 0
    column_right: float = 0
    box: "Box | None" = field(default=None, repr=False)

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.baseline - other.baseline) < 0.55 * max(self.size, other.size)

    def is_same_type(self, other: "Line", tolerance: float = 0.07) -> bool:
        return abs(self.size - other.size) <= tolerance * max(self.size, other.size)


@dataclass(eq=False)
class Box:
    """Lines that stand one below another and are read without a break: a paragraph, a note, a cell."""

    lines: list[Line]
    row: Holder | None = None
    cell: int = 0

    @property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @property
    def top(self) -> float:
        return self.lines[0].baseline - self.lines[0].size

    @property
    def bottom(self) -> float:
        return self.lines[-1].baseline


def turned(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point of the page, in the frame of text that runs at `angle` degrees."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine


def merged(pieces: Sequence[Line]) -> Line:
    """Pieces that touch, as a large initial and its word do, get no space between them."""
    weights: Counter[float] = Counter()
    for piece in pieces:
        weights[piece.size] += len(piece.text)
    size = max(weights, key=weights.__getitem__)
    spaces = ["", *("" if _touch(a, b, size) else " " for a, b in pairwise(pieces))]
    return Line(
        "".join(space + piece.text for space, piece in zip(spaces, pieces, strict=True)),
        pieces[0].left,
        max(piece.right for piece in pieces),
        next(piece.baseline for piece in pieces if piece.size == size),
        size,
        pieces[0].angle,
        all(piece.is_bold for piece in pieces),
        any(piece.is_garbled for piece in pieces),
        pieces[0].is_after_space,
    )


def _touch(before: Line, after: Line, size: float) -> bool:
    overhang = 0.2 if before.text.endswith(("f", "ﬀ")) else 0.08
    return not after.is_after_space and -overhang * size <= after.left - before.right <= 0.08 * size


def runs_of(words: Iterable[Line]) -> list[list[Line]]:
    """Words that follow one another both in the file and on the page, less the marks that point to notes."""
    runs: list[list[Line]] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        if last is None or not _follows(last, word):
            runs.append([word])
        elif (
            word.size < 0.85 * last.size
            and word.baseline < last.baseline
            and is_note_mark(last.text, word.text)
        ):
            last.right = word.right
        else:
            runs[-1].append(word)
    return runs


def _follows(last: Line, word: Line) -> bool:
    em = min(last.size, word.size)
    is_drop_capital = last.size > 1.8 * word.size and len(last.text) <= 2
    return (
        word.angle == last.angle
        and word.is_level_with(last)
        and -em < word.left - last.right < _WIDEST_SPACE * em
        and not is_drop_capital
    )
