"""What a PDF's page draws: its images, shapes and text, and which of them only furnish the page."""

import ctypes
import zlib
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from evenhand.reading import pictures
from evenhand.schema.pictures import Box

ICON_POINTS = 80
_DEEPEST_FORM = 12
_MARGIN = 0.09
"""Of the page's shorter side."""


@dataclass(slots=True)
class Piece:
    """An image or a shape."""

    handle: Any
    box: Box
    """In points, as the page is shown."""
    signature: Hashable
    """The same wherever the same thing is drawn."""
    pixels: tuple[int, int] | None = None
    """None for a shape."""
    segments: int = 0
    repeats: bool = False

    @property
    def place(self) -> Hashable:
        return self.signature, round(self.box.left / 4), round(self.box.top / 4)


class Artwork:
    def __init__(self, page: Any) -> None:
        self.page = page
        self.box = Box(0, 0, *page.get_size())
        self.pieces: list[Piece] = []
        self.texts: list[Any] = []
        left, bottom, right, top = page.get_bbox()
        self._shown = PdfMatrix(
            *{
                0: (1, 0, 0, -1, -left, top),
                90: (0, 1, 1, 0, -bottom, -left),
                180: (-1, 0, 0, 1, right, -bottom),
                270: (0, -1, -1, 0, top, right),
            }[page.get_rotation()]
        )
        self._floats = [ctypes.c_float() for _ in range(4)]
        self._numbers = [ctypes.c_uint() for _ in range(4)]
        count = pdfium.FPDFPage_CountObjects(page.raw)
        self._walk([pdfium.FPDFPage_GetObject(page.raw, at) for at in range(count)], self._shown, self.box, 0)

    def shown(self, x0: float, y0: float, x1: float, y1: float) -> Box:
        """Two opposite corners in the file's own coordinates."""
        return Box(*self._shown.on_rect(x0, y0, x1, y1))

    def is_in_margin(self, box: Box) -> bool:
        inner = self.box.grown(-_MARGIN * min(self.box.width, self.box.height))
        return (box & inner) != box

    def _walk(self, handles: Sequence[Any], matrix: PdfMatrix, clip: Box, depth: int) -> None:
        for handle in handles:
            kind = pdfium.FPDFPageObj_GetType(handle)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self.texts.append(handle)
                continue
            pdfium.FPDFPageObj_GetBounds(handle, *self._floats)
            whole = Box(*matrix.on_rect(*(number.value for number in self._floats)))
            box = whole & clip
            if kind == pdfium.FPDF_PAGEOBJ_PATH:
                segments = pdfium.FPDFPath_CountSegments(handle)
                pdfium.FPDFPageObj_GetFillColor(handle, *self._numbers)
                colour = (number.value for number in self._numbers)
                signature = (segments, round(whole.width), round(whole.height), *colour)
                self.pieces += [Piece(handle, box, signature, segments=segments)] if box.area else []
                continue
            for edge in _clips(handle, matrix):
                box &= edge
            if kind == pdfium.FPDF_PAGEOBJ_IMAGE and box.area:
                pdfium.FPDFImageObj_GetImagePixelSize(handle, *self._numbers[:2])
                pixels = self._numbers[0].value, self._numbers[1].value
                self.pieces.append(Piece(handle, box, (pixels, _checksum(handle)), pixels))
            elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
                own = pdfium.FS_MATRIX()
                pdfium.FPDFPageObj_GetMatrix(handle, own)
                count = pdfium.FPDFFormObj_CountObjects(handle)
                members = [pdfium.FPDFFormObj_GetObject(handle, at) for at in range(count)]
                self._walk(members, PdfMatrix.from_raw(own).multiply(matrix), box, depth + 1)


def mark_repeats(pages: Sequence[Artwork]) -> None:
    """Borders and watermarks keep their place from page to page. An icon moves, and is small."""
    places = Counter(place for page in pages for place in {piece.place for piece in page.pieces})
    uses = Counter(use for page in pages for use in {it.signature for it in page.pieces if it.pixels})
    for page in pages:
        for piece in page.pieces:
            box, stays = piece.box, places[piece.place]
            is_often = uses[piece.signature] >= pictures.FEWEST_REPEATS
            piece.repeats = (
                (stays > 1 and page.is_in_margin(box))
                or stays >= max(pictures.FEWEST_REPEATS, 0.6 * len(pages))
                or (is_often and min(box.width, box.height) <= ICON_POINTS)
            )


def hide(handles: Sequence[Any]) -> None:
    """From the next drawing. The file is not changed."""
    for handle in handles:
        pdfium.FPDFPageObj_SetIsActive(handle, False)


def _checksum(image: Any) -> int:
    """Of the stream as it is stored, which is not decoded. A long one is told by its length."""
    size: int = pdfium.FPDFImageObj_GetImageDataRaw(image, None, 0)
    if size > 2_000_000:
        return size
    data = ctypes.create_string_buffer(size)
    pdfium.FPDFImageObj_GetImageDataRaw(image, data, size)
    return zlib.crc32(data)


def _clips(handle: Any, matrix: PdfMatrix) -> Iterator[Box]:
    """A photograph is often much larger than the window that shows it."""
    clip = pdfium.FPDFPageObj_GetClipPath(handle)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(pdfium.FPDFClipPath_CountPaths(clip) if clip else 0):
        points = []
        for segment in range(pdfium.FPDFClipPath_CountPathSegments(clip, path)):
            pdfium.FPDFPathSegment_GetPoint(pdfium.FPDFClipPath_GetPathSegment(clip, path, segment), x, y)
            points.append((x.value, y.value))
        if points:
            across, down = zip(*points, strict=True)
            yield Box(*matrix.on_rect(min(across), min(down), max(across), max(down)))
