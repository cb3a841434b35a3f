"""Tells a page's pictures from its panels, rules and headings, by where the drawn page has fine detail.

Lengths are in points, on a page that is scaled to about the size of A4.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy
from scipy import ndimage

from evenhand.reading import pictures
from evenhand.reading.pictures.artwork import ICON_POINTS, Piece
from evenhand.schema.pictures import Box

PIXELS_A_POINT = 0.5
_CELL = 2
"""In pixels. Detail in cells that touch is of one region."""
_CONTRAST = 14
_STRAIGHT = 15
"""In pixels. An edge that runs this far is a rule or a frame."""
_LEAST_SIDE, _LEAST_CLUSTER = 22, 14
_LEAST_AREA = 1_000
_LARGEST_WHOLE = 150_000
"""A third of a page. A larger image that is mostly empty may hold several pictures."""
_FEWEST_CURVES = 12


class Text(NamedTuple):
    box: Box
    words: str
    is_heading: bool


@dataclass
class Region:
    box: Box
    left_out: str | None = None


def find_regions(grey: Any, pieces: Sequence[Piece], texts: Sequence[Text]) -> list[Region]:
    """`grey` is the page without its text and furniture, and `pieces` are what is left on it."""
    page = _Page(grey, pieces, texts)
    boxes = [*page.busy_images(), *map(page.completed, page.clusters())]
    regions = [Region(box, page.reason(box)) for box in _joined(boxes, page)]
    # Nobody would want the corner of a frame brought back.
    return [
        it
        for it in regions
        if it.left_out not in (pictures.TINY, pictures.DIAGRAM)
        or page.has_image(it.box)
        or it.box.area > 4_000
    ]


class _Page:
    def __init__(self, grey: Any, pieces: Sequence[Piece], texts: Sequence[Text]) -> None:
        self._images = sorted((piece.box for piece in pieces if piece.pixels), key=lambda box: box.area)
        # A drawing may have tens of thousands of shapes.
        self._shapes = numpy.array([(*it.box, it.segments) for it in pieces if not it.pixels]).reshape(-1, 5)
        self._grey, self._texts = grey, texts
        shades = grey.astype(numpy.int16)
        self._edges = numpy.zeros(grey.shape, bool)
        self._edges[1:] = _crooked(numpy.abs(numpy.diff(shades, axis=0)) > _CONTRAST, 1)
        self._edges[:, 1:] |= _crooked(numpy.abs(numpy.diff(shades, axis=1)) > _CONTRAST, 0)
        self._print = numpy.zeros(grey.shape, bool)
        for text in texts:
            self._print[_pixels(text.box)] = True
        # A scan's text cannot be hidden, and is far sharper than any picture that text is set over.
        self._is_scan = self._print.any() and self._edges[self._print].mean() > 0.3
        self._edges &= ~self._print
        self._detail = ndimage.maximum_filter(self._edges, 2 * _CELL + 1)
        self._claimed = numpy.zeros(grey.shape, bool)

    def busy_images(self) -> Iterator[Box]:
        """The smallest come first, so that a background is judged without the pictures that lie on it."""
        for box in self._images:
            area = _pixels(box)
            is_scanned_page = self._is_scan and self._print[area].sum() > 0.5 * self._print.sum()
            own = ~(self._claimed[area] | self._print[area])
            if not is_scanned_page and own.any() and self._detail[area][own].mean() > 0.33:
                self._claimed[_pixels(box.grown(2))] = True
                yield box

    def clusters(self) -> Iterator[Box]:
        """Of the detail that is left: drawings, and what a scan or a mostly empty image shows."""
        edges = self._edges & ~self._claimed
        labels, _ = ndimage.label(ndimage.maximum_filter(edges, 2 * _CELL + 1))
        for rows, columns in ndimage.find_objects(labels * edges):
            box = Box(columns.start - 1, rows.start - 1, columns.stop, rows.stop).scaled(1 / PIXELS_A_POINT)
            if min(box.width, box.height) >= _LEAST_CLUSTER:
                yield box

    def completed(self, box: Box) -> Box:
        """With the plain parts of its picture: the rest of its image, or the shapes that touch it."""
        holder = next((it for it in self._images if (it & box).area > 0.8 * box.area), None)
        if holder and holder.area < _LARGEST_WHOLE and self._print[_pixels(holder)].mean() < 0.1:
            return holder
        reach = min(3 * max(box.width, box.height), 300)
        found = box
        for _ in range(2):
            sides = self._shapes[:, :4]
            is_near = (sides[:, :2] < found[2:]).all(axis=1) & (sides[:, 2:] > found[:2]).all(axis=1)
            is_near &= (sides[:, 2:] - sides[:, :2]).max(axis=1) < reach
            is_near &= (sides[:, :2] < found[:2]).any(axis=1) | (sides[:, 2:] > found[2:]).any(axis=1)
            for shape in map(Box._make, sides[is_near].tolist()):
                found = found if self._print[_pixels(shape)].any() else found | shape
        return found

    def has_image(self, box: Box) -> bool:
        return any((it & box).area > 0.5 * min(it.area, box.area) for it in self._images)

    def runs_across(self, one: Box, other: Box) -> bool:
        """Whether two images are slices of one picture, as a printer's file cuts it up."""
        seam = one.grown(1) & other.grown(1)
        is_flush = seam.width > 0.8 * min(one.width, other.width) or seam.height > 0.8 * min(
            one.height, other.height
        )
        return seam.area > 0 and is_flush and (self._grey[_pixels(seam)] < 245).mean() > 0.3

    def reason(self, box: Box) -> str | None:
        """Why a region is taken for no picture, if it is."""
        area, short, long = _pixels(box), *sorted((box.width, box.height))
        if short < _LEAST_SIDE or box.area < _LEAST_AREA:
            return pictures.TINY
        if long > 7 * short and short < ICON_POINTS:
            return pictures.RULE
        if box.height < ICON_POINTS and any(self._heads(text, box) for text in self._texts):
            return pictures.HEADING
        detail, printed = (self._detail[area] & ~self._print[area]).mean(), self._print[area].mean()
        is_hollow = short > 60 and self._edges[_pixels(box.grown(-14))].mean() < 0.004
        if (is_hollow and (printed or self.has_image(box))) or (printed > 0.12 and detail < 0.3):
            return pictures.BACKGROUND
        if long < 1.15 * short and long < 110 and self._is_code(box):
            return pictures.QR_CODE
        sides, around = self._shapes[:, :4], box.grown(4)
        inside = self._shapes[
            (sides[:, :2] >= around[:2]).all(axis=1) & (sides[:, 2:] <= around[2:]).all(axis=1)
        ]
        curves = (inside[:, 4] > 6).sum()
        is_sketch = curves and len(inside) >= 3 and box.area > 2_500 and printed < 0.02
        return None if curves >= _FEWEST_CURVES or is_sketch or self.has_image(box) else pictures.DIAGRAM

    def _heads(self, text: Text, box: Box) -> bool:
        """Whether the region is a heading's banner, or the emblem just before it."""
        middle = (text.box.top + text.box.bottom) / 2
        if not (
            box.top < middle < box.bottom and box.left < text.box.right and text.box.left < box.right + 14
        ):
            return False
        is_on_banner = (
            box.height < 60 and text.words.count(" ") < 4 and self._grey[_pixels(text.box)].mean() < 190
        )
        return bool(text.is_heading or (is_on_banner and not self._is_scan))

    def _is_code(self, box: Box) -> bool:
        """Black and white at random, in every part."""
        middle = self._grey[_pixels(box.grown(-0.2 * box.width))].astype(numpy.int16)
        return bool(min(numpy.abs(numpy.diff(middle, axis=axis)).mean() for axis in (0, 1)) > 42)


def _crooked(edges: Any, axis: int) -> Any:
    straight = ndimage.minimum_filter1d(edges, _STRAIGHT, axis)
    return edges & ~ndimage.maximum_filter1d(straight, _STRAIGHT, axis)


def _pixels(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(round(side * PIXELS_A_POINT), 0) for side in box)
    return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


def _joined(boxes: Sequence[Box], page: _Page) -> list[Box]:
    """So that nobody stands in two regions, and is counted twice."""
    done: list[Box] = []
    for box in boxes:
        while (other := next((it for it in done if _are_one(box, it, page)), None)) is not None:
            done.remove(other)
            box |= other
        done.append(box)
    return done


def _are_one(one: Box, other: Box, page: _Page) -> bool:
    if one.left > other.right + 2 or other.left > one.right + 2 or one.top > other.bottom + 2:
        return False
    return (one & other).area > 0.3 * min(one.area, other.area) or page.runs_across(one, other)
