"""Mentions and flags as sentences with their place in the user's files."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any

import polars as pl

from evenhand.model.audit import Results
from evenhand.model.documents import Document, Section
from evenhand.model.places import in_section, locate
from evenhand.report.drawer import Passage, Person
from evenhand.report.formats import label, sentence_case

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


def grounds(evidence: str, cue: str | None) -> str:
    """What a gender label rests on."""
    if evidence == "none":
        return "no sign of gender in the text"
    return f"from {EVIDENCE_NAMES[evidence]}" + (f" (“{cue}”)" if cue else "")


@lru_cache
def page_name(page: str | None) -> str | None:
    """ "page 41" for a printed label; "slide 3" and "row 7" stay as they are."""
    return Document("", "", "", (Section(0, 1, page=page),)).locate(0).place


class Passages(Sequence[Passage]):
    """The rows of a table, made into passages only when asked for: a large corpus shows a sample."""

    _BATCH = 256

    def __init__(self, table: pl.DataFrame, make: Callable[[Row], Passage]) -> None:
        self.table = table
        self._make = make
        self._batch: tuple[int, list[Row]] = (-1, [])

    def __len__(self) -> int:
        return self.table.height

    def __getitem__(self, index: Any) -> Any:
        batch, within = divmod(index, self._BATCH)
        if batch != self._batch[0]:
            self._batch = batch, self.table.slice(batch * self._BATCH, self._BATCH).to_dicts()
        return self._make(self._batch[1][within])


class Excerpts:
    """Quotes an audit's text."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._texts: dict[str, str] = dict(results.documents.select("document", "text").iter_rows())
        self._several_files = results.documents["source"].n_unique() > 1
        chapter = [] if results.documents["is_record"].all() else ["chapter"]
        self._filters = list(dict.fromkeys([*chapter, *results.settings.by]))

    def located(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Add the source, chapter, heading and page to a table with `document` and `start`."""
        documents = self._results.documents.select("document", "source", "is_record")
        sections = self._results.sections.with_columns(section=pl.struct("chapter", "heading", "page"))
        return (
            rows.drop("chapter", "page", strict=False)
            .with_columns(in_section(rows, sections, "section"))
            .unnest("section")
            .join(documents, on="document", how="left", maintain_order="left")
        )

    def place(self, row: Row) -> str:
        """From the widest to the narrowest: file, chapter or item, heading, page."""
        file = PurePath(row["source"]).name if row["is_record"] else row["document"]
        chapter = row["document"] if row["is_record"] else row["chapter"]
        parts = (file if self._several_files else None, chapter, row["heading"], page_name(row["page"]))
        return " · ".join(dict.fromkeys(filter(None, parts)))

    def quote(self, row: Row, start: int, end: int) -> Passage:
        """The sentence of a located row, with `start` to `end` highlighted."""
        text = self._texts[row["document"]]
        before, after = text[row["sentence_start"] : start].lstrip(), text[end : row["sentence_end"]].rstrip()
        sentence = before + text[start:end] + after
        span = len(before), len(sentence) - len(after)
        return Passage(sentence, *span, self.place(row), document=row["document"], offset=start)

    @cached_property
    def mentions(self) -> Passages:
        columns = ("document", "start", "end", "sentence_start", "sentence_end", "kind", "person", "name")
        table = self._results.mentions.select(*columns, "gender", "evidence", "cue", "animal").with_columns(
            mentions=pl.len().over("person")
        )
        return Passages(self._grouped(self.located(table)), self._mention)

    @cached_property
    def flags(self) -> Passages:
        return Passages(self._grouped(self.located(self._results.flags)), self._flag)

    def _grouped(self, rows: pl.DataFrame) -> pl.DataFrame:
        documents, sections = self._results.documents, self._results.sections
        return rows.with_columns(
            locate(rows, by, documents, sections).alias(f"by {by}") for by in self._filters
        )

    def _groups(self, row: Row) -> list[tuple[str, str]]:
        return [(label(by), row[f"by {by}"]) for by in self._filters]

    def _mention(self, row: Row) -> Passage:
        evidence, gender = row["evidence"], label(row["gender"])
        who = f"{row['name']}: {gender.lower()}" if row["name"] else gender
        return self.quote(row, row["start"], row["end"])._replace(
            note=f"{who}, {grounds(evidence, row['cue'])}",
            facets=(
                *self._groups(row),
                ("Gender", gender),
                ("Kind of word", label(row["kind"])),
                ("Gender rests on", sentence_case(EVIDENCE_NAMES[evidence])),
            ),
            person=Person(row["person"], row["name"], row["gender"], row["mentions"]),
        )

    def _flag(self, row: Row) -> Passage:
        suggestion = f" Suggested: “{row['suggestion']}”." if row["suggestion"] else ""
        return self.quote(row, row["start"], row["end"])._replace(
            note=row["message"] + suggestion, facets=(*self._groups(row), ("Rule", label(row["rule"])))
        )
