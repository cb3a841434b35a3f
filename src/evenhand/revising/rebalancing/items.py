"""The items of a bank and the exercises of a book, and which of them must change together."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from evenhand.english.cutting import paragraphs
from evenhand.schema.corrections import EXERCISE
from evenhand.schema.documents import Document, lies_in
from evenhand.schema.mentions import FEMALE_AND_MALE

Mention = Mapping[str, Any]

WORD = re.compile(r"[^\W\d_]+(?:-in-law)?")
NUMBER = re.compile(r"\d|\b(two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|half|twice)\b", re.I)
ANSWERS = re.compile(r"\b(answers?|key|solutions?)\b", re.IGNORECASE)
_EXERCISES = re.compile(
    r"\b(exercises?|problems|questions|practi[cs]e|worksheet|homework|quiz|test|solve)\b", re.IGNORECASE
)


@dataclass(eq=False)
class Item:
    id: str
    document: Document
    start: int
    end: int
    mentions: list[Mention] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Of its mentions, in its own text."""
        return [(it["start"] - self.start, it["end"] - self.start) for it in self.mentions]

    @property
    def names(self) -> set[str]:
        """The last word of each, which "Mr. Lee" and "Lee" share."""
        named = (it["text"] for it in self.mentions if it["kind"] == "name")
        return {word for name in named for word in WORD.findall(name)[-1:]}


def items_of(document: Document, mentions: Sequence[Mention]) -> list[Item]:
    if document.is_record:
        return [Item(document.id, document, 0, len(document.text), list(mentions))]
    listed = [(slot.start, slot.end) for slot in document.slots if slot.role in ("list-item", "option")]
    headings = [(slot.start, slot.end) for slot in document.slots if slot.role == "heading"]
    items: list[Item] = []
    left = list(reversed(mentions))
    for start, end in paragraphs(document.text, len(document.text)):
        own = []
        while left and left[-1]["start"] < end:
            own.append(left.pop())
        text, section = document.text[start:end], document.section_at(start)
        heading = (section and section.heading) or ""
        is_listed, follows = lies_in(listed, start), bool(items) and items[-1].end == start
        is_asked = "?" in text and (is_listed or bool(NUMBER.search(text)))
        if lies_in(headings, start):
            continue
        is_exercise = is_asked or _EXERCISES.search(heading) or ANSWERS.search(heading)
        brings_nobody = all(it["kind"] == "pronoun" or it["plural"] for it in own)
        if follows and own and brings_nobody and not ANSWERS.search(heading):
            items[-1].end = end
            items[-1].mentions += own
        elif is_exercise or (follows and (is_listed or ANSWERS.match(text))):
            items.append(Item(f"{document.id}{EXERCISE}{len(items) + 1}", document, start, end, own))
    return items


def linked(items: Sequence[Item]) -> Iterator[list[Item]]:
    """Items that share a passage, exercises that share a name, and an item whose "he" is the last one's."""
    leaders: dict[Hashable, Hashable] = {}

    def leader(key: Hashable) -> Hashable:
        while leaders.setdefault(key, key) != key:
            key = leaders[key] = leaders[leaders[key]]
        return key

    for earlier, item in zip([None, *items], items, strict=False):
        goes_on = earlier and earlier.document.source == item.document.source and unintroduced([item])
        for key in _links(item) or ([earlier.id] if earlier and goes_on else []):
            leaders[leader(key)] = leader(item.id)
    groups = defaultdict(list)
    for item in items:
        groups[leader(item.id)].append(item)
    return iter(groups.values())


def unintroduced(items: Sequence[Item]) -> bool:
    """Whether they have a "he" or a "she", and no name or noun of that gender."""
    genders = {
        (it["gender"], it["kind"] == "pronoun")
        for item in items
        for it in item.mentions
        if it["marked"] or it["kind"] != "pronoun"
    }
    return any((gender, True) in genders and (gender, False) not in genders for gender in FEMALE_AND_MALE)


def _links(item: Item) -> list[Hashable]:
    if not item.document.is_record:
        return [(item.document.id, name) for name in item.names]
    return [item.document.passage.holder] if item.document.passage else []


def words_outside(documents: Iterable[Document], items: Sequence[Item]) -> set[str]:
    """The words of a book's lessons and stories, whose people an exercise may be about."""
    inside = {name: list(own) for name, own in groupby(items, lambda item: item.document.id)}
    words: set[str] = set()
    for document in (document for document in documents if not document.is_record):
        edges = [
            0,
            *(at for it in inside.get(document.id, ()) for at in (it.start, it.end)),
            len(document.text),
        ]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            words.update(WORD.findall(document.text, start, end))
    return words
