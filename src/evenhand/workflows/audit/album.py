"""`Album`, what is needed to code an audit's pictures."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import polars as pl

from evenhand import review
from evenhand.schema import codings
from evenhand.schema.audit import Results
from evenhand.schema.chunks import streamed
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_path
from evenhand.schema.pictures import Box
from evenhand.stats.agreement import agreements
from evenhand.storage import folders
from evenhand.storage.thumbnails import images_of
from evenhand.workflows.audit import measuring, sheets

Cells = dict[str, str]

_AGREEMENT = {"aspect": pl.String, "pictures": pl.Int64, "agreed": pl.Int64, "kappa": pl.Float64}


class Album:
    """It changes nothing. The rows that it makes are for `Review.amend`."""

    def __init__(self, results: Results) -> None:
        self._results = results

    @cached_property
    def left_out(self) -> pl.DataFrame:
        """What was taken for a border, a heading or an icon. The columns are those of `Audit.pictures`."""
        return self._results.left_out_pictures.collect()

    @cached_property
    def pages(self) -> pl.DataFrame:
        """The pages of PDF files on which a region can be drawn."""
        views = self._results.thumbnails.filter(pl.col("look").is_null())
        return streamed(views.select("document", "position", "page"))

    @cached_property
    def activities(self) -> list[str]:
        """What a figure can be coded as doing."""
        return measuring.activities_of(self._results.settings)

    @cached_property
    def agreement(self) -> pl.DataFrame:
        """Between two reviewers, on the pictures that both coded."""
        return pl.DataFrame(agreements(self._results.every_picture), schema=_AGREEMENT, orient="row")

    @cached_property
    def differences(self) -> pl.DataFrame:
        """The unsettled pictures that two reviewers coded differently, or that only the second coded."""
        differs = pl.col("second_coding").is_not_null() & pl.col("second_coding").ne_missing(
            pl.col("first_coding")
        )
        return self._results.every_picture.filter(differs, ~pl.col("settled")).unique(
            "look", keep="first", maintain_order=True
        )

    def figures(self, coding: str) -> list[dict[str, Any]]:
        """Each figure of a coding, with its gender, age, activity and whether it is in front."""
        return [figure._asdict() for figure in codings.parse_coding(coding).figures]

    def thumbnail(self, picture: str) -> bytes | None:
        """A JPEG, or an SVG drawing as it is. None where the picture's `problem` says why."""
        rows = self._results.every_picture.filter(picture=picture)
        if rows.is_empty():
            raise EvenhandError(f"the audit has no picture {picture!r}.")
        return next(images_of(rows, self._results.thumbnails))

    def page_view(self, document: str, position: int) -> bytes | None:
        """A JPEG of one of `pages`."""
        view = self._results.thumbnails.filter(document=document, position=position)
        return next(iter(streamed(view.select("image"))["image"]), None)

    def region(self, document: str, position: int, box: Sequence[float]) -> Cells:
        """The row that adds a picture: its left, top, right and bottom, as shares of one of `pages`."""
        return asdict(review.region_row(self._results, document, position, Box(*box)))

    def codings_in(self, file: PathLike, action: str = codings.CODE) -> list[Cells]:
        """The codings of a filled-in sheet or a corrections file, as rows with this action."""
        rows = [row for _, row in sheets.read_corrections(as_path(file))]
        rows = [row for row in rows if row.action in codings.ACTIONS]
        if not rows:
            raise EvenhandError(f"{file} codes no picture. Fill in the coding sheet, and save it.")
        if action != codings.CODE:
            own = (row for row in rows if row.action == codings.CODE and row.value != codings.BRING_BACK)
            rows = [replace(row, action=action) for row in own]
        # A sheet comes back with the codings that it was written with, and those are no news.
        known = self._results.every_picture.drop_nulls("coding").filter(pl.col("carried_from").is_null())
        if action == codings.SETTLED:
            known = known.join(self.differences, on="look", how="anti")
        last = {row.target: row.value for row in rows if row.action == action}
        same = {look for look, coding in known.select("look", "coding").rows() if last.get(look) == coding}
        return [
            asdict(row)
            for row in rows
            if action == codings.SECOND or row.action != action or row.target not in same
        ]

    def amendment(self, rows: Sequence[Cells]) -> tuple[list[Cells], list[Cells]]:
        """What to add and remove for these rows. A picture that they code takes over what it inherited."""
        coded = {row["target"] for row in rows if row["action"] != codings.SECOND}
        carried = self._results.every_picture.drop_nulls("carried_from").select("carried_from", "look")
        heirs = {old: new for old, new in carried.rows() if new in coded}
        old = [row for _, row in self._results.correction_rows if row.target in heirs]
        renewed = [asdict(replace(row, target=heirs[row.target])) for row in old]
        return [*(row for row in renewed if row not in rows), *rows], [asdict(row) for row in old]

    def write_sheet(self, file: PathLike, *, blank: bool = False) -> None:
        """Write an Excel workbook with a row and a thumbnail a picture and, unless `blank`, the codings."""
        from evenhand.report import write_coding_sheet

        path = as_path(file)
        if path.suffix.lower() != ".xlsx":
            raise EvenhandError(f"{path}: the coding sheet is an Excel workbook. End its name with .xlsx.")
        is_disputed = pl.col("look").is_in(self.differences["look"].implode()) & (not blank)
        pictures = self._results.every_picture.with_columns(pl.when(is_disputed).then("second_coding"))
        if blank:
            was_offered = pl.col("coding").eq_missing(codings.NOT_A_PICTURE)
            pictures = pictures.with_columns(
                coding=None,
                carried_from=None,
                left_out=pl.when(was_offered).then("found_as").otherwise("left_out"),
            )
        with folders.explained(path.parent):
            write_coding_sheet(pictures, self._results.thumbnails, self.activities, path)
