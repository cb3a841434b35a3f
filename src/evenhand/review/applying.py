"""Applies corrections, one after another, to the labels that the models gave."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import polars as pl

from evenhand.english.plurals import plural
from evenhand.review.cells import spelled
from evenhand.review.dismissals import Row, StandingFlags, needs_a_person, needs_no_name
from evenhand.review.matching import Finder, NoMatch, Reference, Span, with_names
from evenhand.schema.chunks import Tables, streamed
from evenhand.schema.corrections import Correction, Outcome
from evenhand.storage.scratch import Scratch

_EDITED = ("person", "name", "gender", "evidence", "cue", "animal", "generic")
_READ = ("row", "document", "start", "end", "text", "marked", "possession", "sentence_start")


def apply_corrections(
    corrections: Sequence[tuple[int, Correction]], tables: Tables, scratch: Scratch
) -> tuple[pl.LazyFrame, pl.LazyFrame, list[Outcome]]:
    """Takes corrections with their row numbers. Gives the corrected mentions and flags."""
    labels = _Labels([correction for _, correction in corrections], tables)
    actions = {
        "gender": labels.set_gender,
        "merge": labels.merge,
        "not-a-person": labels.remove,
        "dismiss": labels.dismiss,
    }
    outcomes = []
    for row, correction in corrections:
        try:
            outcomes.append(Outcome(correction, row, True, actions[correction.action](correction)))
        except NoMatch as reason:
            outcomes.append(Outcome(correction, row, False, str(reason)))
    return scratch.joined(labels.corrected_mentions()), scratch.keep(labels.flags.table()), outcomes


class _Labels:
    """The mentions and flags that corrections may touch, while they are applied. Each says what it did."""

    def __init__(self, corrections: Sequence[Correction], tables: Tables):
        self._tables = tables
        of_people = [item for item in corrections if item.action != "dismiss"]
        merges = [item for item in corrections if item.action == "merge"]
        self._person_finder: Finder[str] = Finder([*map(_target, of_people), *map(_into, merges)])
        self._flag_finder: Finder[int] = Finder(_target(it) for it in corrections if it.action == "dismiss")
        for chunk in tables.chunks():
            self._person_finder.search(chunk, with_names(chunk), "person", ["name", "written", "untitled"])
            self._flag_finder.search(chunk, chunk.read("flags"), "rule", ["text"])

        people = {span.of for span in self._person_finder.matches()}
        theirs = tables.mentions.with_row_index("row").filter(pl.col("person").is_in(people))
        self._rows = {row["row"]: row for row in streamed(theirs.select(*_READ, *_EDITED)).to_dicts()}
        self._people: dict[str, list[Row]] = defaultdict(list)
        for mention in self._rows.values():
            self._people[mention["person"]].append(mention)
        self._removed: set[str] = set()
        self.flags = StandingFlags(tables.flags, {mention["document"] for mention in self._rows.values()})

    def set_gender(self, correction: Correction) -> str:
        people = self._present(self._targets(correction))
        mentions = self._mentions_of(people)
        was = " or ".join(dict.fromkeys(m["gender"] for m in mentions if m["gender"] != correction.value))
        caution = _caution(mentions, correction.value)
        for mention in mentions:
            mention.update(gender=correction.value, evidence="correction", cue=None)
        change = f"changed from {was} to" if was else "confirmed as"
        return f"{self._describe(people)} {change} {correction.value}{caution}"

    def merge(self, correction: Correction) -> str:
        people = self._present(self._targets(correction))
        stays = self._merge_target(correction, people)
        people = [person for person in people if person != stays]
        if not people:
            return f"“{correction.target}” and “{correction.value}” are already one person"
        message = f"{self._describe(people)} merged into {self._describe([stays])}"
        everyone = self._mentions_of([stays, *people])
        name = next((mention["name"] for mention in everyone if mention["name"]), None)
        gender = _gender(self._people[stays]) or _gender(everyone) or "unknown"
        if name:
            nameless = [mention for mention in everyone if not mention["name"]]
            message += self._withdraw_flags(nameless, needs_no_name)
        if regendered := [mention for mention in everyone if mention["gender"] != gender]:
            message += f"; {plural(len(regendered), 'mention')} became {gender}{_caution(regendered, gender)}"
        for mention in regendered:
            mention.update(gender=gender, evidence="correction", cue=None)
        animal = everyone[0]["animal"]
        for mention in everyone:
            mention.update(
                person=stays, name=name, animal=animal, generic=0.0 if name else mention["generic"]
            )
        self._people[stays] = everyone
        for person in people:
            del self._people[person]
        return message

    def remove(self, correction: Correction) -> str:
        people = self._targets(correction)
        self._removed.update(people)
        flags = self._withdraw_flags(self._mentions_of(people), needs_a_person)
        return f"{self._describe(people)} no longer counted{flags}"

    def dismiss(self, correction: Correction) -> str:
        def flag(span: Span) -> int | None:
            is_of_rule = not correction.value or spelled(correction.value, [span.of])
            return span.row if is_of_rule else None

        rows = self._flag_finder.find(_target(correction), flag, f"{correction.value} flag".strip())
        self.flags.dismiss(rows)
        return f"{plural(len(rows), 'flag')} dismissed on “{correction.target}”"

    def corrected_mentions(self) -> Iterator[pl.DataFrame]:
        schema = self._tables.mentions.collect_schema()
        edits = pl.DataFrame(
            [[mention[column] for column in ("row", *_EDITED)] for mention in self._rows.values()],
            schema={"row": pl.Int64, **{column: schema[column] for column in _EDITED}},
            orient="row",
        )
        for batch in (batch for chunk in self._tables.chunks() for batch in chunk.batches()):
            edited = batch.update(edits, on="row", include_nulls=True).drop("row")
            kept = edited.filter(~pl.col("person").is_in(self._removed))
            places = kept.select(pl.struct("document", "start")).to_series()
            partner_is_kept = pl.struct("document", start="joined_to").is_in(places.implode())
            yield kept.with_columns(pl.when(partner_is_kept).then("joined_to").alias("joined_to"))

    def _find(self, reference: Reference) -> list[str]:
        people = self._person_finder.find(reference, lambda span: self._rows[span.row]["person"], "person")
        names = {self._people[person][0]["name"] for person in people}
        if len(names) > 1 and "[[" not in reference.written:
            listed = ", ".join(sorted(map(str, names))[:3])
            raise NoMatch(
                f"“{reference.written}” could be {len(names)} people ({listed}); give the full name"
            )
        return people

    def _targets(self, correction: Correction) -> list[str]:
        return self._find(_target(correction))

    def _merge_target(self, correction: Correction, merged: list[str]) -> str:
        found = self._present(self._find(_into(correction)))
        leaving = set(merged)
        others = [person for person in found if person not in leaving] or found
        documents = {mention["document"] for mention in self._mentions_of(merged)}
        near = [
            person
            for person in others
            if any(mention["document"] in documents for mention in self._people[person])
        ]
        # With one name in both cells, the row asks for all of that name to be one person.
        if len(others) > 1 and len(near) != 1 and others != merged:
            raise NoMatch(f"“{correction.value}” could be {len(others)} people; fill in into_document")
        return (near or others)[0]

    def _present(self, people: list[str]) -> list[str]:
        if present := [person for person in people if person not in self._removed]:
            return present
        raise NoMatch(f"an earlier row says that {self._describe(people)} is not a person")

    def _mentions_of(self, people: Iterable[str]) -> list[Row]:
        return [mention for person in people for mention in self._people[person]]

    def _withdraw_flags(self, mentions: list[Row], rests_on: Callable[[Row, Row], bool]) -> str:
        number = self.flags.withdraw(mentions, rests_on)
        return f"; {plural(number, 'flag')} withdrawn" if number else ""

    def _describe(self, people: list[str]) -> str:
        first = self._people[people[0]][0]
        several = f"{len(people):,} people, " if len(people) > 1 else ""
        mentions = plural(len(self._mentions_of(people)), "mention")
        return f"“{first['name'] or first['text']}” ({several}{mentions})"


def _target(correction: Correction) -> Reference:
    return Reference(correction.target, correction.document, correction.start)


def _into(correction: Correction) -> Reference:
    return Reference(correction.value, correction.into_document, correction.into_start)


def _gender(mentions: list[Row]) -> str | None:
    known = Counter(mention["gender"] for mention in mentions if mention["gender"] != "unknown")
    return known.most_common(1)[0][0] if known else None


def _caution(mentions: list[Row], gender: str) -> str:
    """Gendered words that disagree with a correction mean a slip, or two people taken for one."""
    words = {m["text"].lower() for m in mentions if m["marked"] and m["gender"] not in (gender, "unknown")}
    return f", although the text says {', '.join(sorted(words))}" if words else ""
