"""A PDF's pictures: regions of its pages, each with its thumbnail, its caption and its place in the text."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

import numpy
import pypdfium2

from evenhand.reading import pictures
from evenhand.reading.blocks import clean
from evenhand.reading.formats.pdf.lines import Line, turned
from evenhand.reading.formats.pdf.page import Page
from evenhand.reading.pictures.artwork import ICON_POINTS, Artwork, Piece, hide, mark_repeats
from evenhand.reading.pictures.regions import PIXELS_A_POINT, Text, find_regions
from evenhand.schema.documents import Document, Skipped
from evenhand.schema.pictures import ALIKE_BITS, Box, FoundPicture, PageView, bits_apart
from evenhand.storage import images

_PAGES_COMPARED = 24
"""Furniture changes colour from chapter to chapter, and open pages take memory."""
_USUAL_SIDE = 800
_DRAWN_PIXELS = 1_200
_LABEL = re.compile(r"(?i:figure|fig\b|plate|map|photo|picture)\W*\d")


def with_pictures(
    document: Document, pdf: Any, pages: Sequence[Page], body_size: float
) -> Iterator[Document | Skipped]:
    found: list[FoundPicture] = []
    views: list[PageView] = []
    spans = _spans(document, pages)
    batches = -(-len(pages) // _PAGES_COMPARED)
    for batch in numpy.array_split(range(len(pages)), batches):
        with ExitStack() as stack:
            opened = dict(_opened(pdf, batch.tolist(), stack))
            mark_repeats(list(opened.values()))
            on_pages: list[FoundPicture] = []
            for index, artwork in opened.items():
                with closing(artwork.page):
                    sheet = _Sheet(artwork, pages[index], index + 1, body_size)
                    on_pages += sheet.pictures(document.text, spans[index])
                    if sheet.view:
                        views.append(PageView(index + 1, pages[index].label, spans[index][0], sheet.view))
            found += _without_lookalike_icons(on_pages)
    yield replace(document, pictures=tuple(found), views=tuple(views))
    for it in found:
        if it.problem:
            yield Skipped(
                document.source, f"has an image on page {it.position} that {it.problem}; save it smaller"
            )


def _opened(pdf: Any, indexes: Sequence[int], stack: ExitStack) -> Iterator[tuple[int, Artwork]]:
    for index in indexes:
        try:
            page = stack.enter_context(closing(pdf[index]))
        except pypdfium2.PdfiumError:  # Reading its text has reported it.
            continue
        if min(page.get_size()) >= 1:
            yield index, Artwork(page)


def _spans(document: Document, pages: Sequence[Page]) -> list[tuple[int, int]]:
    """Each page's text. A page with none gets the end of the one before. Joined books repeat their labels."""
    numbers = defaultdict(list)
    for number, section in enumerate(document.sections):
        numbers[section.page].append(number)
    spans, at = [], 0
    for page in pages:
        own = numbers[page.label][bisect_left(numbers[page.label], at) :]
        if own and own[0] <= at + 40:
            at = own[0]
            last = max(number for count, number in enumerate(own) if number <= at + count + 3)
            spans.append((document.sections[at].start, document.sections[last].end))
        else:
            spans.append((max(spans[-1][1] - 1, spans[-1][0]),) * 2 if spans else (0, 0))
    return spans


class _Sheet:
    """One page, drawn whole for its thumbnails and then without text or furniture for its regions."""

    def __init__(self, artwork: Artwork, page: Page, position: int, body_size: float) -> None:
        self._artwork, self._page, self._position = artwork, page, position
        self._scale = _USUAL_SIDE / max(artwork.box.width, artwork.box.height)
        self._texts = [self._text(line, body_size) for line in page.lines]
        self._whole = artwork.box.scaled(self._scale)
        self.view: bytes | None = None

    def pictures(self, text: str, span: tuple[int, int]) -> list[FoundPicture]:
        """In reading order."""
        found = sorted(self._found(), key=lambda pair: (round(pair[0].top / 40), pair[0].left))
        alt_texts = (
            self._page.alt_texts
            if len(self._page.alt_texts) == sum(not it.left_out for _, it in found) == 1
            else []
        )
        return [
            replace(
                picture,
                page=self._page.label,
                position=self._position,
                box=Box(
                    *(round(side, 4) for side in box.scaled(1 / self._whole.width, 1 / self._whole.height))
                ),
                caption=None if picture.left_out else self._caption(box) or clean("".join(alt_texts)) or None,
                start=self._start(box, text, span),
            )
            for box, picture in found
        ]

    def _found(self) -> Iterator[tuple[Box, FoundPicture]]:
        pieces = []
        for piece in self._artwork.pieces:
            box = piece.box.scaled(self._scale)
            if problem := piece.pixels and pictures.too_large(*piece.pixels):
                hide([piece.handle])
                yield box, FoundPicture(look=_stored_look(piece), problem=problem)
            elif piece.repeats and piece.pixels and box.area > 0.3 * self._whole.area:
                hide([piece.handle])  # A watermark would take most of the time, and lie across every picture.
            else:
                pieces.append(replace(piece, box=box))
        own = [piece for piece in pieces if not piece.repeats]
        if not any(it.pixels or (not it.repeats and min(it.box.width, it.box.height) > 3) for it in pieces):
            return  # Text and rules alone.
        drawn = self._drawn(_DRAWN_PIXELS / _USUAL_SIDE).to_pil()
        self.view = images.packed(drawn.reduce(2), quality=60)
        hide([*self._artwork.texts, *(piece.handle for piece in pieces if piece.repeats)])
        bare = numpy.asarray(self._drawn(PIXELS_A_POINT).to_pil().convert("L"))
        regions = find_regions(bare, own, self._texts)
        for piece in pieces:
            if piece.repeats and piece.pixels and min(piece.box.width, piece.box.height) > 20:
                yield piece.box, FoundPicture(look=_stored_look(piece), left_out=pictures.REPEATED)
        for region in regions:
            box = region.box & self._whole
            pixels = box.scaled(drawn.width / self._whole.width, drawn.height / self._whole.height)
            pixels &= Box(0, 0, *drawn.size)
            look = images.look_of(drawn, pixels)
            # What is left out is seldom looked at, and can be cut from the page's view.
            thumbnail = None if region.left_out else images.packed(images.cut_out(drawn, pixels))
            yield box, FoundPicture(look=look, thumbnail=thumbnail, left_out=region.left_out)

    def _drawn(self, pixels_a_point: float) -> Any:
        return self._artwork.page.render(
            self._scale * pixels_a_point, draw_annots=False, may_draw_forms=False, rev_byteorder=True
        )

    def _text(self, line: Line, body_size: float) -> Text:
        top, bottom = line.baseline - 0.95 * line.size, line.baseline + 0.35 * line.size
        corners = *turned(line.left - 1, top, line.angle), *turned(line.right + 1, bottom, line.angle)
        is_heading = (line.is_bold and line.size >= 0.95 * body_size) or line.size > 1.2 * body_size
        return Text(
            self._artwork.shown(*corners).scaled(self._scale),
            "" if line.is_garbled else line.text,
            is_heading,
        )

    def _caption(self, box: Box) -> str | None:
        """The lines just below, if they name a figure, or stand alone under its middle."""

        def below(above: Box, reach: float) -> Text | None:
            near = Box(above.left, above.bottom - 4, above.right, above.bottom + reach)
            under = (it for it in self._texts if (it.box & near).area and it.box.bottom > above.bottom + 2)
            return min(under, key=lambda it: it.box.top, default=None)

        if (first := below(box, 22)) is None:
            return None
        lines = [first]
        while len(lines) < 5 and (line := below(lines[-1].box, 0.2 * first.box.height)):
            lines.append(line)
        off_centre = abs(first.box.left + first.box.right - box.left - box.right) / 2
        is_label = len(lines) < 3 and off_centre < 0.08 * box.width and first.box.width < 1.1 * box.width
        return clean(" ".join(it.words for it in lines)) if is_label or _LABEL.match(first.words) else None

    def _start(self, box: Box, text: str, span: tuple[int, int]) -> int:
        """A chapter may begin halfway down a page."""
        above = (it for it in self._texts if it.box.top < box.bottom and len(it.words) > 8)
        nearest = max(above, key=lambda it: it.box.top, default=None)
        return max(text.find(nearest.words[:24], *span) if nearest else 0, span[0])


def _stored_look(image: Piece) -> str:
    """The same on every page, whatever is printed over the image."""
    return images.look_of_bytes(repr(image.signature).encode())


def _without_lookalike_icons(found: Sequence[FoundPicture]) -> list[FoundPicture]:
    """Those that are drawn as shapes, or stored anew on each page, are known only by their look."""

    def is_furniture(box: Box) -> bool:
        is_at_edge = min(box.left, box.top, 1 - box.right, 1 - box.bottom) < 0.02
        return min(box.width, box.height) < ICON_POINTS / _USUAL_SIDE or is_at_edge

    suspects = [it for it in found if it.box and is_furniture(it.box)]
    icons = {
        id(it)
        for it in suspects
        if not it.left_out
        and len({other.position for other in suspects if bits_apart(it.look, other.look) <= ALIKE_BITS})
        >= pictures.FEWEST_REPEATS
    }
    return [
        replace(it, left_out=pictures.REPEATED, thumbnail=None) if id(it) in icons else it for it in found
    ]
