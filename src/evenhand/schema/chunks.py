"""An audit's tables, read a few documents at a time, so that memory does not grow with the corpus."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, get_args

import polars as pl

from evenhand.schema.errors import EvenhandError
from evenhand.schema.mention_columns import TURNS

CHUNK_WORDS = 1_000_000
"""About this much text is in memory at once, or one whole document if that is longer."""

_WORDS_PER_DOCUMENT = 20
"""What a document weighs besides its words, so that a chunk of empty ones has an end too."""
_WORDS_PER_MENTION = 8
"""As in a story. A textbook has more."""

Table = Literal["documents", "sections", "mentions", "flags", "turns"]
TABLES: tuple[Table, ...] = get_args(Table)
Row = dict[str, Any]
"""Of any table, by column."""


def no_turns() -> pl.LazyFrame:
    return pl.LazyFrame(schema=TURNS)


@dataclass(frozen=True)
class Tables:
    """In every table a document's rows lie together, in the order of `documents`."""

    documents: pl.LazyFrame
    sections: pl.LazyFrame
    mentions: pl.LazyFrame
    flags: pl.LazyFrame
    turns: pl.LazyFrame = field(default_factory=no_turns)

    @cached_property
    def is_small(self) -> bool:
        """All of it is one chunk, of no more than the usual size."""
        return is_small(*streamed(self.documents.select(pl.len(), pl.col("words").sum())).row(0))

    @cached_property
    def columns(self) -> list[str]:
        """Of the documents."""
        return self.documents.collect_schema().names()

    @cached_property
    def are_all_records(self) -> bool:
        return bool(streamed(self.documents.select(pl.col("is_record").all())).item())

    @cached_property
    def sources(self) -> list[str]:
        return streamed(self.documents.select("source").unique(maintain_order=True))["source"].to_list()

    def chunks(self) -> Iterator["Chunk"]:
        if self.is_small:
            return iter([self._whole])
        return (Chunk(self, spans) for spans in self._spans)

    def with_rows(
        self, table: Table, rows: pl.Series, *columns: str
    ) -> Iterator[tuple["Chunk", pl.DataFrame]]:
        """These rows of a table, in the table's order, with the chunks that hold them."""
        rows = rows.cast(pl.Int64).unique().sort()
        for chunk in self.chunks():
            first, length = chunk.span(table)
            low, high = rows.search_sorted(first), rows.search_sorted(first + length)
            if low < high:
                yield chunk, chunk.read(table, *columns)[rows[low:high] - first]

    def sentences_at(self, rows: pl.DataFrame) -> pl.Series:
        """For each row, the sentence of the mention, flag or turn that has its `document` and `start`."""
        key = ("document", "start")
        places = rows.select(pl.col("document").cast(pl.String), pl.col("start").cast(pl.Int64))
        found = []
        for chunk in self.chunks():
            columns = (*key, "sentence_start", "sentence_end")
            turns = chunk.turns.select(*key, sentence_start="start", sentence_end="end", row="row")
            spans = pl.concat([chunk.read("mentions", *columns), chunk.read("flags", *columns), turns])
            spans = spans.join(places, on=key, how="semi", maintain_order="left").unique(key, keep="first")
            found.append(spans.select(*key, chunk.sentences(spans).str.strip_chars()))
        return places.join(pl.concat(found), on=key, how="left", maintain_order="left")["sentence"]

    @cached_property
    def _whole(self) -> "Chunk":
        return Chunk(self, {name: (0, height(getattr(self, name))) for name in TABLES})

    @cached_property
    def _spans(self) -> list[dict[Table, tuple[int, int]]]:
        """For each chunk, the first row and the number of rows that it has of each table."""
        weight = (pl.col("words") + _WORDS_PER_DOCUMENT).cum_sum()
        numbers = streamed(self.documents.select("document", chunk=weight // CHUNK_WORDS))
        spans: dict[int, dict[Table, tuple[int, int]]] = {number: {} for number in numbers["chunk"].unique()}
        for name in TABLES:
            runs = streamed(getattr(self, name).select(pl.col("document").rle()).unnest("document"))
            runs = runs.join(numbers, left_on="value", right_on="document", how="left", maintain_order="left")
            if runs["chunk"].has_nulls() or not runs["chunk"].is_sorted():
                raise EvenhandError(f"the {name} are not in the order of the documents. Run the audit again.")
            lengths = dict(runs.group_by("chunk").agg(pl.col("len").sum()).iter_rows())
            first = 0
            for number in sorted(spans):
                spans[number][name] = first, lengths.get(number, 0)
                first += lengths.get(number, 0)
        return [spans[number] for number in sorted(spans)]


class Chunk:
    """Some consecutive documents, each of them whole."""

    def __init__(self, tables: Tables, spans: dict[Table, tuple[int, int]]) -> None:
        self._tables, self._spans = tables, spans

    def span(self, table: Table) -> tuple[int, int]:
        """The first row and the number of rows."""
        return self._spans[table]

    def read(self, table: Table, *columns: str) -> pl.DataFrame:
        """These columns or all, and `row`: each row's number in the whole table."""
        first, length = self._spans[table]
        rows = self._scan(table).select(columns or pl.all()).collect()
        return rows.with_columns(row=pl.int_range(first, first + length, dtype=pl.Int64))

    def batches(self, *columns: str) -> Iterator[pl.DataFrame]:
        """The mentions as `read` gives them, in runs of whole sentences if a long book has too many."""
        first, length = self._spans["mentions"]
        size, starts = CHUNK_WORDS // _WORDS_PER_MENTION, [first]
        if length > size and not self._tables.is_small:
            sentences = self.read("mentions", "document", "sentence_start")
            rows = sentences.filter(pl.struct("document", "sentence_start").is_first_distinct())["row"]
            starts = rows.filter(((rows - first) // size).is_first_distinct()).to_list()
        for start, end in pairwise([*starts, first + length]):
            yield Chunk(self._tables, {"mentions": (start, end - start)}).read("mentions", *columns)

    @cached_property
    def documents(self) -> pl.DataFrame:
        """Without their text."""
        return self._scan("documents").drop("text").collect()

    @cached_property
    def sections(self) -> pl.DataFrame:
        return self._scan("sections").collect()

    @cached_property
    def turns(self) -> pl.DataFrame:
        return self.read("turns")

    @cached_property
    def texts(self) -> dict[str, str]:
        # Python slices a book in constant time, where Polars walks its bytes from the start.
        return dict(self._scan("documents").select("document", "text").collect().iter_rows())

    def sentences(self, rows: pl.DataFrame) -> pl.Series:
        """The sentence of each of some mentions or flags."""
        spans = rows.select("document", "sentence_start", "sentence_end").iter_rows()
        return pl.Series("sentence", [self.texts[name][start:end] for name, start, end in spans], pl.String)

    def _scan(self, table: Table) -> pl.LazyFrame:
        whole: pl.LazyFrame = getattr(self._tables, table)
        return whole.slice(*self._spans[table])


def streamed(query: pl.LazyFrame) -> pl.DataFrame:
    """The result of a query that reads much and gives little."""
    return query.collect(engine="streaming")


def height(table: pl.LazyFrame) -> int:
    return int(streamed(table.select(pl.len())).item())


def is_small(documents: int, words: int) -> bool:
    return words + documents * _WORDS_PER_DOCUMENT < CHUNK_WORDS
