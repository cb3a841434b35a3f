"""The pieces of line on a PDF page, with where each stands and how it is set."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2.raw as pdfium

from evenhand.reading.blocks import Holder, is_note_mark

# PDFium writes \x02 for a hyphen that ends a line, and no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?")
_TRAILING_MARK = re.compile(r"(\d{1,3}([,–]\d{1,3})*|[*†‡]+)$")
_BOLD = re.compile(rb"bold|black|heavy|demi|CMBX|SFBX", re.IGNORECASE)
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


def lines_of(text_page: Any) -> list[Line]:
    characters = _Characters(text_page.raw)
    runs: list[list[Line]] = []
    for start, word in characters.words():
        if not runs or not follows(runs[-1][-1], word):
            word.is_bold = characters.is_bold(start)
            runs.append([word])
            continue
        last = runs[-1][-1]
        if (
            word.size < 0.85 * last.size
            and word.baseline < last.baseline
            and is_note_mark(last.text, word.text)
        ):
            last.right = word.right
        else:
            word.is_bold = last.is_bold and characters.is_bold(start)
            runs[-1].append(word)
    return [merged(run, " ") for run in runs]


def merged(pieces: list[Line], separator: str) -> Line:
    weights: Counter[float] = Counter()
    for piece in pieces:
        weights[piece.size] += len(piece.text)
    size = max(weights, key=weights.__getitem__)
    return Line(
        separator.join(piece.text for piece in pieces),
        pieces[0].left,
        max(piece.right for piece in pieces),
        next(piece.baseline for piece in pieces if piece.size == size),
        size,
        pieces[0].angle,
        all(piece.is_bold for piece in pieces),
    )


def follows(last: Line, word: Line) -> bool:
    em = min(last.size, word.size)
    is_drop_capital = last.size > 1.8 * word.size and len(last.text) <= 2
    return (
        word.angle == last.angle
        and word.is_level_with(last)
        and -em < word.left - last.right < _WIDEST_SPACE * em
        and not is_drop_capital
    )


class _Characters:
    """Asks PDFium about the ends of each word only, since a call a character would triple the time."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(200)

    def words(self) -> Iterator[tuple[int, Line]]:
        codes = (
            pdfium.FPDFText_GetUnicode(self._handle, i)
            for i in range(pdfium.FPDFText_CountChars(self._handle))
        )
        text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
        for match in _WORD.finditer(text):
            yield from self._measure(match[0].replace("\x02", "-"), match.start())

    def is_bold(self, index: int) -> bool:
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return bool(_BOLD.search(self._font.value))

    def _measure(self, text: str, start: int, may_split: bool = True) -> Iterator[tuple[int, Line]]:
        size, angle = self._setting(start)
        left, baseline = self._origin(start, angle)
        last = start + len(text) - 1
        pdfium.FPDFText_GetLooseCharBox(self._handle, last, self._box)
        box = self._box
        right = max(turned(box.left, box.top, angle)[0], turned(box.right, box.bottom, angle)[0])
        is_in_one_place = (
            box.bottom - size < -baseline < box.top + size and 0 < right - left < 1.3 * size * len(text)
        )
        is_suspect = len(text) > 1 and (self._setting(last)[0] != size or not (angle or is_in_one_place))
        if may_split and is_suspect and (cut := self._cut(text, start, angle)):
            yield from self._measure(text[:cut], start, may_split=False)
            yield from self._measure(text[cut:], start + cut, may_split=False)
            return
        yield start, Line(text, left, max(left, right), baseline, size, angle)

    def _cut(self, text: str, start: int, angle: int) -> int:
        """Where a run of characters with no space in it is really two things, or else 0."""
        size = self._setting(start)[0]
        last_size = self._setting(start + len(text) - 1)[0]
        mark = _TRAILING_MARK.search(text[-12:])
        if mark and last_size < 0.85 * size and is_note_mark(text.removesuffix(mark[0]), mark[0]):
            return len(text) - len(mark[0])
        if size < 0.85 * last_size and (number := re.match(r"\d+(?=[A-Z“])", text)):
            return number.end()  # The number that opens a footnote.
        x, y = self._origin(start, angle)
        for index in range(1, len(text)):
            next_x, next_y = self._origin(start + index, angle)
            next_size = self._setting(start + index)[0]
            if abs(next_y - y) > 0.8 * size or abs(next_x - x) > 2 * size or size > 1.8 * next_size:
                return index
            x, y, size = next_x, next_y, next_size
        return 0

    def _setting(self, index: int) -> tuple[float, int]:
        """A character's size as printed, and the direction of its line in degrees."""
        pdfium.FPDFText_GetMatrix(self._handle, index, self._matrix)
        matrix = self._matrix
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        size = abs(pdfium.FPDFText_GetFontSize(self._handle, index)) * height
        degrees = math.degrees(math.atan2(matrix.b, matrix.a))
        return max(round(size * 2) / 2, 1), round(degrees / 15) * 15 % 360

    def _origin(self, index: int, angle: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return turned(self._x.value, self._y.value, angle)
