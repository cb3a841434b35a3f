"""The tables of an audit's pictures. docs/pictures.md describes each column."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import polars as pl

from evenhand.schema.chunks import streamed

PICTURES = pl.Schema(
    dict.fromkeys(("picture", "document", "page", "caption", "chapter", "heading"), pl.String)
    | dict.fromkeys(("coding", "first_coding", "second_coding", "carried_from"), pl.String)
    | dict.fromkeys(("left_out", "problem"), pl.String)
    | dict.fromkeys(("start", "position"), pl.Int64)
    | dict.fromkeys(("left", "top", "right", "bottom"), pl.Float64)
    | {"look": pl.String, "found_as": pl.String, "number": pl.Int64, "settled": pl.Boolean}
)
"""Of those that are offered, and of those left out. `found_as` is `left_out` before any correction."""
SIDES = ("left", "top", "right", "bottom")
DRAWN = "drawn"
"""The `found_as` of a region that a reviewer drew."""

THUMBNAILS = pl.Schema(
    {
        "document": pl.String,
        "look": pl.String,
        "position": pl.Int64,
        "page": pl.String,
        "start": pl.Int64,
        "image": pl.Binary,
    }
)
"""A row has a `look`, or else is the view of a PDF's page and has the three columns that follow."""

MOST_BYTES_IN_MEMORY = 20_000_000
"""An audit with more bytes of thumbnails than this is a large one, however few its words."""
NAMES = ("pictures", "left_out_pictures", "thumbnails")
"""Each is a field of `Labels` and of `Results`."""


def no_pictures() -> pl.LazyFrame:
    return pl.LazyFrame(schema=PICTURES)


def no_thumbnails() -> pl.LazyFrame:
    return pl.LazyFrame(schema=THUMBNAILS)


class Coverage(NamedTuple):
    """How much of an audit's pictures its counts rest on."""

    pictures: int
    coded: int
    carried: int
    """Coded as a picture of another edition was, which looks alike but not the same."""
    crowds: int
    left_out: int


@dataclass(frozen=True, kw_only=True)
class WithPictures:
    pictures: pl.LazyFrame = field(default_factory=no_pictures)
    left_out_pictures: pl.LazyFrame = field(default_factory=no_pictures)
    thumbnails: pl.LazyFrame = field(default_factory=no_thumbnails)

    @cached_property
    def every_picture(self) -> pl.DataFrame:
        """In reading order, with those left out."""
        return streamed(pl.concat([self.pictures, self.left_out_pictures])).sort(
            "number", maintain_order=True
        )

    @cached_property
    def coverage(self) -> Coverage:
        offered = self.every_picture.filter(pl.col("left_out").is_null())
        return Coverage(
            offered.height,
            offered["coding"].count(),
            offered["carried_from"].count(),
            int(offered["coding"].str.ends_with("crowd").sum()),
            self.every_picture.height - offered.height,
        )
