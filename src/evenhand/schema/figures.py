"""The figures of the coded pictures, each in the counts that it belongs to."""

from collections.abc import Iterator, Sequence

import polars as pl

from evenhand.schema.audit import Results
from evenhand.schema.codings import parse_coding
from evenhand.schema.findings import OF_PICTURES
from evenhand.schema.places import Places, in_section

_FIGURES, _AGES, _FRONT, _ACTIVITIES = OF_PICTURES
_COUNTED = {"row": pl.UInt32, "measure": pl.String, "term": pl.String, "gender": pl.String}


def coded_pictures(results: Results, fields: Sequence[str]) -> pl.DataFrame:
    """Numbered as `row`, with a column "by FIELD" for the group that each is in."""
    coded = results.every_picture.filter(pl.col("left_out").is_null(), pl.col("coding").is_not_null())
    if not fields or coded.is_empty():
        return coded.with_row_index("row")
    places, pieces = Places(results.tables), []
    for chunk in results.tables.chunks():
        rows = coded.join(chunk.documents, on="document", how="semi", maintain_order="left")
        rows = rows.with_columns(places.locate(rows, field, chunk).alias(f"by {field}") for field in fields)
        if "page" in fields and "page" not in results.tables.columns:
            # A page that holds a picture and no text is no section's.
            is_own = pl.col("page").is_null() | (pl.col("page") == in_section(rows, chunk.sections, "page"))
            rows = rows.with_columns(pl.when(is_own).then("by page").otherwise("page").alias("by page"))
        pieces.append(rows)
    return pl.concat(pieces).with_row_index("row")


def counted_figures(coded: pl.DataFrame) -> pl.DataFrame:
    """A row for each figure and each `measure` and `term` that counts it, with its picture's columns."""
    return pl.DataFrame(list(_counted(coded)), schema=_COUNTED, orient="row").join(
        coded, on="row", maintain_order="left"
    )


def _counted(coded: pl.DataFrame) -> Iterator[tuple[int, str, str | None, str]]:
    for row, coding in coded.select("row", "coding").iter_rows():
        for gender, age, activity, is_in_front in parse_coding(coding).figures:
            yield row, _FIGURES, None, gender
            yield row, _AGES, age, gender
            if is_in_front:
                yield row, _FRONT, None, gender
            if activity:
                yield row, _ACTIVITIES, activity, gender
