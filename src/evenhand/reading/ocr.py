"""Recognising the words in a picture of a page, with Tesseract."""

import json
import os
import re
import shutil
import subprocess
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, NamedTuple

from evenhand.reading.markup import Element, parse_html, text_of
from evenhand.schema.errors import EvenhandError

if TYPE_CHECKING:
    from numpy import uint8
    from numpy.typing import NDArray

HOW_TO_INSTALL = (
    "install Tesseract with its English data (Windows: winget install UB-Mannheim.TesseractOCR; "
    "macOS: brew install tesseract; Debian or Ubuntu: sudo apt install tesseract-ocr)"
)
EDITION = 3
"""Of what `recognise` gives. Raise it to have the pages that are kept read again."""
_SECONDS_A_PAGE = 600
_GROUND_STEP, _GROUND_REACH = 8, 5
"""The ground under a letter is the median of every eighth pixel, five of them each way."""
_LIGHTEST_UNDER_WHITE = 165
_LINES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")


class Picture(NamedTuple):
    """A page in shades of grey, a byte a pixel, packed for its way to a worker."""

    width: int
    height: int
    pixels: bytes


@dataclass(frozen=True)
class Scan:
    """A page to recognise. It is drawn only if nothing is kept under its key."""

    key: bytes
    draw: Callable[[], Picture]


Recognise = Callable[[Sequence[Scan]], Iterable[tuple[bytes, bytes]]]
"""Gives what `recognise` makes of each page, with the page's key, in any order. Omits a page that failed."""


class Word(NamedTuple):
    """Measured in pixels from the top left corner."""

    text: str
    left: int
    right: int
    baseline: float
    confidence: int


class TextLine(NamedTuple):
    paragraph: int
    size: float
    slope: float
    words: list[Word]


@cache
def _program() -> str | None:
    """The installer for Windows does not add its folder to the path."""
    usual = Path(os.environ.get("PROGRAMFILES", "")) / "Tesseract-OCR"
    return shutil.which("tesseract") or (shutil.which("tesseract", path=usual) if os.name == "nt" else None)


@cache
def version() -> str | None:
    """None unless Tesseract is installed and can read English."""
    try:
        return _run("--version").partition("\n")[0] if "eng" in _run("--list-langs").split() else None
    except (EvenhandError, OSError, subprocess.SubprocessError):
        return None


def recognise_one_by_one(scans: Sequence[Scan]) -> Iterator[tuple[bytes, bytes]]:
    for scan in scans:
        try:
            yield scan.key, recognise(scan.draw())
        except subprocess.SubprocessError:
            continue


def recognise(picture: Picture) -> bytes:
    """The page's lines, for `lines_in`. A page that makes no sense is tried again the right way up."""
    import numpy

    pixels = numpy.frombuffer(zlib.decompress(picture.pixels), "uint8").reshape(picture.height, picture.width)
    pixels = _on_white(pixels)
    lines, turned = _lines(pixels), 0
    if _sure_words(lines) < sum(len(line.words) for line in lines) / 3 and (turns := _quarter_turns(pixels)):
        upright = _lines(numpy.rot90(pixels, -turns))
        lines, turned = (upright, turns) if _sure_words(upright) > _sure_words(lines) else (lines, 0)
    return json.dumps([turned, lines]).encode()


def lines_in(recognised: bytes) -> tuple[list[TextLine], int]:
    """With the quarter turns, clockwise, that the page was given before it was read."""
    turns, lines = json.loads(recognised)
    return [TextLine._make([*setting, [*map(Word._make, words)]]) for *setting, words in lines], turns


def _on_white(pixels: "NDArray[uint8]") -> "NDArray[uint8]":
    """Tesseract takes a tinted box for a picture, so print on any ground is made dark print on white."""
    import numpy
    from numpy.lib.stride_tricks import sliding_window_view

    sampled = numpy.pad(pixels[::_GROUND_STEP, ::_GROUND_STEP], _GROUND_REACH, "edge")
    around = sliding_window_view(sampled, (2 * _GROUND_REACH + 1,) * 2)
    ground = numpy.median(around, axis=(2, 3)).astype("float32")
    ground = ground.repeat(_GROUND_STEP, 0).repeat(_GROUND_STEP, 1)[: pixels.shape[0], : pixels.shape[1]]
    darker = (ground - pixels) / numpy.maximum(ground, 100)
    lighter = (pixels - ground) / numpy.maximum(255 - ground, 100) * (ground < _LIGHTEST_UNDER_WHITE)
    return numpy.asarray(255 * (1 - numpy.maximum(darker, lighter).clip(0, 1)), "uint8")


def _sure_words(lines: Sequence[TextLine]) -> int:
    return sum(word.confidence > 80 for line in lines for word in line.words)


def _lines(pixels: "NDArray[uint8]") -> list[TextLine]:
    page = parse_html(_run("stdin", "stdout", "-l", "eng", "-c", "tessedit_create_hocr=1", pixels=pixels))
    paragraphs = (node for node in page.iter() if node.get("class") == "ocr_par")
    lines = [
        (number, node) for number, par in enumerate(paragraphs) for node in par if node.get("class") in _LINES
    ]
    return [_line(number, node) for number, node in lines]


def _line(paragraph: int, node: Element) -> TextLine:
    stated = _properties(node)
    left, top, _, bottom = stated["bbox"]
    slope, offset = stated.get("baseline", (0, 0))
    words = []
    for child in node:
        box, confidence = (_properties(child)[name] for name in ("bbox", "x_wconf"))
        baseline = bottom + offset + slope * (box[0] - left)
        # Tesseract reads a line that runs up or down the page, but its place would mean nothing.
        sureness = 0 if "textangle" in stated or abs(slope) > 1 else int(confidence[0])
        if text := text_of(child).strip():
            words.append(Word(text, int(box[0]), int(box[2]), baseline, sureness))
    return TextLine(paragraph, mean(stated.get("x_size", [bottom - top])), slope, words)


def _properties(node: Element) -> dict[str, list[float]]:
    parts = (part.split() for part in node.get("title", "").split(";"))
    return {part[0]: [float(number) for number in part[1:]] for part in parts if part}


def _quarter_turns(pixels: "NDArray[uint8]") -> int:
    try:
        found = re.search(r"Rotate: (\d+)", _run("stdin", "stdout", "--psm", "0", pixels=pixels))
    except subprocess.CalledProcessError:  # Too few letters to tell.
        return 0
    return int(found[1]) // 90 if found else 0


def _run(*arguments: str, pixels: "NDArray[uint8] | None" = None) -> str:
    if (program := _program()) is None:
        raise EvenhandError(f"scanned pages cannot be read here; {HOW_TO_INSTALL}.")
    image = b"" if pixels is None else b"P5 %d %d 255\n" % pixels.shape[::-1] + pixels.tobytes()
    return subprocess.run(
        [program, *arguments],
        input=image,
        capture_output=True,
        check=True,
        timeout=_SECONDS_A_PAGE,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # Its own threads are slower than one process a core.
    ).stdout.decode(errors="replace")
