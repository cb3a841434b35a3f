"""Comments in a PDF, as highlights with a note."""

import ctypes
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import closing
from io import BytesIO
from itertools import accumulate, groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from evenhand.report.comments.anchoring import AUTHOR, Comment, anchor
from evenhand.schema.documents import ScannedWord

Box = tuple[float, float, float, float]
_YELLOW = (255, 226, 102, 255)


def add_comments(
    original: bytes, audited: str, comments: Sequence[Comment], scanned: Sequence[ScannedWord] = ()
) -> tuple[bytes, list[bool]]:
    """The commented file, and whether each comment was placed."""
    with closing(pdfium.PdfDocument(original)) as pdf:
        words = {page - 1: list(group) for page, group in groupby(scanned, key=lambda word: word.page)}
        texts = [
            " ".join(word.text for word in words[number]) if number in words else _characters(pdf[number])
            for number in range(len(pdf))
        ]
        starts = list(accumulate(map(len, texts), initial=0))
        placed = []
        for comment, span in zip(comments, anchor(comments, audited, "".join(texts)), strict=True):
            if span is None:
                placed.append(False)
                continue
            number = bisect_right(starts, span[0]) - 1
            # An annotation belongs to one page, so a flag that runs on is marked where it starts.
            length = min(span[1], starts[number + 1]) - span[0]
            with closing(pdf[number]) as page:
                boxes = _boxes(page, words.get(number), span[0] - starts[number], length)
                placed.append(_highlight(page, boxes, comment.text))
        copy = BytesIO()
        pdf.save(copy)
    return copy.getvalue(), placed


def _characters(page: pdfium.PdfPage) -> str:
    """Read one by one, because `get_text_range` adds and drops characters and so loses their indices."""
    with closing(page):
        text = page.get_textpage()
        codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
        return "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)


def _boxes(page: pdfium.PdfPage, scanned: Sequence[ScannedWord] | None, start: int, length: int) -> list[Box]:
    if scanned is None:
        text = page.get_textpage()
        return [text.get_rect(index) for index in range(text.count_rects(start, length))]
    ends = accumulate(len(word.text) + 1 for word in scanned)
    return [
        (word.left, word.bottom, word.right, word.top)
        for word, end in zip(scanned, ends, strict=True)
        if start < end - 1 < start + length + len(word.text)
    ]


def _highlight(page: pdfium.PdfPage, boxes: Sequence[Box], note: str) -> bool:
    if not boxes:
        return False
    annotation = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_HIGHLIGHT)
    for left, bottom, right, top in boxes:
        corners = raw.FS_QUADPOINTSF(left, top + 1, right, top + 1, left, bottom - 1, right, bottom - 1)
        raw.FPDFAnnot_AppendAttachmentPoints(annotation, corners)
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(min(lefts), max(tops) + 1, max(rights), min(bottoms) - 1))
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *_YELLOW)
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT)
    for key, value in ((b"T", AUTHOR), (b"Contents", note)):
        wide = ctypes.create_string_buffer(f"{value}\0".encode("utf-16-le"))
        raw.FPDFAnnot_SetStringValue(annotation, key, ctypes.cast(wide, raw.FPDF_WIDESTRING))
    raw.FPDFPage_CloseAnnot(annotation)
    return True
