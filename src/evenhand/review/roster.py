"""The people whom corrections may touch, as lists of mentions, while the rows are applied."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import polars as pl

from evenhand.english.plurals import plural
from evenhand.review.adding import OFFERED
from evenhand.review.regrouping import own_label
from evenhand.review.speakers import is_first_person
from evenhand.schema.chunks import Row, Tables, streamed

_EDITED = ("person", "name", "gender", "evidence", "cue", "animal", "generic")
_READ = ("row", "document", "start", "end", "text", "kind", "marked", "possession", "sentence_start")


class Roster:
    def __init__(self, tables: Tables, people: Collection[str], name_guess: bool) -> None:
        self._tables, self._name_guess = tables, name_guess
        theirs = tables.mentions.with_row_index("row").filter(pl.col("person").is_in(people))
        self.rows = {row["row"]: row for row in streamed(theirs.select(*_READ, *_EDITED)).to_dicts()}
        self._people: dict[str, list[Row]] = defaultdict(list)
        for mention in self.rows.values():
            self._people[mention["person"]].append(mention)
        self._note_speakers()
        self.removed: set[str] = set()
        self._made = 0

    def person_at(self, row: int) -> str | None:
        """None for a word that no row has added yet."""
        person: str = self.rows[row]["person"]
        return None if OFFERED in person else person

    def mentions_of(self, *people: str) -> list[Row]:
        return [mention for person in people for mention in self._people[person]]

    def set_apart(self, mentions: Sequence[Row]) -> str:
        """Makes one new person of them."""
        self._made += 1
        person = f"{mentions[0]['document']}#corrected-{self._made}"
        self.transfer(mentions, person)
        self._relabel(person)
        return person

    def transfer(self, mentions: Sequence[Row], person: str) -> None:
        """Whoever keeps other mentions keeps only the name and gender that those support."""
        rows = {mention["row"] for mention in mentions}
        for source in {mention["person"] for mention in mentions} - {person}:
            self._people[source] = [it for it in self._people[source] if it["row"] not in rows]
            self._relabel(source)
        self._people[person] += [mention for mention in mentions if mention["person"] != person]
        update(mentions, person=person)

    def describe(self, *people: str) -> str:
        first = self._people[people[0]][0]
        several = f"{len(people):,} people, " if len(people) > 1 else ""
        mentions = plural(len(self.mentions_of(*people)), "mention")
        return f"“{first['name'] or first['text']}” ({several}{mentions})"

    def corrected_mentions(self) -> Iterator[pl.DataFrame]:
        schema = self._tables.mentions.collect_schema()
        edits = pl.DataFrame(
            [[mention[column] for column in ("row", *_EDITED)] for mention in self.rows.values()],
            schema={"row": pl.Int64, **{column: schema[column] for column in _EDITED}},
            orient="row",
        )
        is_gone = pl.col("person").is_in(self.removed) | pl.col("person").str.contains(OFFERED, literal=True)
        for batch in (batch for chunk in self._tables.chunks() for batch in chunk.batches()):
            kept = batch.update(edits, on="row", include_nulls=True).drop("row").filter(~is_gone)
            places = kept.select(pl.struct("document", "start")).to_series()
            partner_is_kept = pl.struct("document", start="joined_to").is_in(places.implode())
            yield kept.with_columns(pl.when(partner_is_kept).then("joined_to").alias("joined_to"))

    def _note_speakers(self) -> None:
        """An "I" gets `said_by`: the start of the mention that its turn's speaker is known by."""
        spoken = [it for it in self.rows.values() if is_first_person(it)]
        theirs = self._tables.turns.filter(pl.col("document").is_in({it["document"] for it in spoken}))
        turns = streamed(theirs.select("document", "start", "end", "speaker_start")).rows_by_key("document")
        for mention in spoken:
            before = turns.get(mention["document"], [])
            number = bisect_left(before, (mention["end"],))
            if number and mention["start"] < before[number - 1][1]:
                mention["said_by"] = before[number - 1][2]

    def _relabel(self, person: str) -> None:
        mentions = self._people[person]
        update(mentions, **own_label(mentions, self._name_guess and not any(it["animal"] for it in mentions)))


def update(mentions: Iterable[Row], **cells: Any) -> None:
    for mention in mentions:
        mention.update(cells)
