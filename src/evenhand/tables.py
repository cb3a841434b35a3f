"""Turns documents, mentions and flags into the tables of an audit."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from operator import attrgetter
from typing import TYPE_CHECKING

import polars as pl
from pydantic import TypeAdapter

from evenhand.model.audit import DOCUMENTS, SECTIONS, Description, metadata_name
from evenhand.model.corrections import COLUMNS, Outcome
from evenhand.model.documents import Document, Section
from evenhand.model.findings import Finding
from evenhand.model.places import locate

if TYPE_CHECKING:
    from spacy.tokens import Doc

_SECTION_FIELDS = attrgetter("start", "end", "heading", "page", "chapter", "kind")
_WORD_CHARACTER = re.compile(r"[^\W_]")


def from_objects(objects: Iterable[object], schema: pl.Schema) -> pl.DataFrame:
    rows = [[getattr(item, column) for column in schema] for item in objects]
    return pl.DataFrame(rows, schema=schema, orient="row")


def documents_table(documents: Sequence[Document]) -> pl.DataFrame:
    """Sentences and words are 0 until `with_sizes` fills them in from the parsed text."""
    rows = [(item.id, item.source, item.text, item.is_record, 0, 0) for item in documents]
    fields = dict.fromkeys(field for document in documents for field in document.metadata)
    return pl.DataFrame(rows, schema=DOCUMENTS, orient="row").with_columns(
        pl.Series(metadata_name(field), [item.metadata.get(field) for item in documents], dtype=pl.String)
        for field in fields
    )


def section_rows(document: Document, doc: "Doc") -> list[tuple[object, ...]]:
    """Rows of SECTIONS. A sentence counts for the section in which its first word lies."""
    sections = document.sections or (Section(0, len(document.text)),)
    starts = [section.start for section in sections]
    sentences: Counter[int] = Counter()
    words: Counter[int] = Counter()
    for sentence in doc.sents:
        places = [
            max(bisect_right(starts, token.idx) - 1, 0)
            for token in sentence
            if _WORD_CHARACTER.search(token.text)
        ]
        sentences.update(places[:1])
        words.update(places)
    return [
        (document.id, *_SECTION_FIELDS(section), sentences[index], words[index])
        for index, section in enumerate(sections)
    ]


def sections_table(rows: list[tuple[object, ...]]) -> pl.DataFrame:
    return pl.DataFrame(rows, schema=SECTIONS, orient="row")


def with_sizes(documents: pl.DataFrame, sections: pl.DataFrame) -> pl.DataFrame:
    sizes = sections.group_by("document").agg(pl.col("sentences", "words").sum())
    return documents.update(sizes, on="document")


def describe_corpus(documents: pl.DataFrame, sections: pl.DataFrame, by: Sequence[str]) -> list[Description]:
    sizes = (pl.col("document").n_unique(), pl.col("sentences", "words").sum())
    descriptions = [Description(None, None, *sections.select(*sizes).row(0))]
    for field in by:
        groups = sections.group_by(
            locate(sections, field, documents, sections).alias("group"), maintain_order=True
        )
        descriptions += [Description(field, *row) for row in groups.agg(*sizes).iter_rows()]
    return descriptions


def findings_table(findings: Sequence[Finding]) -> pl.DataFrame:
    """Each dictionary becomes a struct with every key that any finding has, null where one lacks it."""
    return pl.DataFrame(
        TypeAdapter(list[Finding]).dump_python(list(findings), mode="json"), infer_schema_length=None
    ).cast({pl.Null: pl.String})


def outcomes_table(outcomes: Sequence[Outcome]) -> pl.DataFrame:
    schema = {
        "row": pl.Int64,
        **dict.fromkeys(COLUMNS, pl.String),
        "matched": pl.Boolean,
        "message": pl.String,
    }
    rows = [(item.row, *astuple(item.correction), item.matched, item.message) for item in outcomes]
    return pl.DataFrame(rows, schema=schema, orient="row")
