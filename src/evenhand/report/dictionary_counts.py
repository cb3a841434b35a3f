"""Makes each number on a dictionary's page open the entries that it counts."""

import re
from collections.abc import Callable
from typing import Any

import polars as pl

from evenhand.report.drawer import Count, Drawer, Passage, Source
from evenhand.report.filters import label
from evenhand.schema.dictionary import DictionaryResults
from evenhand.schema.findings import Finding

MOST_OTHER_ENTRIES = 10_000
"""Entries that are not people are all listed up to here. Past it they would crowd out those that are."""

GROUNDS = {
    "root": "the definition’s main noun",
    "modifier": "a word before the main noun",
    "clause": "a “who is” clause",
    "inherited": "the entry for the main noun",
    "title": "a title",
    "pronoun": "a pronoun",
    "class": "the class it is listed under",
    "first-name": "a first name alone",
}
FORMS = {
    "man": "Only -man",
    "woman": "Only -woman",
    "person": "Only -person",
    "man+woman": "-man and -woman",
    "man+person": "-man and -person",
    "woman+person": "-woman and -person",
    "man+woman+person": "All three",
}
_Row = dict[str, Any]
_Mark = Callable[[_Row], tuple[int, int]]
"""Where the counted word is in "headword: definition"."""


class EntryCounts:
    def __init__(self, results: DictionaryResults) -> None:
        self.drawer = Drawer(noun="entries")
        self._results = results
        self._people = results.entries.filter("is_person").with_row_index("row")
        self._passages: dict[_Mark, Source] = {}
        self._through = {
            row[f"{gender}_entry"]: row[f"{gender}_through"]
            for row in results.pairs.iter_rows(named=True)
            for gender in ("female", "male")
            if row[f"{gender}_through"]
        }
        self.kinds = self._people.filter(~pl.col("is_name"))

        headwords = results.entries.select("entry", "headword")
        self._examples = results.examples.join(headwords, on="entry", maintain_order="left").with_row_index(
            "row"
        )
        self._sentences = [
            Passage(
                row["text"], row["start"], row["end"], f"Example for “{row['headword']}” · {row['example']}"
            )
            for row in self._examples.iter_rows(named=True)
        ]
        self._flags = [_flag(row) for row in results.flags.iter_rows(named=True)]

        self.people = self._count("Entries for people", self._people, _gender_cue)
        self.names = self._count("Entries for proper names", self._people.filter("is_name"), _gender_cue)
        self.all_kinds = self._count("Entries for kinds of people", self.kinds, _gender_cue)
        self.flags = self.drawer.count("To rewrite", self._flags)

    def _count(self, title: str, people: pl.DataFrame, mark: _Mark) -> Count:
        if mark not in self._passages:
            self._passages[mark] = Source(
                self._people.height,
                lambda rows: (_entry(row, mark) for row in self._people[rows].iter_rows(named=True)),
            )
        return self.drawer.count(title, self._passages[mark], people["row"].to_numpy())

    def _mark(self, measure: str, key: str) -> _Mark:
        if measure == "defined-through":
            return self._counterpart if key.endswith(":through") else _headword
        return _MARKS.get(measure, _gender_cue)

    def _counterpart(self, row: _Row) -> tuple[int, int]:
        return _in_definition(row, self._through[row["entry"]])

    def others(self) -> Count | int:
        rows = self._results.entries.filter(~pl.col("is_person"))
        if rows.height > MOST_OTHER_ENTRIES:
            return rows.height
        return self.drawer.count(
            "Entries that are not people", [_entry(row, _headword) for row in rows.iter_rows(named=True)]
        )

    def of_finding(self, finding: Finding) -> dict[str, Count]:
        evidence = self._results.evidence.filter(
            pl.col("measure") == finding.measure, pl.col("group").eq_missing(finding.group)
        )
        if evidence["example"].is_not_null().any():
            rows = evidence.join(self._examples.select("example", "row"), on="example", maintain_order="left")
            return {
                key: self.drawer.count(
                    _title(finding, key), self._sentences, rows.filter(count=key)["row"].to_numpy()
                )
                for key in finding.counts
            }
        rows = evidence.join(self._people.select("entry", "row"), on="entry", maintain_order="left")
        return {
            key: self._count(_title(finding, key), rows.filter(count=key), self._mark(finding.measure, key))
            for key in finding.counts
        }

    def of_rule(self, rule: str) -> Count:
        return self.drawer.count(
            label(rule), self._flags, (self._results.flags["rule"] == rule).arg_true().to_numpy()
        )

    def grounds(self, measure: str) -> dict[str, Count]:
        """What the labels counted by this measure rest on."""
        counted = self._results.evidence.filter(measure=measure)
        rows = self._people.join(counted, on="entry", how="semi", maintain_order="left")
        present = set(rows["evidence"])
        return {
            ground: self._count(f"Gender from {ground}", rows.filter(evidence=evidence), _gender_cue)
            for evidence, ground in GROUNDS.items()
            if evidence in present
        }

    def markers(self) -> dict[str, list[Count]]:
        """For each ending, the entries defined as female, as male and as anyone."""
        return {
            marker: [
                self._count(
                    f"Words in -{marker}: {gender}",
                    self.kinds.filter(marker=marker, gender=gender),
                    _headword,
                )
                for gender in ("female", "male", "neutral")
            ]
            for marker in ("man", "woman", "person")
        }

    def variants(self) -> dict[str, tuple[Count, Count]]:
        """For each set of forms, the stems that have it and their entries."""
        counts = {}
        for forms, name in FORMS.items():
            stems = self._results.variants.filter(forms=forms)
            words = (
                ", ".join(filter(None, row)) for row in stems.select("man", "woman", "person").iter_rows()
            )
            entries = self.kinds.join(stems, on="stem", how="semi").sort("stem", "row")
            passages = [Passage(text, 0, len(text)) for text in words]
            counts[name] = (self.drawer.count(name, passages), self._count(name, entries, _headword))
        return counts


def _title(finding: Finding, key: str) -> str:
    gender, _, category = key.partition(":")
    parts = (label(gender).lower(), finding.labels.get(category), finding.group)
    return f"{finding.title}: {', '.join(filter(None, parts))}"


def _headword(row: _Row) -> tuple[int, int]:
    return 0, len(row["headword"])


def _recorded(row: _Row) -> tuple[int, int]:
    """A gendered entry's cue, and else its pronoun or its root."""
    lead = len(row["headword"]) + len(": ")
    return _headword(row) if row["start"] is None else (lead + row["start"], lead + row["end"])


def _gender_cue(row: _Row) -> tuple[int, int]:
    """For a neutral entry, the root that might have stated one."""
    if row["evidence"] in ("title", "first-name"):
        found = re.search(rf"\b{re.escape(row['chain'][0])}", row["headword"], re.IGNORECASE)
        return found.span() if found else _headword(row)
    return _in_definition(row, row["root"]) if row["pronouns"] and row["root"] else _recorded(row)


def _in_definition(row: _Row, word: str) -> tuple[int, int]:
    found = re.search(rf"\b{re.escape(word)}\b", row["definition"], re.IGNORECASE)
    return _recorded(row | {"start": found and found.start(), "end": found and found.end()})


_MARKS: dict[str, _Mark] = {
    "generic-pronouns": _recorded,
    "markers": _headword,
    "one-gender-words": _headword,
    "definition-length": _headword,
}


def _entry(row: _Row, mark: _Mark) -> Passage:
    lead = f"{row['headword']}: "
    start, end = mark(row)
    if not row["is_person"]:
        return Passage(lead + row["definition"], start, end, row["sense"])
    gender = label(row["gender"])
    note = (
        f"{gender}, from {GROUNDS[row['evidence']]}: {' → '.join(row['chain'])}"
        if row["evidence"]
        else gender
    )
    facets = (("Gender", gender), ("Evidence", label(row["evidence"] or "none")))
    return Passage(lead + row["definition"], start, end, row["sense"], note, facets)


def _flag(row: _Row) -> Passage:
    lead = f"{row['headword']}: "
    shift = len(lead) if row["sentence"] == row["definition"] else 0
    note = f"{row['message']} Suggested: “{row['rewrite']}”" if row["rewrite"] else row["message"]
    place = row["document"].removesuffix(f"/{row['headword']}")
    facets = (("Rule", label(row["rule"])),)
    return Passage(lead + row["definition"], row["start"] + shift, row["end"] + shift, place, note, facets)
