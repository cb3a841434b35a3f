"""An item bank as a fairness reviewer reads it: a row for each item."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

import polars as pl

from evenhand.report.filters import label
from evenhand.report.passages import Excerpts, Row, located, page_name
from evenhand.schema.audit import Results
from evenhand.schema.chunks import Chunk, streamed
from evenhand.schema.generic import GENERIC
from evenhand.schema.mentions import GENDERS, PERSON, SELF, THING, Act

MAX_ITEMS = 1_000
"""On the page."""

_WORD = re.compile(r"[\w'’-]+")
_FURTHEST_OBJECT = 50
_OF_MENTIONS = (
    "document",
    "start",
    "text",
    "kind",
    "person",
    "name",
    "gender",
    "plural",
    "animal",
    "generic",
)


@dataclass(frozen=True)
class ItemPerson:
    name: str
    gender: str
    kind: str | None
    """ "group", "animal" or "anyone", for whoever is not one particular person."""
    columns: list[str]
    doings: list[str]
    """In the item's own words: "bakes 12 buns"."""

    def __str__(self) -> str:
        said = ", ".join(
            filter(None, (self.kind, None if self.kind == "anyone" else label(self.gender).lower()))
        )
        return f"{self.name} ({said})" + (f" in {', '.join(self.columns)}" if self.columns else "")


@dataclass(frozen=True)
class ItemFlag:
    rule: str
    text: str
    message: str
    column: str | None

    def __str__(self) -> str:
        return f"{label(self.rule)}, “{self.text}”" + (f" in {self.column}" if self.column else "")


@dataclass(frozen=True)
class Item:
    id: str
    place: str
    text: str
    groups: dict[str, str]
    people: list[ItemPerson]
    flags: list[ItemFlag]
    passage_holder: str | None
    """The item under which the people and flags of its shared passage are listed."""


def page_items(results: Results, excerpts: Excerpts) -> list[Item]:
    """In the bank's order. Where all would be too many, those with flags are kept first."""
    is_flagged = pl.col("document").is_in(
        streamed(results.flags.select("document").unique())["document"].implode()
    )
    records = results.documents.filter("is_record")
    first = (
        streamed(records.filter(kept).select("document").head(MAX_ITEMS))
        for kept in (is_flagged, ~is_flagged)
    )
    chosen = pl.concat(first).head(MAX_ITEMS)["document"]
    return list(_items(results, excerpts, pl.col("document").is_in(chosen.implode())))


def items_sheet(results: Results, excerpts: Excerpts, most: int) -> pl.DataFrame:
    rows = [
        {
            "item": item.id,
            "place": item.place,
            **{f"by {field}": group for field, group in item.groups.items()},
            "people": "; ".join(map(str, item.people)),
            **{gender: sum(it.gender == gender and not it.kind for it in item.people) for gender in GENDERS},
            "what they do": "; ".join(
                f"{it.name}: {', '.join(it.doings)}" for it in item.people if it.doings
            ),
            "number of flags": len(item.flags),
            "flags": "; ".join(map(str, item.flags)),
            "reasons": " ".join(dict.fromkeys(flag.message for flag in item.flags)),
            "shares the passage of": item.passage_holder or "",
            "text": item.text,
        }
        for item in islice(_items(results, excerpts, pl.col("is_record")), most)
    ]
    return pl.DataFrame(rows)


def _items(results: Results, excerpts: Excerpts, wanted: pl.Expr) -> Iterator[Item]:
    names_file = len(results.tables.sources) > 1
    for chunk in results.tables.chunks():
        documents = chunk.documents.filter(wanted).select(
            "document", "passage_holder", start=pl.lit(0, pl.Int64)
        )
        if documents.is_empty():
            continue
        mentions = _by_item(chunk.read("mentions", *_OF_MENTIONS, "role", "acts"), documents, chunk)
        flags = _by_item(
            chunk.read("flags", "document", "start", "rule", "text", "message"), documents, chunk
        )
        groups = {by: excerpts.places.locate(documents, by, chunk).to_list() for by in results.settings.by}
        for number, row in enumerate(located(documents, chunk).iter_rows(named=True)):
            name, text = row["document"], chunk.texts[row["document"]]
            place = (PurePath(row["source"]).name if names_file else None, page_name(row["page"]))
            yield Item(
                name,
                " · ".join(filter(None, place)),
                text,
                {by: values[number] for by, values in groups.items()},
                list(_people(mentions[name], text)),
                [ItemFlag(it["rule"], it["text"], it["message"], it["heading"]) for it in flags[name]],
                row["passage_holder"],
            )


def _by_item(rows: pl.DataFrame, documents: pl.DataFrame, chunk: Chunk) -> dict[str, list[Row]]:
    """Each with its column's name as `heading`."""
    found = defaultdict(list)
    own = rows.join(documents, on="document", how="semi", maintain_order="left")
    for row in located(own, chunk).iter_rows(named=True):
        found[row["document"]].append(row)
    return found


def _people(mentions: Iterable[Row], text: str) -> Iterator[ItemPerson]:
    people = defaultdict(list)
    for mention in mentions:
        people[mention["person"]].append(mention)
    for own in people.values():
        first = next((mention for mention in own if mention["kind"] != "pronoun"), own[0])
        kinds = {
            "anyone": not first["name"] and any(mention["generic"] >= GENERIC for mention in own),
            "animal": first["animal"],
            "group": first["plural"],
        }
        yield ItemPerson(
            first["name"] or first["text"],
            next((mention["gender"] for mention in own if mention["gender"] != "unknown"), "unknown"),
            next((kind for kind, holds in kinds.items() if holds), None),
            list(dict.fromkeys(filter(None, (mention["heading"] for mention in own)))),
            list(dict.fromkeys(doing for mention in own for doing in _doings(mention, first, text))),
        )


def _doings(mention: Row, first: Row, text: str) -> Iterator[str]:
    if mention["role"] == "predicate" and mention is not first:
        yield mention["text"]
    acts: list[Act] = json.loads(mention["acts"] or "[]")
    for act in acts:
        start = mention["start"] + act["offset"]
        if verb := _WORD.match(text, start):
            yield " ".join(text[start : _end_of_object(act, text, verb.end())].split())


def _end_of_object(act: Act, text: str, verb_end: int) -> int:
    """Acts hold lemmas, so the word is known by how it begins."""
    lemmas = (found.split()[-1] for found in (*act["objects"], *act["verb"].split()[1:]))
    stems = tuple(lemma[: max(len(lemma) - 1, 3)] for lemma in lemmas if lemma not in (PERSON, THING, SELF))
    clause = re.split(r"[.?!;]\s|\n", text[verb_end : verb_end + _FURTHEST_OBJECT])[0]
    ends = (word.end() for word in _WORD.finditer(clause) if word[0].lower().startswith(stems))
    return verb_end + next(ends, 0)
