"""The turns of speech that corrections give to someone else, found by their opening words."""

import re
from collections.abc import Sequence

import polars as pl

from evenhand.english.lexicon import FIRST_PERSON
from evenhand.review.matching import Finder, Reference
from evenhand.schema.chunks import Chunk, Row, Tables
from evenhand.schema.corrections import Correction
from evenhand.storage.scratch import Scratch

_WORD = re.compile(r"\w+")
_IS_FIRST_PERSON = pl.col("text").str.to_lowercase().is_in(list(FIRST_PERSON))


class SpokenTurns:
    def __init__(self, tables: Tables, corrections: Sequence[Correction]) -> None:
        self._table = tables.turns
        targets = [_target(it) for it in corrections if it.action == "speaker"]
        self._finder: Finder[int] = Finder(targets)
        self._turns: dict[int, Row] = {}
        self.voices: set[str] = set()
        """Whoever has an "I" in a turn that a row may mean."""
        for chunk in tables.chunks() if targets else ():
            self._search(chunk)

    def find(self, correction: Correction) -> list[Row]:
        """Setting the `speaker_start` of one corrects it."""
        rows = self._finder.find(_target(correction), lambda span: span.row, "turn of speech")
        return [self._turns[row] for row in rows]

    def table(self, scratch: Scratch) -> pl.LazyFrame:
        if not self._turns:
            return self._table
        speakers = [(row, turn["speaker_start"]) for row, turn in self._turns.items()]
        edits = pl.LazyFrame(speakers, {"row": pl.UInt32, "speaker_start": pl.Int64}, orient="row")
        return scratch.keep(
            self._table.with_row_index("row").update(edits, on="row", include_nulls=True).drop("row")
        )

    def _search(self, chunk: Chunk) -> None:
        openings = [
            (word[0], *word.span(), document, row)
            for document, start, row in chunk.turns.select("document", "start", "row").iter_rows()
            if (word := _WORD.search(chunk.texts[document], start))
        ]
        columns = {
            "text": pl.String,
            "start": pl.Int64,
            "end": pl.Int64,
            "document": pl.String,
            "row": pl.Int64,
        }
        self._finder.search(chunk, pl.DataFrame(openings, columns, orient="row"), "text", [])
        first_person = chunk.read("mentions", "document", "start", "text", "person").filter(_IS_FIRST_PERSON)
        for turn in chunk.turns.filter(
            pl.col("row").is_in([it.row for it in self._finder.matches()])
        ).to_dicts():
            self._turns[turn["row"]] = turn
            inside = pl.col("start").is_between(turn["start"], turn["end"], "left")
            self.voices.update(first_person.filter(inside, document=turn["document"])["person"])


def is_first_person(mention: Row) -> bool:
    return mention["text"].lower() in FIRST_PERSON


def is_said_in(mention: Row, turn: Row) -> bool:
    is_inside = mention["document"] == turn["document"] and turn["start"] <= mention["start"] < turn["end"]
    return is_inside and is_first_person(mention)


def _target(correction: Correction) -> Reference:
    written = correction.target
    if "[[" not in written and (word := _WORD.search(written)):
        written = f"[[{word[0]}]]" + written[word.end() :].rstrip("”’\"'")
    return Reference(written, correction.document, correction.start)
