"""The pages whose words are not in the text layer: reading them by OCR, or else saying what they hold."""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from hashlib import blake2b
from statistics import median
from typing import Any

import numpy

from evenhand.reading import ocr
from evenhand.reading.compose import list_ranges
from evenhand.reading.formats.pdf.furniture import remove_furniture
from evenhand.reading.formats.pdf.lines import Line, merged, runs_of
from evenhand.reading.formats.pdf.page import Page, usual_type
from evenhand.reading.source import Source, Unreadable
from evenhand.schema.documents import LeftOut, Skipped
from evenhand.schema.settings import Settings

_DOTS_AN_INCH = 220
_LONGEST_SIDE = 3_400
"""In pixels. Some scanners make a page as many points wide as its picture has pixels."""
_LEAST_CONFIDENCE = 55
_MUCH_NOISE = 150
"""So many letters that make no sense are print that could not be read, and not the strokes of a picture."""
_FEWEST_GARBLED_LETTERS = 6


def read_scans(
    source: Source, document: Any, pages: list[Page], settings: Settings
) -> list[Skipped | LeftOut]:
    """Give the pages the lines that OCR finds, in place. Messages name pages by their position."""
    if settings.ocr == "always" and not ocr.version():
        raise Unreadable(f"cannot be read with --ocr always; {ocr.HOW_TO_INSTALL}")
    if settings.ocr == "always":
        for page in pages:
            page.lines, page.slanted, page.picture_share, page.is_broken = [], [], 1, False
    bare = _without_text(pages)
    garbled = [index for index, page in enumerate(pages) if index not in bare and _is_garbled(page)]
    has_text = any(page.words for index, page in enumerate(pages) if index not in bare)
    pictures, illegible = [], []
    if settings.ocr != "never" and (bare or garbled) and ocr.version():
        advice = "scan the pages again, at 200 dpi or more"
        for index, lines in _recognised(source, document, pages, sorted([*bare, *garbled])):
            noise = _add(pages[index], lines, is_whole=index in bare or pages[index].is_broken)
            if pages[index].confidence is None and index in bare:
                (illegible if noise > _MUCH_NOISE else pictures).append(index)
            elif pages[index].confidence is None:
                continue
            (bare if index in bare else garbled).remove(index)
        _even_sizes(
            [
                line
                for page in pages
                if page.confidence is not None and page.picture_share
                for line in page.lines
            ]
        )
    else:
        advice = "leave out --ocr never to read them by OCR" if settings.ocr == "never" else None
        advice = advice or f"to read them by OCR, {ocr.HOW_TO_INSTALL}"
        pictures = [index for index in bare if has_text and _looks_like_a_picture(document, index)]
    unread = sorted({*bare, *illegible}.difference(pictures))
    if not has_text and all(page.confidence is None for page in pages) and (unread or garbled or pictures):
        fault = "is scanned, and OCR finds no words on its pages" if illegible or pictures else None
        fault = fault or (
            "is scanned: its pages are images" if unread else "has fonts that hide their letters"
        )
        raise Unreadable(f"{fault}; {advice}")
    found = [
        f"{fault} on {_listed(indexes)} of {len(pages):,}"
        for indexes, fault in ((unread, "scanned text that was not read"), (garbled, "garbled text"))
        if indexes
    ]
    notes: list[Skipped | LeftOut] = (
        [Skipped(source.path, f"has {', and '.join(found)}; {advice}")] if found else []
    )
    return notes + [LeftOut(source.path, "pictures", _listed(sorted(pictures)), 0)] * bool(pictures)


def _listed(indexes: Sequence[int]) -> str:
    return list_ranges("page", [index + 1 for index in indexes])


def _without_text(pages: Sequence[Page]) -> list[int]:
    """A scan may carry a stamp or a page number as real text."""
    if not any(page.picture_share for page in pages):
        return []
    trimmed = [replace(page) for page in pages]
    remove_furniture(trimmed, *usual_type(trimmed))
    return [
        index
        for index, page in enumerate(trimmed)
        if (page.picture_share > 0.1 and not page.words) or (page.picture_share > 0.7 and page.words < 8)
    ]


def _is_garbled(page: Page) -> bool:
    return (
        page.is_broken
        or sum(len(line.text) for line in page.lines if line.is_garbled) >= _FEWEST_GARBLED_LETTERS
    )


def _looks_like_a_picture(document: Any, index: int) -> bool:
    """Print is rows of sharp strokes with clear rows between. A dark blank is left in doubt."""
    pixels = _drawn(document, index, None, 700).astype(int)
    strokes = (numpy.abs(numpy.diff(pixels)) > 60).mean(axis=1)
    is_print = strokes > 0.06
    is_clear = strokes < 0.02
    rows = sum(
        is_print[row] and not is_print[row - 1] and is_clear[row - 6 : row].any()
        for row in range(6, len(strokes))
    )
    return bool(rows < 3 and (pixels.std() > 1 or pixels.mean() > 250))


def _drawn(document: Any, index: int, angle: int | None, longest_side: float) -> Any:
    with closing(document[index]) as page:
        turn = 0 if angle is None else (angle - page.get_rotation()) % 360
        bitmap = page.render(longest_side / max(page.get_size()), turn, grayscale=True, draw_annots=False)
        return numpy.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)


def _scale(page: Page) -> float:
    """Pixels to a point."""
    return min(_DOTS_AN_INCH / 72, _LONGEST_SIDE / _longest_side(page))


def _longest_side(page: Page) -> float:
    return max(page.bottom - page.top, page.right - page.left, 1)


def _recognised(
    source: Source, document: Any, pages: Sequence[Page], indexes: Sequence[int]
) -> Iterator[tuple[int, list[ocr.TextLine]]]:
    def draw(index: int) -> ocr.Picture:
        page = pages[index]
        pixels = _drawn(document, index, page.angle, _scale(page) * _longest_side(page))
        return ocr.Picture(pixels.shape[1], pixels.shape[0], zlib.compress(pixels.tobytes(), 1))

    file = blake2b(source.data).hexdigest()
    keys = {
        blake2b(
            repr((file, index, ocr.version(), _scale(pages[index]))).encode(), digest_size=16
        ).digest(): index
        for index in indexes
        if pages[index].bottom > pages[index].top
    }
    scans = [ocr.Scan(key, partial(draw, index)) for key, index in keys.items()]
    for key, found in (source.recognise or ocr.one_by_one)(scans):
        yield keys[key], ocr.lines_in(found)


def _add(page: Page, lines: Sequence[ocr.TextLine], is_whole: bool) -> int:
    """Mend the garbled lines, or add all that the text layer lacks. Counts the letters that made no sense."""
    legible = [line for line in map(_without_specks, lines) if _is_legible(line)]
    noise = _letters(lines) - _letters(legible)
    new, mended = [], defaultdict(list)
    confidences = []
    for word, confidence in _placed(page, legible):
        under = next((line for line in page.lines if _covers(line, word)), None)
        if under.is_garbled if under else is_whole:
            (mended[under] if under else new).append(word)
            confidences += [confidence] * len(word.text)
    if not mended and sum(len(word.text) > 2 and word.text[:3].isalpha() for word in new) < 2:
        return noise
    for line, words in mended.items():
        line.text = " ".join(word.text for word in sorted(words, key=lambda word: word.left))
    unmended = [line for line in page.lines if line.is_garbled and line not in mended]
    confidences += [0] * (
        noise if is_whole and noise > _MUCH_NOISE else sum(len(line.text) for line in unmended)
    )
    page.lines = [line for line in page.lines if line not in unmended] + [merged(run) for run in runs_of(new)]
    page.confidence = sum(confidences) / len(confidences)
    return noise


def _letters(lines: Sequence[ocr.TextLine]) -> int:
    return sum(sum(map(str.isalpha, word.text)) for line in lines for word in line.words)


def _without_specks(line: ocr.TextLine) -> ocr.TextLine:
    """The strokes of a picture beside a line are read as stray letters at its ends."""
    sure = [index for index, word in enumerate(line.words) if word.confidence > 60 or _is_wordlike(word)]
    return line._replace(words=line.words[sure[0] : sure[-1] + 1] if sure else [])


def _is_wordlike(word: ocr.Word) -> bool:
    return word.confidence > 10 and bool(re.search(r"[A-Za-z][a-z]{3}|^[“\"‘]\w", word.text))


def _is_legible(line: ocr.TextLine) -> bool:
    has_word = any(word.confidence > 70 and re.search(r"\w\w|\d", word.text) for word in line.words)
    return has_word and median(word.confidence for word in line.words) > _LEAST_CONFIDENCE


def _placed(page: Page, lines: Sequence[ocr.TextLine]) -> Iterator[tuple[Line, int]]:
    """Each word in the page's own measures, as it would stand if the page had been laid straight."""
    scale = _scale(page)
    slope = median([line.slope for line in lines if len(line.words) > 3] or [0])
    sizes = defaultdict(list)
    for line in lines:
        sizes[line.paragraph] += [line.size] * len(line.words)
    for line in lines:
        usual = median(sizes[line.paragraph])
        size = usual if abs(math.log(max(line.size, 1) / max(usual, 1))) < 0.3 else line.size
        baseline = median(word.baseline - slope * word.left for word in line.words)
        for word in line.words:
            left, right = (page.left + (x + slope * word.baseline) / scale for x in (word.left, word.right))
            text = "I" if word.text == "|" else word.text
            yield (
                Line(text, left, right, page.top + baseline / scale, max(round(size / scale), 1), page.angle),
                word.confidence,
            )


def _covers(line: Line, word: Line) -> bool:
    return (
        line.left - 1 < word.centre < line.right + 1 and abs(line.baseline - word.baseline) < 0.5 * line.size
    )


def _even_sizes(lines: Sequence[Line]) -> None:
    """OCR only estimates a line's size, and would make each wobble a heading or a footnote."""
    if lines:
        usual = median(line.size for line in lines for _ in range(0, len(line.text), 10))
        for line in lines:
            line.size = usual if 0.78 < line.size / usual < 1.28 else line.size
