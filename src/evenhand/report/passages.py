"""Mentions, turns and flags as sentences with their place in the user's files."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from evenhand.english.plurals import plural
from evenhand.report.drawer import MAX_PASSAGE_CHARACTERS, Passage, Person, Rows, Source
from evenhand.report.filters import label, sentence_case
from evenhand.schema.audit import Results
from evenhand.schema.chunks import Chunk, height, streamed
from evenhand.schema.documents import Document, Section
from evenhand.schema.places import Places, in_section

EVIDENCE_NAMES = {
    "statement": "the text saying so",
    "pronoun": "a pronoun",
    "title": "a title",
    "noun": "a gendered noun",
    "first-name": "a first name alone",
    "correction": "a correction",
    "none": "nothing",
}

Row = dict[str, Any]

_OF_A_SPEAKER = ("Gender", "Gender rests on")
_PLACE = ("document", "source", "is_record", "chapter", "heading", "page", "part")
_OF_A_PICTURE = {"alt-text": "alt text", "caption": "caption"}
_FURTHEST = 3 * MAX_PASSAGE_CHARACTERS
_WORD = re.compile(r"\w+(?:-\w+)*")
_OFFSETS = 4096
_LONGEST_TURN = 400
_NEAR = 120
"""Characters between a turn and its speaker's mention, for the two to be shown together."""


def passage_number(row: pl.Expr, offset: pl.Expr) -> pl.Expr:
    """In `Excerpts.mentions`, that of a mention shown with the word this far from it, or with none."""
    reachable = pl.when(offset.abs() < _OFFSETS // 2).then(offset).otherwise(0)
    return row.cast(pl.Int64) * _OFFSETS + _OFFSETS // 2 + reachable


def grounds(evidence: str, cue: str | None) -> str:
    """What a gender label rests on."""
    if evidence == "none":
        return "no sign of gender in the text"
    return f"from {EVIDENCE_NAMES[evidence]}" + (f" (“{cue}”)" if cue else "")


@lru_cache
def page_name(page: str | None) -> str | None:
    """ "page 41" for a printed label; "slide 3" and "row 7" stay as they are."""
    return Document("", "", "", (Section(0, 1, page=page),)).locate(0).place


class Excerpts:
    """Quotes an audit's text."""

    def __init__(self, results: Results) -> None:
        self.tables, self.places = results.tables, Places(results.tables)
        self._several_files = len(self.tables.sources) > 1
        chapter = [] if self.tables.are_all_records else ["chapter"]
        self._filters = list(dict.fromkeys([*chapter, *results.settings.by]))
        self.mentions = Source(height(results.mentions) * _OFFSETS, self._with_words)
        self.turns = Source(height(results.turns), self._turns)
        self.flags = Source(height(results.flags), self._flags)

    def first_flags(self, number: int) -> Iterator[tuple[Chunk, pl.DataFrame]]:
        """Located, with the chunks that hold them."""
        rows = pl.int_range(min(number, len(self.flags)), eager=True)
        return ((chunk, located(flags, chunk)) for chunk, flags in self.tables.with_rows("flags", rows))

    def place(self, row: Row) -> str:
        """From the widest to the narrowest: file, chapter or item, heading, page."""
        cells = (row[column] for column in _PLACE)
        return _place(self._several_files, *cells)

    def quote(self, row: Row, chunk: Chunk, start: int, end: int) -> Passage:
        """The sentence of a located row, with `start` to `end` highlighted."""
        sentence = _sentence(
            chunk.texts[row["document"]], row["sentence_start"], start, end, row["sentence_end"]
        )
        return Passage(*sentence, self.place(row), document=row["document"], offset=start).clipped()

    def _with_words(self, numbers: Rows) -> Iterator[Passage]:
        rows, offsets = np.divmod(numbers, _OFFSETS)
        distinct, places = np.unique(rows, return_inverse=True)
        passages = list(self._mentions(distinct))
        for place, offset in zip(places.tolist(), (offsets - _OFFSETS // 2).tolist(), strict=True):
            passage = passages[place]
            start = passage.start + offset
            word = _WORD.match(passage.text, start) if offset and start >= 0 else None
            yield passage._replace(word=word.span()) if word else passage

    def _mentions(self, rows: Rows) -> Iterator[Passage]:
        wanted = pl.Series(rows)
        people = [found["person"] for _, found in self.tables.with_rows("mentions", wanted, "person")]
        if not people:
            return
        theirs = self.tables.mentions.filter(pl.col("person").is_in(pl.concat(people).implode()))
        sizes = dict(streamed(theirs.group_by("person").len()).iter_rows())
        for chunk, found in self.tables.with_rows("mentions", wanted):
            labels = found.select("person", "animal", "name", "gender", "kind", "evidence", "cue").iter_rows()
            quoted = self._quoted(found, chunk)
            for at, (person, animal, name, gender, *basis) in zip(quoted, labels, strict=True):
                note, facets = _explained(name, gender, *basis)
                who = Person(person, name, gender, sizes[person], animal)
                # `_replace` takes twice as long, and a page has tens of thousands.
                yield Passage(
                    at.text, at.start, at.end, at.place, note, at.facets + facets, who, at.document, at.offset
                )

    def _turns(self, rows: Rows) -> Iterator[Passage]:
        wanted = pl.Series(rows)
        found = [_speakers(turns, chunk) for chunk, turns in self.tables.with_rows("turns", wanted)]
        known = sorted({row for rows in found for row in rows.drop_nulls()})
        speakers = dict(zip(known, self._mentions(np.array(known, np.int64)), strict=True))
        for (chunk, turns), theirs in zip(self.tables.with_rows("turns", wanted), found, strict=True):
            quoted = self._quoted(turns.with_columns(sentence_start="start", sentence_end="end"), chunk)
            for at, speaker, words in zip(quoted, theirs, turns["words"], strict=True):
                yield _spoken(at, speakers.get(speaker), words, chunk.texts[at.document])

    def _flags(self, rows: Rows) -> Iterator[Passage]:
        for chunk, found in self.tables.with_rows("flags", pl.Series(rows)):
            labels = found.select("rule", "message", "suggestion").iter_rows()
            for at, (rule, message, suggestion) in zip(self._quoted(found, chunk), labels, strict=True):
                note = message + (f" Suggested: “{suggestion}”." if suggestion else "")
                yield at._replace(note=note, facets=(*at.facets, ("Rule", label(rule))))

    def _quoted(self, rows: pl.DataFrame, chunk: Chunk) -> Iterator[Passage]:
        """Each row in its sentence, with its groups as filters."""
        spans = rows.select("document", "sentence_start", "start", "end", "sentence_end").iter_rows()
        places = located(rows, chunk).select(_PLACE).iter_rows()
        groups = [[(label(by), name) for name in self.places.locate(rows, by, chunk)] for by in self._filters]
        for (document, first, start, end, last), place, *facets in zip(spans, places, *groups, strict=True):
            sentence = _sentence(chunk.texts[document], first, start, end, last)
            yield Passage(
                *sentence, _place(self._several_files, *place), "", tuple(facets), None, document, start
            )


def located(rows: pl.DataFrame, chunk: Chunk) -> pl.DataFrame:
    """Add the source, chapter, heading and page to a table with `document` and `start`."""
    sections = chunk.sections.with_columns(section=pl.struct("chapter", "heading", "page", part="kind"))
    documents = chunk.documents.select("document", "source", "is_record")
    return (
        rows.drop("chapter", "page", strict=False)
        .with_columns(in_section(rows, sections, "section"))
        .unnest("section")
        .join(documents, on="document", how="left", maintain_order="left")
    )


def _speakers(turns: pl.DataFrame, chunk: Chunk) -> pl.Series:
    """For each turn, the row of its speaker's mention."""
    places = turns.select("document", start="speaker_start")
    mentions = chunk.read("mentions", "document", "start")
    return places.join(mentions, on=["document", "start"], how="left", maintain_order="left")["row"]


def _spoken(turn: Passage, speaker: Passage | None, words: int, text: str) -> Passage:
    """A turn whose speaker is named close by is shown as that mention, so that it can be corrected."""
    start, end = turn.offset, turn.offset + min(len(turn.text), _LONGEST_TURN)
    more = "…" if len(turn.text) > _LONGEST_TURN else ""
    said = f"{plural(words, 'word')}. {speaker.note if speaker else 'The text does not show who speaks'}"
    facets = (*turn.facets, *(it for it in (speaker.facets if speaker else ()) if it[0] in _OF_A_SPEAKER))
    turn = turn._replace(text=text[start:end] + more, end=end - start, note=said, facets=facets)
    if not speaker or not start - _NEAR <= speaker.offset <= (start if more else end + _NEAR):
        return turn
    name_end = speaker.offset + speaker.end - speaker.start
    first, last = min(start, speaker.offset), max(end, name_end)
    return turn._replace(
        text=text[first:last] + more,
        start=speaker.offset - first,
        end=name_end - first,
        word=(start - first, end - first),
        person=speaker.person,
        offset=speaker.offset,
    )


def _sentence(text: str, first: int, start: int, end: int, last: int) -> tuple[str, int, int]:
    """With the ends of the highlight in it. A text with no punctuation is cut long before it is clipped."""
    before = text[max(first, start - _FURTHEST) : start].lstrip()
    highlight = text[start:end]
    sentence = before + highlight + text[end : min(last, end + _FURTHEST)].rstrip()
    return sentence, len(before), len(before) + len(highlight)


@lru_cache
def _place(
    names_file: bool,
    document: str,
    source: str,
    is_record: bool,
    chapter: str,
    heading: str,
    page: str,
    part: str,
) -> str:
    file = PurePath(source).name if is_record else document
    parts: tuple[str | None, ...]
    parts = (file if names_file else None, document if is_record else chapter, heading, page_name(page))
    parts += (_OF_A_PICTURE.get(part),)
    return " · ".join(dict.fromkeys(filter(None, parts)))


@lru_cache(maxsize=4096)
def _explained(
    name: str | None, gender: str, kind: str, evidence: str, cue: str | None
) -> tuple[str, tuple[tuple[str, str], ...]]:
    """A mention's note and filters."""
    who = f"{name}: {label(gender).lower()}" if name else label(gender)
    basis = ("Gender rests on", sentence_case(EVIDENCE_NAMES[evidence]))
    return f"{who}, {grounds(evidence, cue)}", (
        ("Gender", label(gender)),
        ("Kind of word", label(kind)),
        basis,
    )
