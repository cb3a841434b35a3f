"""Turns the kept labels of segments into an audit's tables, on disk, a few thousand rows at a time."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from pathlib import Path

import polars as pl

from evenhand.english import assets
from evenhand.people.stitching import stitched
from evenhand.schema.audit import DOCUMENTS, SCANNED_WORDS, SECTIONS, Labels, metadata_name
from evenhand.schema.documents import Document, Section, Skipped
from evenhand.schema.errors import EvenhandError
from evenhand.schema.mention_columns import FLAGS, MENTIONS, TURNS
from evenhand.schema.picture_tables import NAMES, PICTURES, THUMBNAILS
from evenhand.storage.scratch import sink
from evenhand.workflows.audit.intake import Intake, Planned
from evenhand.workflows.audit.label_cache import KeptLabels
from evenhand.workflows.audit.labelling import placed
from evenhand.workflows.audit.picture_rows import PictureRows
from evenhand.workflows.audit.shared_passages import PassagePeople

_ROWS_A_FILE = 40_000
_CHARACTERS_A_FILE = 8_000_000
_SECTION_FIELDS = attrgetter("start", "end", "heading", "page", "chapter", "kind")
_MENTION_FIELDS, _FLAG_FIELDS = attrgetter(*MENTIONS), attrgetter(*FLAGS)
_TURN_FIELDS = attrgetter(*TURNS)


def documents_schema(fields: Iterable[str]) -> pl.Schema:
    return pl.Schema(DOCUMENTS | {metadata_name(field): pl.String() for field in fields})


def assemble(intake: Intake, kept: KeptLabels, failures: Mapping[bytes, str], folder: Path) -> Labels:
    """A document with a segment in `failures` is skipped whole, lest half a count pass for all of it."""
    tables = _Tables(folder, list(intake.fields), PassagePeople(intake.holders))
    failed = []
    for document, plan in intake:
        if cause := next((failures[planned.key] for planned in plan if planned.key in failures), None):
            failed.append(Skipped(_name(document), f"could not be labelled ({cause})"))
        else:
            tables.add(document, plan, kept)
    if len(failed) == intake.documents:
        raise EvenhandError(f"there is nothing to audit: {failed[0].source} {failed[0].reason}.")
    return Labels(
        assets.versions(),
        documents=tables.documents.scan(),
        sections=tables.sections.scan(),
        scanned_words=tables.scanned_words.scan(),
        mentions=tables.mentions.scan(),
        flags=tables.flags.scan().with_columns(decision=pl.lit(None, pl.String)),
        turns=tables.turns.scan(),
        pictures=tables.pictures["pictures"].scan(),
        left_out_pictures=tables.pictures["left_out_pictures"].scan(),
        thumbnails=tables.pictures["thumbnails"].scan(),
        skipped=[*intake.skipped, *failed],
        left_out=intake.left_out,
        recognised=intake.recognised,
    )


def _name(document: Document) -> str:
    return f"{document.source}, item {document.id}" if document.is_record else document.source


class _Tables:
    def __init__(self, folder: Path, fields: list[str], passages: PassagePeople) -> None:
        self._fields, self._passages = fields, passages
        self.documents = _Table(folder / "documents", documents_schema(fields))
        self.sections = _Table(folder / "sections", SECTIONS)
        self.scanned_words = _Table(folder / "scanned_words", SCANNED_WORDS)
        self.mentions = _Table(folder / "mentions", MENTIONS)
        self.flags = _Table(folder / "flags", FLAGS)
        self.turns = _Table(folder / "turns", TURNS)
        self.pictures = {
            name: _Table(folder / name, THUMBNAILS if name == "thumbnails" else PICTURES) for name in NAMES
        }
        self._picture_rows = PictureRows()

    def add(self, document: Document, plan: list[Planned], kept: KeptLabels) -> None:
        sections = document.sections or (Section(0, len(document.text)),)
        starts = [section.start for section in sections]
        sentences, words = [0] * len(sections), [0] * len(sections)
        # Most documents are one segment, which is then unpacked once.
        labels = lru_cache(maxsize=1)(lambda number: kept.get(plan[number].key))
        for number, planned in enumerate(plan):
            found = labels(number)
            for start, its_sentences, its_words in found.sizes:
                index = max(bisect_right(starts, planned.offset + start) - 1, 0)
                sentences[index] += its_sentences
                words[index] += its_words
            for flag in found.flags:
                self.flags.add(
                    _FLAG_FIELDS(self._passages.naming_its_items(placed(flag, document.id, planned.offset)))
                )
            for turn in found.turns:
                self.turns.add(_TURN_FIELDS(turn.placed(document.id, planned.offset)))
        for section, *size in zip(sections, sentences, words, strict=True):
            self.sections.add((document.id, *_SECTION_FIELDS(section), *size))
        for name, picture, weight in self._picture_rows.of(document):
            self.pictures[name].add(picture, weight)
        for word in (word for page in document.scanned for word in page.words):
            self.scanned_words.add((document.id, *word))
        places = [(planned.offset, planned.segment.lead_in) for planned in plan]
        lead_in = [it for it in labels(0).mentions if it.start < places[0][1]] if document.passage else []
        mentions = stitched(document.id, places, lambda number: labels(number).mentions)
        for mention in self._passages.shared(document, lead_in, mentions):
            self.mentions.add(_MENTION_FIELDS(mention))
        row = (
            document.id,
            document.source,
            document.text,
            document.is_record,
            sum(sentences),
            sum(words),
            document.passage and document.passage.holder,
        )
        self.documents.add((*row, *map(document.metadata.get, self._fields)), len(document.text))


class _Table:
    def __init__(self, folder: Path, schema: pl.Schema) -> None:
        self._folder, self._schema = folder, schema
        self._files: list[Path] = []
        self._rows: list[Sequence[object]] = []
        self._characters = 0
        folder.mkdir(parents=True)

    def add(self, row: Sequence[object], characters: int = 0) -> None:
        self._rows.append(row)
        self._characters += characters
        if len(self._rows) >= _ROWS_A_FILE or self._characters >= _CHARACTERS_A_FILE:
            self._write()

    def scan(self) -> pl.LazyFrame:
        if self._rows or not self._files:
            self._write()
        return pl.scan_parquet(self._files, glob=False, hive_partitioning=False)

    def _write(self) -> None:
        self._files.append(self._folder / f"{len(self._files)}.parquet")
        sink(pl.LazyFrame(self._rows, schema=self._schema, orient="row"), self._files[-1], "lz4")
        self._rows, self._characters = [], 0
