"""Word and PowerPoint keep the whole of a cropped image, with people in it whom no reader sees."""

import re

from evenhand.reading.markup import Element
from evenhand.schema.pictures import Box

_SIDES = ("left", "top", "right", "bottom")
_CUT = re.compile(r"(\d*\.?\d+)([%f]?)")
_UNITS = {"%": 100, "f": 65_536}


def crop_of(image: Element) -> Box | None:
    """What is left of the image that this element shows, in today's markup or in Word 2003's."""
    if (edges := next(image.itersiblings("{*}srcRect"), None)) is not None:
        cuts = [_share(edges.get(side[0], ""), 100_000) for side in _SIDES]
    else:
        cuts = [_share(image.get(f"crop{side}", ""), 1) for side in _SIDES]
    box = Box(cuts[0], cuts[1], 1 - cuts[2], 1 - cuts[3])
    return box if 0 < box.area < 1 else None


def _share(cut: str, whole: int) -> float:
    """A negative cut only adds a margin."""
    found = _CUT.fullmatch(cut)
    return float(found[1]) / _UNITS.get(found[2], whole) if found else 0
