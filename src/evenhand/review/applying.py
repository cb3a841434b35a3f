"""Applies corrections, one after another, to the labels that the models gave."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import polars as pl

from evenhand.model.corrections import Change, Correction, Outcome
from evenhand.model.findings import Finding
from evenhand.model.parts import Part, Tables, streamed
from evenhand.review.matching import Finder, NoMatch, Reference, Span
from evenhand.review.sheets import spelled
from evenhand.scratch import Scratch

_EDITED = ("person", "name", "gender", "evidence", "cue", "animal", "generic")
_READ = ("row", "document", "start", "end", "text", "marked", "possession", "sentence_start")

Row = dict[str, Any]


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
    return scratch.joined(labels.corrected_mentions()), scratch.keep(labels.corrected_flags()), outcomes


def changed_findings(before: Sequence[Finding], after: Sequence[Finding]) -> list[Change]:
    old, new = ({item.identity: item for item in side} for side in (before, after))

    def gist(finding: Finding | None) -> object:
        if finding is None:
            return None
        # A word's "without" counts move with every other word, and say nothing about this one.
        counts = {key: count for key, count in finding.counts.items() if not key.endswith(":without")}
        return counts, finding.verdict

    return [
        Change(old.get(key), new.get(key)) for key in new | old if gist(old.get(key)) != gist(new.get(key))
    ]


class _Labels:
    """The mentions and flags that corrections may touch, while they are applied. Each says what it did."""

    def __init__(self, corrections: Sequence[Correction], tables: Tables):
        self._tables = tables
        of_people = [item for item in corrections if item.action != "dismiss"]
        merges = [item for item in corrections if item.action == "merge"]
        self._person_finder: Finder[str] = Finder([*map(_target, of_people), *map(_into, merges)])
        self._flag_finder: Finder[int] = Finder(_target(it) for it in corrections if it.action == "dismiss")
        for part in tables.parts():
            self._person_finder.search(part, _with_names(part), "person", ["name", "written", "untitled"])
            self._flag_finder.search(part, part.read("flags"), "rule", ["text"])

        people = {span.of for span in self._person_finder.matches()}
        theirs = tables.mentions.with_row_index("row").filter(pl.col("person").is_in(people))
        self._rows = {row["row"]: row for row in streamed(theirs.select(*_READ, *_EDITED)).to_dicts()}
        self._people: dict[str, list[Row]] = defaultdict(list)
        for mention in self._rows.values():
            self._people[mention["person"]].append(mention)
        self._removed: set[str] = set()

        self._dropped_flags: set[int] = set()
        self._flags_at: dict[tuple[str, int], list[Row]] = defaultdict(list)
        documents = {mention["document"] for mention in self._rows.values()}
        near = tables.flags.with_row_index("row").filter(pl.col("document").is_in(documents))
        columns = ("row", "document", "start", "end", "text", "rule", "sentence_start")
        for flag in streamed(near.select(columns)).iter_rows(named=True):
            for offset in {flag["sentence_start"], *range(flag["start"], flag["end"])}:
                self._flags_at[flag["document"], offset].append(flag)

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
            message += self._withdraw_flags(nameless, _needs_no_name)
        if regendered := [mention for mention in everyone if mention["gender"] != gender]:
            message += f"; {_count(len(regendered), 'mention')} became {gender}{_caution(regendered, gender)}"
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
        flags = self._withdraw_flags(self._mentions_of(people), _needs_a_person)
        return f"{self._describe(people)} no longer counted{flags}"

    def dismiss(self, correction: Correction) -> str:
        def flag(span: Span) -> int | None:
            is_of_rule = not correction.value or spelled(correction.value, [span.of])
            return span.row if is_of_rule else None

        rows = self._flag_finder.find(_target(correction), flag, f"{correction.value} flag".strip())
        self._dropped_flags.update(rows)
        return f"{_count(len(rows), 'flag')} dismissed on “{correction.target}”"

    def corrected_mentions(self) -> Iterator[pl.DataFrame]:
        schema = self._tables.mentions.collect_schema()
        edits = pl.DataFrame(
            [[mention[column] for column in ("row", *_EDITED)] for mention in self._rows.values()],
            schema={"row": pl.Int64, **{column: schema[column] for column in _EDITED}},
            orient="row",
        )
        for batch in (batch for part in self._tables.parts() for batch in part.batches()):
            edited = batch.update(edits, on="row", include_nulls=True).drop("row")
            kept = edited.filter(~pl.col("person").is_in(self._removed))
            places = kept.select(pl.struct("document", "start")).to_series()
            partner_is_kept = pl.struct("document", start="joined_to").is_in(places.implode())
            yield kept.with_columns(pl.when(partner_is_kept).then("joined_to").alias("joined_to"))

    def corrected_flags(self) -> pl.LazyFrame:
        numbered = self._tables.flags.with_row_index("row")
        return numbered.filter(~pl.col("row").is_in(self._dropped_flags)).drop("row")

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
        rows = {
            flag["row"]
            for mention in mentions
            for offset in (mention["sentence_start"], *range(mention["start"], mention["end"]))
            for flag in self._flags_at.get((mention["document"], offset), ())
            if rests_on(flag, mention)
        } - self._dropped_flags
        self._dropped_flags |= rows
        return f"; {_count(len(rows), 'flag')} withdrawn" if rows else ""

    def _describe(self, people: list[str]) -> str:
        first = self._people[people[0]][0]
        several = f"{len(people):,} people, " if len(people) > 1 else ""
        mentions = _count(len(self._mentions_of(people)), "mention")
        return f"“{first['name'] or first['text']}” ({several}{mentions})"


def _target(correction: Correction) -> Reference:
    return Reference(correction.target, correction.document, correction.start)


def _into(correction: Correction) -> Reference:
    return Reference(correction.value, correction.into_document, correction.into_start)


def _with_names(part: Part) -> pl.DataFrame:
    """A mention goes by its person's name, and a name also by how it is written, with or without a title."""
    mentions = part.read("mentions", "document", "start", "end", "text", "kind", "titles", "person", "name")
    mentions = mentions.with_columns(
        pl.col("titles").list.join("\n"), written=pl.when(pl.col("kind") == "name").then("text")
    )
    forms = mentions.select("written", "titles").drop_nulls().unique()
    untitled = [_untitled(written, titles.split("\n")) for written, titles in forms.iter_rows()]
    forms = forms.with_columns(untitled=pl.Series(untitled, dtype=pl.String))
    return mentions.join(forms, on=["written", "titles"], how="left", maintain_order="left")


def _overlaps(flag: Row, mention: Row) -> bool:
    return bool(flag["start"] < mention["end"] and mention["start"] < flag["end"])


def _needs_no_name(flag: Row, mention: Row) -> bool:
    """A named person is not anyone at all, nor only a relative, and may truly be "the chairman"."""
    is_own_word = flag["rule"] == "marked-term" and mention["marked"]
    is_for_the_nameless = flag["rule"] in ("generic-he", "generic-she", "defined-by-relation")
    return _overlaps(flag, mention) and (is_own_word or is_for_the_nameless)


def _needs_a_person(flag: Row, mention: Row) -> bool:
    """The flag is on the mention, or on its relative: "daughter" in "Venus's daughter"."""
    is_relative = (
        flag["rule"] == "defined-by-relation"
        and flag["sentence_start"] == mention["sentence_start"]
        and flag["text"] == mention["possession"]
    )
    return is_relative or _overlaps(flag, mention)


def _untitled(name: str, titles: list[str]) -> str | None:
    """ "Ada Okafor" for "Dr. Ada Okafor". A title is all that tells Mr. from Mrs. Okafor, so that stays."""
    words = [word for word in name.split() if word.lower().rstrip(".") not in filter(None, titles)]
    return " ".join(words) if len(words) > 1 else None


def _gender(mentions: list[Row]) -> str | None:
    known = Counter(mention["gender"] for mention in mentions if mention["gender"] != "unknown")
    return known.most_common(1)[0][0] if known else None


def _caution(mentions: list[Row], gender: str) -> str:
    """Gendered words that disagree with a correction mean a slip, or two people taken for one."""
    words = {m["text"].lower() for m in mentions if m["marked"] and m["gender"] not in (gender, "unknown")}
    return f", although the text says {', '.join(sorted(words))}" if words else ""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
