"""Which group, such as a chapter or a grade, a place in the text belongs to."""

import re

import polars as pl

from evenhand.model.audit import DOCUMENTS
from evenhand.model.errors import EvenhandError

NO_VALUE = "(none)"

_OF_SECTIONS = {"chapter": "chapter", "heading": "heading", "page": "page", "part": "kind", "kind": "kind"}
_OF_DOCUMENTS = {"file": "source", "source": "source", "document": "document"}


def check_field(field: str, documents: pl.DataFrame, option: str = "--by") -> None:
    metadata = _metadata(documents)
    if field not in (*metadata, *_OF_SECTIONS, *_OF_DOCUMENTS):
        choices = dict.fromkeys((*metadata, "chapter", "file", "document", "heading", "page", "part"))
        raise EvenhandError(
            f"{option} {field}: the input has no such field. Use one of: {', '.join(choices)}."
        )


def locate(rows: pl.DataFrame, field: str, documents: pl.DataFrame, sections: pl.DataFrame) -> pl.Series:
    """The group of each row of a table with `document` and `start`. A user's column outranks our fields."""
    check_field(field, documents)
    if field in _metadata(documents) or field in _OF_DOCUMENTS:
        column = field if field in documents.columns else _OF_DOCUMENTS[field]
        labels = documents.select("document", label=pl.col(column))
        found = rows.select("document").join(labels, on="document", how="left", maintain_order="left")[
            "label"
        ]
    else:
        found = in_section(rows, _section_labels(_OF_SECTIONS[field], documents, sections), "label")
    return found.cast(pl.String).str.strip_chars().replace("", None).fill_null(NO_VALUE).alias(field)


def in_section(rows: pl.DataFrame, sections: pl.DataFrame, column: str) -> pl.Series:
    """For each row, a column of the last section that starts at or before it."""
    places = rows.select("document", "start").with_row_index().sort("start")
    starts = sections.select("document", "start", column).sort("start", maintain_order=True)
    return places.join_asof(starts, on="start", by="document", check_sortedness=False).sort("index")[column]


def groups(field: str, documents: pl.DataFrame, sections: pl.DataFrame) -> list[str]:
    """Every group of a field: in reading order, or for a user's column in natural order (2 before 10)."""
    labels: list[str] = locate(sections, field, documents, sections).unique(maintain_order=True).to_list()
    return sorted(labels, key=_natural_order) if field in _metadata(documents) else labels


def _metadata(documents: pl.DataFrame) -> list[str]:
    return [column for column in documents.columns if column not in DOCUMENTS]


def _section_labels(column: str, documents: pl.DataFrame, sections: pl.DataFrame) -> pl.DataFrame:
    labelled = sections.select("document", "start", label=pl.col(column)).join(
        documents.select("document", "source"), on="document", how="left", maintain_order="left"
    )
    if column == "kind":
        return labelled
    label, source = pl.col("label"), pl.col("source")
    # Two books may each have an "Introduction" or a page 12, and those are not one group.
    is_ambiguous = source.n_unique().over("label") > 1
    label = pl.when(is_ambiguous).then(source + ": " + label).otherwise(label)
    return labelled.with_columns(label=label.fill_null(source) if column == "chapter" else label)


def _natural_order(label: str) -> tuple[bool, list[tuple[int, str]]]:
    pieces = re.split(r"([0-9]+)", label.casefold())
    digits = [piece.lstrip("0") for piece in pieces]
    return label == NO_VALUE, [
        (len(digits[index]), digits[index]) if index % 2 else (0, piece) for index, piece in enumerate(pieces)
    ]
