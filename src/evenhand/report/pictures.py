"""Ties each count of figures to the pictures that show them, as thumbnails small enough to mail."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl

from evenhand.report.drawer import Count, Drawer, Passage, Rows, Source
from evenhand.report.passages import page_name
from evenhand.schema.audit import Results
from evenhand.schema.figures import coded_pictures, counted_figures
from evenhand.schema.findings import OF_PICTURES, Finding
from evenhand.storage.thumbnails import images_of

MAX_THUMBNAIL_BYTES = 4_000_000
"""Of all that a page holds, as it holds them."""
_SIZES = ((250, 260), (600, 170), (1_500, 110))
"""Up to so many pictures, so many pixels."""


class Small(NamedTuple):
    data: bytes
    height: int


def shrunk(image: bytes | None, pixels: int, quality: int = 55) -> Small | None:
    """None for no image, and for an SVG drawing."""
    from evenhand.storage import images

    if not image or images.media_type(image) != "image/jpeg":
        return None
    opened = images.unpacked(image)
    opened.thumbnail((pixels, pixels), reducing_gap=1)
    return Small(images.packed(opened, pixels, quality), opened.height)


def place_of(picture: Mapping[str, Any]) -> str:
    return " · ".join(filter(None, (picture["chapter"] or picture["document"], page_name(picture["page"]))))


class Gallery:
    def __init__(self, results: Results, drawer: Drawer) -> None:
        self._results, self._drawer = results, drawer
        self._pictures = results.every_picture.filter(pl.col("left_out").is_null())
        self._source = Source(self._pictures.height, self._passages)

    def all(self) -> Count:
        return self._where("All pictures", pl.lit(True))

    def coded(self) -> Count:
        return self._where("Coded pictures", pl.col("coding").is_not_null())

    def carried(self) -> Count:
        return self._where("Pictures whose coding was carried over", pl.col("carried_from").is_not_null())

    def crowds(self) -> Count:
        return self._where("Pictures of a crowd", pl.col("coding").str.ends_with("crowd"))

    def showing(self, title: str, finding: Finding, gender: str) -> Count:
        """A picture is listed once, however many such figures it shows."""
        figures = self._figures.filter(
            pl.col("term").eq_missing(finding.term),
            pl.col(f"by {finding.by}") == finding.group if finding.by else True,
            measure=finding.measure,
            gender=gender,
        )
        return self._where(
            f"{title}, picture by picture", pl.col("picture").is_in(figures["picture"].implode())
        )

    @cached_property
    def _figures(self) -> pl.DataFrame:
        fields = {it.by for it in self._results.findings if it.by and it.measure in OF_PICTURES}
        return counted_figures(coded_pictures(self._results, sorted(fields)))

    def _where(self, title: str, condition: pl.Expr) -> Count:
        rows = self._pictures.with_row_index("row").filter(condition)["row"]
        return self._drawer.count(title, self._source, rows.to_numpy())

    def _passages(self, rows: Rows) -> Iterator[Passage]:
        shown = self._pictures[rows]
        addresses = self._addresses(shown)
        for row in shown.iter_rows(named=True):
            coding = row["coding"] or "not coded"
            image = addresses.get(row["look"], "")
            lack = f"The image {row['problem']}." if row["problem"] else "No room here for its thumbnail."
            note = " ".join(filter(None, (row["caption"], "" if image else lack)))
            facets = (("Chapter", row["chapter"] or ""), ("Coded", "Yes" if row["coding"] else "No"))
            yield Passage(coding[0].upper() + coding[1:], 0, 0, place_of(row), note, facets, image=image)

    def _addresses(self, shown: pl.DataFrame) -> dict[str, str]:
        """By look, for as many as there is room for. Those with people come first."""
        has_people = pl.col("coding").ne("no people")
        distinct = shown.unique("look", keep="first", maintain_order=True)
        distinct = distinct.sort(has_people, descending=True, nulls_last=True, maintain_order=True).head(
            _SIZES[-1][0]
        )
        pixels = next(pixels for most, pixels in _SIZES if distinct.height <= most)
        addresses, room = {}, MAX_THUMBNAIL_BYTES
        for look, image in zip(distinct["look"], images_of(distinct, self._results.thumbnails), strict=True):
            small = shrunk(image, pixels)
            kind, data = ("jpeg", small.data) if small else ("svg+xml", image)
            if data and len(address := f"data:image/{kind};base64,{b64encode(data).decode()}") <= room:
                addresses[look], room = address, room - len(address)
        return addresses


def pictures_sheet(results: Results, most: int) -> pl.DataFrame:
    offered = results.every_picture.filter(pl.col("left_out").is_null()).head(most)
    figures = counted_figures(coded_pictures(results, [])).filter(measure=OF_PICTURES[0])
    genders = {"female": "female", "male": "male", "unclear": "unknown"}
    counts = figures.group_by("picture").agg(
        **{name: (pl.col("gender") == it).sum() for name, it in genders.items()}
    )
    return offered.join(counts, on="picture", how="left", maintain_order="left").select(
        *("document", "chapter", "heading", "page", "caption"),
        pl.col("coding").fill_null("not coded"),
        pl.when(pl.col("coding").is_not_null()).then(pl.col(*genders).fill_null(0)),
        "picture",
    )
