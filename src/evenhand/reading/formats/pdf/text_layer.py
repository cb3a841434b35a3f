"""The words of a page's text layer, as pieces of line."""

import ctypes
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import Any

import pypdfium2.raw as pdfium

from evenhand.reading.blocks import is_note_mark
from evenhand.reading.formats.pdf.lines import Line, merged, runs_of, turned
from evenhand.reading.language import english_share

# PDFium writes \x02 for a hyphen that ends a line, and no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?")
_TRAILING_MARK = re.compile(r"(\d{1,3}([,–]\d{1,3})*|[*†‡]+)$")
_BOLD = re.compile(rb"bold|black|heavy|demi|CMBX|SFBX", re.IGNORECASE)
_ORNAMENTS = re.compile(rb"ding", re.IGNORECASE)
_ODD_OPENING = re.compile(r"[^\W\dA-Zai] [A-Z]")
_RUN_TOGETHER = re.compile(r"[A-Za-z]{19}")
_GLYPH_NUMBER = re.compile(r"[\u0800-\u089f]")
"""A glyph's number taken for a letter lands in scripts, such as Samaritan, that no school book quotes."""
_NO_SPACE = ("\n", "ff ", "fi ", "fl ", *(f"{ligature} " for ligature in "ﬀﬁﬂﬃﬄ"))
"""After these only a gap parts two words. Typesetters store a space under a ligature, as in "fi nd"."""
_MOST_RUNS_COMPARED = 40


def lines_of(text_page: Any) -> list[Line]:
    words = list(_Characters(text_page.raw).words())
    # Where a font gives no letters PDFium guesses, and for many old fonts it guesses rightly.
    guessed = [word for word in words if word.is_garbled]
    if english_share(re.findall(r"[^\W\d_]+", " ".join(word.text for word in guessed))) > 0.15:
        for word in guessed:
            word.is_garbled = False
    return [merged(run) for run in _interleaved(runs_of(_with_fractions(words)))]


def _with_fractions(words: Sequence[Line]) -> Iterator[Line]:
    """A number above a number, with the sentence running between their heights, is one word: "1/2"."""
    index = 0
    while index < len(words):
        word, below = words[index], words[min(index + 1, len(words) - 1)]
        index += 1
        drop = (below.baseline - word.baseline) / word.size
        if (
            word.text.isdigit()
            and below.text.isdigit()
            and 0.7 < drop < 1.8
            and abs(word.centre - below.centre) < 2
        ):
            beside = (
                other
                for other in words[max(index - 400, 0) : index + 400]
                if word.baseline + 1 < other.baseline < below.baseline - 1
                and min(abs(other.right - word.left), abs(other.left - word.right)) < 2 * other.size
            )
            if text := next(beside, None):
                left, right = min(word.left, below.left), max(word.right, below.right)
                word = replace(text, text=f"{word.text}/{below.text}", left=left, right=right)
                index += 1
        yield word


def _interleaved(runs: Sequence[list[Line]]) -> list[list[Line]]:
    """Some programs print a line with gaps, and then the words in another type that fill them."""
    kept: list[list[Line]] = []
    for run in runs:
        for other in kept[-_MOST_RUNS_COMPARED:]:
            if (
                run[0].left < other[-1].left
                and other[0].left < run[-1].left
                and _share_a_line(run[0], other[0])
            ):
                both = sorted(other + run, key=lambda word: word.left)
                if all(after.left > before.right - 0.3 * after.size for before, after in pairwise(both)):
                    other[:] = both
                    break
        else:
            kept.append(run)
    return kept


def _share_a_line(one: Line, other: Line) -> bool:
    return abs(one.baseline - other.baseline) < 0.2 * one.size and one.angle == other.angle


class _Characters:
    """Asks PDFium only where the ends of each word are, since all its letters would take far longer."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(200)

    def words(self) -> Iterator[Line]:
        count = pdfium.FPDFText_CountChars(self._handle)
        codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
        text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
        spans = [match.span() for match in _WORD.finditer(text)]
        if _RUN_TOGETHER.search(text):
            spans = [part for start, end in spans for part in self._parted(text, start, end)]
        for start, end in spans:
            for first, word in self._measure(text[start:end].replace("\x02", "-"), start):
                font = self._font_name(first)
                is_unmapped = any(
                    text[index].isascii() and pdfium.FPDFText_HasUnicodeMapError(self._handle, index)
                    for index in range(first, first + len(word.text))
                )
                word.is_bold = bool(_BOLD.search(font))
                word.is_garbled = (is_unmapped and len(word.text) > 1) or bool(
                    _GLYPH_NUMBER.search(word.text)
                )
                word.is_after_space = first == start and not text.endswith(_NO_SPACE, 0, start)
                if len(word.text) == 1:
                    word.right = min(word.right, word.left + 1.1 * word.size)
                    word.text = "•" if self._is_bullet(text, first, font) else word.text
                yield word

    def _is_bullet(self, text: str, index: int, font: bytes) -> bool:
        """A font of ornaments keeps its bullets under letters, such as "w" or "Ö"."""
        if index and text[index - 1] != "\n":
            return False
        is_odd = bool(_ODD_OPENING.match(text, index)) and self._font_name(index + 2) != font
        return is_odd or bool(_ORNAMENTS.search(font))

    def _parted(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """In a tight line with no spaces stored, PDFium misses the gaps between words."""
        size, angle = self._setting(start)
        edges = []
        for index in range(start, end if not angle else start):
            pdfium.FPDFText_GetLooseCharBox(self._handle, index, self._box)
            overhang = 0.08 * size if text[index] == "f" else 0
            edges.append((self._box.left, self._box.right - overhang))
        gaps = [after[0] - before[1] for before, after in pairwise(edges)]
        widest = median(gaps) + 0.12 * size if len(gaps) > 2 else math.inf
        cuts = [index for index, gap in enumerate(gaps, start + 1) if gap > max(widest, 0.09 * size)]
        return pairwise([start, *cuts, end])

    def _font_name(self, index: int) -> bytes:
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return self._font.value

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
