"""A book's pictures as reading finds them, and the look by which a coding knows one."""

from dataclasses import dataclass
from typing import NamedTuple

LOOK_BITS = 144
ALIKE_BITS = 14
"""Two looks that differ in no more bits than this are of one picture, saved again or set elsewhere."""
_AS_JSON = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}


class Box(NamedTuple):
    """Measured from the top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return max(self.right - self.left, 0)

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 0)

    @property
    def area(self) -> float:
        return self.width * self.height

    def __and__(self, other: "Box") -> "Box":
        return Box(max(self[0], other[0]), max(self[1], other[1]), *map(min, self[2:], other[2:]))

    def __or__(self, other: "Box") -> "Box":
        return Box(min(self[0], other[0]), min(self[1], other[1]), *map(max, self[2:], other[2:]))

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def scaled(self, across: float, down: float | None = None) -> "Box":
        down = down or across
        return Box(self.left * across, self.top * down, self.right * across, self.bottom * down)


@dataclass(frozen=True)
class FoundPicture:
    __pydantic_config__ = _AS_JSON

    link: str = ""
    """Where the image is. It is emptied once the image has been looked for."""
    caption: str | None = None
    page: str | None = None
    start: int = 0
    """The offset of the text that it stands nearest to."""
    look: str = ""
    thumbnail: bytes | None = None
    left_out: str | None = None
    """Why it is taken for no picture, such as "heading"."""
    problem: str | None = None
    """Why it has no thumbnail."""
    position: int | None = None
    """Of its page in a PDF, counted from 1."""
    box: Box | None = None
    """In shares of that page's width and height."""
    crop: Box | None = None
    """The part of a linked image that is shown, in shares of it."""


@dataclass(frozen=True)
class PageView:
    """A small image of a PDF's page, on which a reviewer can draw a region."""

    __pydantic_config__ = _AS_JSON

    position: int
    page: str
    start: int
    image: bytes


def look_of_bits(bits: int) -> str:
    """The letter keeps a spreadsheet from taking it for a number."""
    return f"p{bits:0{LOOK_BITS // 4}x}"


def bits_apart(one: str, other: str) -> int:
    return (int(one[1:], 16) ^ int(other[1:], 16)).bit_count()
