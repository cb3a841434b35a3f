"""The pages whose words are not in the text layer: reading them by OCR, or else saying what they hold."""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import blake2b
from statistics import median
from typing import Any

import numpy

from evenhand.reading import ocr
from evenhand.reading.formats.pdf.furniture import remove_furniture
from evenhand.reading.formats.pdf.lines import Line, merged, runs_of, turned
from evenhand.reading.formats.pdf.page import Page, usual_type
from evenhand.reading.source import Source, Unreadable
from evenhand.schema.documents import LOW_CONFIDENCE, LeftOut, ScannedWord, Skipped, list_ranges
from evenhand.schema.settings import Settings

_DOTS_AN_INCH = 220
_LONGEST_SIDE = 3_400
"""In pixels. Some scanners make a page as many points wide as its picture has pixels."""
_LEAST_CONFIDENCE = 55
_MUCH_NOISE = 150
"""So many letters that make no sense are print that could not be read, and not the strokes of a picture."""
_FEWEST_GARBLED_LETTERS = 6


@dataclass
class _Lacking:
    """The indexes of the pages whose text layer lacks something, by what is known of them so far."""

    bare: set[int]
    garbled: set[int]
    pictures: set[int] = field(default_factory=set)
    failed: set[int] = field(default_factory=set)
    """Tesseract stopped, which says nothing of the page."""


def read_scans(
    source: Source, document: Any, pages: list[Page], settings: Settings
) -> Iterator[Skipped | LeftOut]:
    """Give the pages the lines that OCR finds, in place. Messages name pages by their position."""
    if settings.ocr == "always":
        if not ocr.version():
            raise Unreadable(f"cannot be read with --ocr always; {ocr.HOW_TO_INSTALL}")
        for page in pages:
            page.lines, page.slanted, page.picture_share, page.is_broken = [], [], 1, False
    bare = _without_text(pages)
    lacking = _Lacking(bare, {index for index, page in enumerate(pages) if _is_garbled(page)} - bare)
    has_text = any(page.words for index, page in enumerate(pages) if index not in bare)
    if not (bare or lacking.garbled):
        return
    if settings.ocr != "never" and ocr.version():
        _read(source, document, pages, lacking)
        has_text = has_text or any(page.confidence is not None for page in pages)
        advice = "OCR could make out no words there, so try a clearer copy, of 200 dpi or more"
    else:
        lacking.pictures = {index for index in bare if has_text and _looks_like_a_picture(document, index)}
        how = "leave out --ocr never" if settings.ocr == "never" else ocr.HOW_TO_INSTALL
        advice = f"to read such pages by OCR, {how}"
    if lacking.failed:
        stopped = (
            f"has text that was not read on {_listed(lacking.failed)}, because Tesseract stopped, perhaps "
            "for lack of memory; run again, with fewer --workers or other programs closed"
        )
        if not has_text:
            raise Unreadable(stopped)
        yield Skipped(source.path, stopped)
    if not has_text:
        fault = "has damaged pages, or fonts that hide their letters"
        raise Unreadable(f"{fault if lacking.garbled else 'is scanned: its pages are images'}; {advice}")
    faults = {
        "scanned text that was not read": lacking.bare - lacking.pictures,
        "garbled text": lacking.garbled,
    }
    if found := [
        f"{fault} on {_listed(where)} of {len(pages):,}" for fault, where in faults.items() if where
    ]:
        yield Skipped(source.path, f"has {', and '.join(found)}; {advice}")
    if lacking.pictures:
        yield LeftOut(source.path, "pictures", _listed(lacking.pictures), 0)


def _read(source: Source, document: Any, pages: Sequence[Page], lacking: _Lacking) -> None:
    scanned = []
    lacking.failed = {
        index for index in lacking.bare | lacking.garbled if pages[index].bottom > pages[index].top
    }
    for index, lines, turns in _recognised(source, document, pages, sorted(lacking.failed)):
        lacking.failed.remove(index)
        page = pages[index]
        is_whole = index in lacking.bare or page.is_broken
        noise = _add(page, lines, is_whole)
        if page.confidence is not None:
            page.scanned_words = tuple(_positions(page, index, lines, turns))
            lacking.bare.discard(index)
            lacking.garbled.discard(index)
            scanned += page.lines if is_whole else []
        elif index in lacking.bare and noise <= _MUCH_NOISE and not _has_rows_of_print(document, index):
            lacking.pictures.add(index)
    lacking.bare -= lacking.failed
    lacking.garbled -= lacking.failed
    _even_sizes(scanned)


def _listed(indexes: set[int]) -> str:
    return list_ranges("page", [index + 1 for index in sorted(indexes)])


def _without_text(pages: Sequence[Page]) -> set[int]:
    """A scan may carry a stamp or a page number as real text."""
    if not any(page.picture_share for page in pages):
        return set()
    trimmed = [replace(page) for page in pages]
    remove_furniture(trimmed, *usual_type(trimmed))
    return {
        index
        for index, page in enumerate(trimmed)
        if (page.picture_share > 0.1 and not page.words) or (page.picture_share > 0.7 and page.words < 8)
    }


def _is_garbled(page: Page) -> bool:
    return (
        page.is_broken
        or sum(len(line.text) for line in page.lines if line.is_garbled) >= _FEWEST_GARBLED_LETTERS
    )


def _looks_like_a_picture(document: Any, index: int) -> bool:
    """A page of one dark shade may be a scan that failed."""
    pixels = _drawn(document, index, None, 100)
    return (pixels.std() > 1 or pixels.mean() > 250) and not _has_rows_of_print(document, index)


def _has_rows_of_print(document: Any, index: int) -> bool:
    """Print is bands of sharp strokes, several pixels deep, with clear rows between."""
    strokes = (numpy.abs(numpy.diff(_drawn(document, index, None, 900).astype(int))) > 40).mean(axis=1)
    rows = "".join("#" if share > 0.06 else " " if share < 0.02 else "" for share in strokes)
    return sum(4 <= len(band) <= 30 for band in rows.split()) >= 3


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
) -> Iterator[tuple[int, list[ocr.TextLine], int]]:
    def draw(index: int) -> ocr.Picture:
        page = pages[index]
        pixels = _drawn(document, index, page.angle, _scale(page) * _longest_side(page))
        return ocr.Picture(pixels.shape[1], pixels.shape[0], zlib.compress(pixels.tobytes(), 1))

    file = blake2b(source.data).hexdigest()
    keys = {
        blake2b(
            repr((file, index, ocr.version(), ocr.EDITION, _scale(pages[index]))).encode(), digest_size=16
        ).digest(): index
        for index in indexes
    }
    scans = [ocr.Scan(key, partial(draw, index)) for key, index in keys.items()]
    for key, found in (source.recognise or ocr.recognise_one_by_one)(scans):
        yield keys[key], *ocr.lines_in(found)


def _add(page: Page, lines: Sequence[ocr.TextLine], is_whole: bool) -> int:
    """Mend the garbled lines, or add all that the text layer lacks. Counts the letters that made no sense."""
    legible = [line for line in map(_without_specks, lines) if _is_legible(line)]
    noise = _letters(lines) - _letters(legible)
    new: list[Line] = []
    mended: defaultdict[Line, list[Line]] = defaultdict(list)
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
    if sum(len(line.text) for line in unmended) >= _FEWEST_GARBLED_LETTERS:  # Words are missing.
        page.confidence = min(page.confidence, LOW_CONFIDENCE - 1)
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
    sizes: defaultdict[int, list[float]] = defaultdict(list)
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


def _positions(page: Page, index: int, lines: Sequence[ocr.TextLine], turns: int) -> Iterator[ScannedWord]:
    scale, width, height = _scale(page), page.right - page.left, page.bottom - page.top

    def point(across: float, down: float) -> tuple[float, float]:
        x, y = across / scale, down / scale
        x, y = [(x, y), (y, height - x), (width - x, height - y), (width - y, x)][turns]
        return turned(page.left + x, page.top + y, page.angle)  # Turning is its own inverse.

    for line in filter(_is_legible, map(_without_specks, lines)):
        for word in line.words:
            corners = (
                point(word.left, word.baseline + 0.2 * line.size),
                point(word.right, word.baseline - 0.8 * line.size),
            )
            (left, right), (bottom, top) = (
                sorted(round(it, 1) for it in axis) for axis in zip(*corners, strict=True)
            )
            yield ScannedWord(index + 1, word.text, left, bottom, right, top)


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
