"""The workbook in which pictures are coded without the app."""

from collections import Counter
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl
from xlsxwriter import Workbook

from evenhand.report.pictures import place_of, shrunk
from evenhand.report.spreadsheet import as_text
from evenhand.schema.codings import CROWD, KINDS, MOST_FIGURES, NO_PEOPLE, NOT_A_PICTURE, Coding, parse_coding
from evenhand.storage.thumbnails import images_of

_PIXELS, _LEFT_OUT_PIXELS = 420, 140
_COUNTS = range(3, 3 + len(KINDS))
_OTHER, _DETAILS, _SECOND, _KEY = range(_COUNTS.stop, _COUNTS.stop + 4)


def write_coding_sheet(
    pictures: pl.DataFrame, thumbnails: pl.LazyFrame, activities: Sequence[str], path: Path
) -> None:
    packed = BytesIO()
    workbook = Workbook(packed, {"in_memory": True})
    distinct = pictures.unique("look", keep="first", maintain_order=True)
    is_offered = pl.col("left_out").is_null()
    for name, rows, pixels in (
        ("Pictures", is_offered, _PIXELS),
        ("Left out", ~is_offered, _LEFT_OUT_PIXELS),
    ):
        _write_pictures(workbook, name, distinct.filter(rows), thumbnails, pixels)
    help_sheet = workbook.add_worksheet("How to code")
    help_sheet.set_column(0, 0, 110, workbook.add_format({"text_wrap": True}))
    help_sheet.write_column(0, 0, _help(activities))
    workbook.close()
    path.write_bytes(packed.getvalue())


def _write_pictures(
    workbook: Any, name: str, pictures: pl.DataFrame, thumbnails: pl.LazyFrame, pixels: int
) -> None:
    sheet = workbook.add_worksheet(name)
    cell = {"text_wrap": True, "valign": "top"}
    plain, typed = workbook.add_format(cell), workbook.add_format(cell | {"bg_color": "#fffbe6", "border": 4})
    headers = ["Picture", "Place", "Caption", *(several.capitalize() for _, several in KINDS.values())]
    headers += ["Other", "Details", "Second reviewer", "Key"]
    sheet.write_row(0, 0, headers, workbook.add_format(cell | {"bold": True, "bg_color": "#efece4"}))
    sheet.set_column_pixels(0, 0, pixels + 10, plain)
    for first, last, width in (
        (1, 2, 18),
        (_COUNTS[0], _COUNTS[-1], 8),
        (_OTHER, _OTHER, 12),
        (_DETAILS, _KEY, 26),
    ):
        sheet.set_column(first, last, width, plain)
    sheet.set_column(_SECOND, _SECOND, 26, plain, {"hidden": not pictures["second_coding"].count()})
    sheet.freeze_panes(1, 1)
    images = images_of(pictures, thumbnails)
    for y, (row, image) in enumerate(zip(pictures.iter_rows(named=True), images, strict=True), 1):
        small = shrunk(image, pixels, quality=70)
        if small:
            options = {"image_data": BytesIO(small.data), "object_position": 1, "x_offset": 4, "y_offset": 4}
            sheet.insert_image(y, 0, "picture.jpg", options | {"description": "The picture to code"})
        else:
            sheet.write_string(y, 0, f"See the book: this image {row['problem'] or 'is an SVG drawing'}.")
        sheet.set_row_pixels(y, max(small.height + 10 if small else 0, 80))
        caption = f"Left out: {row['left_out']}" if row["left_out"] else row["caption"]
        if row["carried_from"]:
            caption = f"Carried over: check it. {caption or ''}".strip()
        for x, text in (
            (1, place_of(row)),
            (2, caption),
            (_SECOND, row["second_coding"]),
            (_KEY, row["look"]),
        ):
            sheet.write_string(y, x, as_text(text) or "", plain)
        sheet.write_row(y, _COUNTS[0], _cells(row["coding"]), typed)
    whole = {"validate": "integer", "criteria": "between", "minimum": 0, "maximum": MOST_FIGURES}
    last = max(pictures.height, 1)
    sheet.data_validation(1, _COUNTS[0], last, _COUNTS[-1], whole)
    sheet.data_validation(
        1, _OTHER, last, _OTHER, {"validate": "list", "source": [NO_PEOPLE, CROWD, NOT_A_PICTURE]}
    )


def _cells(written: str | None) -> list[int | str | None]:
    if written is None:
        return [None] * (len(KINDS) + 2)
    coding = parse_coding(written)
    counts = Counter(figure[:2] for figure in coding.figures)
    described = tuple(figure for figure in coding.figures if figure.activity or figure.is_in_front)
    other = CROWD if coding.has_crowd else None if coding.figures else written
    return [*(counts[kind] or None for kind in KINDS), other, str(Coding(described)) if described else None]


def _help(activities: Sequence[str]) -> list[str]:
    return [
        "Count the people in each picture under Girls, Boys, Women and Men, or else as Unclear.",
        f"Under Other, choose “{NO_PEOPLE}”, “{CROWD}” or “{NOT_A_PICTURE}”. A blank row is not coded.",
        "Details is optional. Say which of those counted do what, and who is in front, as in: "
        "woman housework front; 2 boys play",
        f"The activities are: {', '.join(activities)}.",
        "A picture that the book repeats has one row, and counts each time it appears.",
        "“Carried over” marks a coding made for a picture of another edition that looks alike. "
        "Check that nobody was redrawn: giving this workbook back confirms it.",
        "To bring back something on the sheet Left out, code it there. Leave the column Key as it is.",
        "Save the workbook and give it to the app's Pictures screen, or run: "
        "evenhand pictures FOLDER --codings FILE",
    ]
