"""Which group, such as a chapter or a grade, a place in the text belongs to."""

import re
from collections.abc import Sequence

import polars as pl

from evenhand.schema.audit import DOCUMENTS, Description
from evenhand.schema.chunks import Chunk, Tables
from evenhand.schema.errors import EvenhandError

NO_VALUE = "(none)"

_OF_SECTIONS = {"chapter": "chapter", "heading": "heading", "page": "page", "part": "kind", "kind": "kind"}
_OF_DOCUMENTS = {"file": "source", "source": "source", "document": "document"}


def check_field(field: str, columns: Sequence[str], option: str = "--by") -> None:
    """`columns` are those of the documents."""
    metadata = _metadata(columns)
    if field not in (*metadata, *_OF_SECTIONS, *_OF_DOCUMENTS):
        choices = dict.fromkeys((*metadata, "chapter", "file", "document", "heading", "page", "part"))
        raise EvenhandError(
            f"{option} {field}: the input has no such field. Use one of: {', '.join(choices)}."
        )


class Places:
    """The groups of one corpus. A user's column outranks our field of the same name."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._metadata = _metadata(tables.columns)
        self._ambiguous: dict[str, pl.Series] = {}

    def locate(self, rows: pl.DataFrame, field: str, chunk: Chunk) -> pl.Series:
        """The group of each row of a table with `document` and `start`."""
        if field in self._metadata or field in _OF_DOCUMENTS:
            column = field if field in self._tables.columns else _OF_DOCUMENTS[field]
            labels = chunk.documents.select("document", label=pl.col(column))
            found = rows.select("document").join(labels, on="document", how="left", maintain_order="left")
        else:
            found = in_section(rows, self._labelled(_OF_SECTIONS[field], chunk), "label").to_frame()
        label = found["label"].cast(pl.String).str.strip_chars()
        return label.replace("", None).fill_null(NO_VALUE).alias(field)

    def describe(self, field: str) -> list[Description]:
        """The size of every group of a field, in reading order."""
        sizes = pl.concat(
            chunk.sections.group_by(
                self.locate(chunk.sections, field, chunk).alias("group"), maintain_order=True
            ).agg(pl.col("document").n_unique(), pl.col("sentences", "words").sum())
            for chunk in self._tables.chunks()
        )
        return [Description(field, *row) for row in sizes.group_by("group", maintain_order=True).sum().rows()]

    def groups(self, field: str) -> list[str]:
        """Every group of a field: in reading order, or for a user's column in natural order (2 before 10)."""
        labels = [str(description.group) for description in self.describe(field)]
        return sorted(labels, key=_natural_order) if field in self._metadata else labels

    def _labelled(self, column: str, chunk: Chunk) -> pl.DataFrame:
        labelled = _with_sources(column, chunk)
        if column == "kind":
            return labelled
        label, source = pl.col("label"), pl.col("source")
        is_ambiguous = label.is_in(self._in_several_files(column).implode())
        label = pl.when(is_ambiguous).then(source + ": " + label).otherwise(label)
        return labelled.with_columns(label=label.fill_null(source) if column == "chapter" else label)

    def _in_several_files(self, column: str) -> pl.Series:
        """Two books may each have an "Introduction" or a page 12, and those are not one group."""
        if column not in self._ambiguous:
            uses = (_with_sources(column, chunk).select("label", "source") for chunk in self._tables.chunks())
            labels = pl.concat(pairs.drop_nulls().unique() for pairs in uses).unique()["label"]
            self._ambiguous[column] = labels.filter(labels.is_duplicated()).unique()
        return self._ambiguous[column]


def in_section(rows: pl.DataFrame, sections: pl.DataFrame, column: str) -> pl.Series:
    """For each row, a column of the last section that starts at or before it."""
    places = rows.select("document", "start").with_row_index().sort("start")
    starts = sections.select("document", "start", column).sort("start", maintain_order=True)
    return places.join_asof(starts, on="start", by="document", check_sortedness=False).sort("index")[column]


def _metadata(columns: Sequence[str]) -> list[str]:
    return [column for column in columns if column not in DOCUMENTS]


def _with_sources(column: str, chunk: Chunk) -> pl.DataFrame:
    return chunk.sections.select("document", "start", label=pl.col(column)).join(
        chunk.documents.select("document", "source"), on="document", how="left", maintain_order="left"
    )


def _natural_order(label: str) -> tuple[bool, list[tuple[int, str]]]:
    pieces = re.split(r"([0-9]+)", label.casefold())
    digits = [piece.lstrip("0") for piece in pieces]
    return label == NO_VALUE, [
        (len(digits[index]), digits[index]) if index % 2 else (0, piece) for index, piece in enumerate(pieces)
    ]
