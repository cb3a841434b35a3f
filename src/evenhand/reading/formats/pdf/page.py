"""One page of a PDF."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from evenhand.reading.blocks import count_words
from evenhand.reading.formats.pdf.lines import Line, turned
from evenhand.reading.formats.pdf.text_layer import lines_of
from evenhand.schema.documents import ScannedWord

_UNMAPPED = re.compile(r"[\x01-\x08\x0e-\x1b\ue000-\uf8ff\ufffd]")
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "`": "\u0300", "ˆ": "\u0302", "˜": "\u0303", "¸": "\u0327"}
_LOOSE_ACCENT = re.compile(r"(?<=[A-Za-z])([¨´`ˆ˜¸])([aeiouıcn])")
_SURELY_A_MARK = re.compile(r"(?<!\w)[ìë][A-Z]|[.,!?]î")
_MAY_BE_A_MARK = re.compile(r"(?<!\w)[ìëóñ]|î(?!\w)|í(?=(s|t|d|m|ll|re|ve)?\b)")
_FEW_WORDS = 40


@dataclass
class Page:
    label: str
    top: float = 0
    bottom: float = 0
    lines: list[Line] = field(default_factory=list)
    slanted: list[Line] = field(default_factory=list)
    """Text that runs another way than the page's: a margin tab, a label, a watermark."""
    alt_texts: list[str] = field(default_factory=list)
    picture_share: float = 0
    """How much of the page is pictures. Measured only where there is little text."""
    is_broken: bool = False
    left: float = 0
    right: float = 0
    angle: int = 0
    """The direction in which most of the text runs, in whose frame all of the page is measured."""
    confidence: float | None = None
    """From 0 to 100, on a page that was read by OCR."""
    scanned_words: tuple[ScannedWord, ...] = ()
    words_outside: int = 0
    """A printer's slug, or the facing page of a spread, lies outside the trimmed page."""
    words_added: int = 0
    """In comments and form fields, which lie over the page and are no part of its text."""

    def shows(self, line: Line) -> bool:
        return line.right > self.left and line.left < self.right and self.top <= line.baseline <= self.bottom

    @property
    def words(self) -> int:
        return sum(line.text.count(" ") + 1 for line in self.lines)

    @cached_property
    def main_size(self) -> float:
        """A story may be set larger than the exercises that fill most of the book."""
        sizes: Counter[float] = Counter({0: 100})
        for line in self.lines:
            sizes[line.size] += len(line.text)
        return sizes.most_common(1)[0][0]


def read_page(document: Any, index: int) -> Page:
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        lines = lines_of(text_page)
        characters = sum(len(line.text) for line in lines)
        is_broken = sum(len(_UNMAPPED.findall(line.text)) for line in lines) > max(characters / 3, 20)
        lines = [] if is_broken else lines
        directions: Counter[int] = Counter({page.get_rotation(): 0})
        for line in lines:
            directions[line.angle] += 0 if line.angle % 90 else len(line.text)
        angle = directions.most_common(1)[0][0]
        left, bottom, right, top = page.get_bbox()
        (x0, y0), (x1, y1) = turned(left, bottom, angle), turned(right, top, angle)
        result = Page(str(index + 1), min(y0, y1), max(y0, y1), alt_texts=list(_alt_texts(page)))
        result.is_broken, result.angle = is_broken, angle
        result.words_added = sum(map(count_words, _added_texts(page)))
        result.left, result.right = sorted((x0, x1))
        for line in lines:
            line.text = _legible(line.text.replace("\x03", " ") if line.is_garbled else line.text)
            if not line.text:
                continue
            if line.angle != angle:
                result.slanted.append(line)
            elif result.shows(line):
                result.lines.append(line)
            else:
                result.words_outside += count_words(line.text)
        if result.words < _FEW_WORDS:
            result.picture_share = _picture_area(page) / max((right - left) * (top - bottom), 1)
        return result


def usual_type(pages: Sequence[Page]) -> tuple[float, float]:
    """The size of the body text, and the distance between its baselines in ems."""
    sizes: Counter[float] = Counter({10: 0})
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    size = sizes.most_common(1)[0][0]
    drops = Counter(
        round((lower.baseline - upper.baseline) / size, 1)
        for page in pages
        for upper, lower in pairwise(sorted(page.lines, key=lambda line: (line.left // 100, line.baseline)))
        if upper.size == lower.size == size and 0.8 * size < lower.baseline - upper.baseline < 3 * size
    )
    # In a book of short paragraphs, the gap between two of them may be the commoner one.
    return size, min((drop for drop, count in drops.items() if count >= drops.total() / 5), default=1.2)


def mend_quotation_marks(pages: Sequence[Page]) -> None:
    """Some books give Windows' quotation marks and dashes as the Macintosh's letters: "ìRamís!î"."""
    lines = [line for page in pages for line in page.lines if not line.text.isascii()]
    if any(_SURELY_A_MARK.search(line.text) for line in lines):
        for line in lines:
            line.text = _MAY_BE_A_MARK.sub(
                lambda mark: mark[0].encode("mac-roman").decode("cp1252"), line.text
            )


def _legible(text: str) -> str:
    """Symbol fonts map bullets to private characters, and TeX prints an accent apart from its letter."""
    text = _UNMAPPED.sub("", re.sub(r"^[\ue000-\uf8ff](?= |$)", "•", text))
    return _LOOSE_ACCENT.sub(lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]], text).strip()


def _picture_area(page: Any) -> float:
    area = 0.0
    shapes = 0
    for member in page.get_objects(max_depth=4):
        shapes += member.type == pdfium.FPDF_PAGEOBJ_PATH
        if member.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = member.get_bounds()
            area += (
                (right - left) * (top - bottom) if member.level == 0 else page.get_width() * page.get_height()
            )
    # Hundreds of shapes and no text are letters that were turned into outlines.
    return float(page.get_width() * page.get_height()) if shapes > 300 else area


def _alt_texts(page: Any) -> Iterator[str]:
    """The descriptions of a tagged PDF's figures."""
    tree = pdfium.FPDF_StructTree_GetForPage(page.raw)
    if not tree:
        return
    try:
        count = pdfium.FPDF_StructTree_CountChildren(tree)
        pending = [pdfium.FPDF_StructTree_GetChildAtIndex(tree, index) for index in reversed(range(count))]
        for _ in range(100_000):  # A damaged tree may hold a loop.
            if not pending:
                break
            if element := pending.pop():
                if _string(pdfium.FPDF_StructElement_GetType, element) == "Figure":
                    yield _string(pdfium.FPDF_StructElement_GetAltText, element)
                children = reversed(range(pdfium.FPDF_StructElement_CountChildren(element)))
                pending += [pdfium.FPDF_StructElement_GetChildAtIndex(element, index) for index in children]
    finally:
        pdfium.FPDF_StructTree_Close(tree)


def _added_texts(page: Any) -> Iterator[str]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        if annotation := pdfium.FPDFPage_GetAnnot(page.raw, index):
            kind = pdfium.FPDFAnnot_GetSubtype(annotation)
            key = b"V" if kind == pdfium.FPDF_ANNOT_WIDGET else b"Contents"
            if kind not in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):  # These repeat other text.
                yield _string(pdfium.FPDFAnnot_GetStringValue, annotation, key)
            pdfium.FPDFPage_CloseAnnot(annotation)


def _string(getter: Any, *of: Any) -> str:
    buffer = ctypes.create_string_buffer(getter(*of, None, 0))
    getter(*of, ctypes.cast(buffer, getter.argtypes[-2]), len(buffer))
    return buffer.raw.decode("utf-16-le", errors="replace").rstrip("\x00")
