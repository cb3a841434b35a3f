"""The entries to rewrite, each with a reason and, where one is safe, a suggestion."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import polars as pl

from evenhand.english.edits import cased_like
from evenhand.english.marked_nouns import marked_nouns
from evenhand.schema.dictionary import ENTRY_FLAGS
from evenhand.schema.flags import THROUGH, Edit, packed
from evenhand.workflows.dictionary.counterparts import Pair, Side
from evenhand.workflows.dictionary.markers import marked
from evenhand.workflows.dictionary.persons import Person
from evenhand.workflows.dictionary.pronouns import Usage
from evenhand.workflows.dictionary.senses import Sense, spelling
from evenhand.workflows.dictionary.vocabulary import stated_gender, words

_PRONOUN = re.compile(r"\b(?:he|him|his|himself|she|her|hers|herself|they|them|their|themselves)\b")


class EntryFlag(NamedTuple):
    rule: str
    sense: Sense
    headword: str
    sentence: str
    """The headword or the definition, whichever is at fault."""
    start: int
    end: int
    message: str
    edit: Edit | None

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]


def flags_table(flags: Iterable[EntryFlag], rules: Collection[str], allow: Iterable[str]) -> pl.DataFrame:
    allowed = {word.lower() for word in allow}
    rows = [
        _row(flag)
        for flag in flags
        if flag.rule in rules and allowed.isdisjoint((flag.text.lower(), spelling(flag.headword)))
    ]
    table = pl.DataFrame(rows, schema=ENTRY_FLAGS)
    return table.sort("rule", pl.col("headword").str.to_lowercase(), maintain_order=True)


def _row(flag: EntryFlag) -> dict[str, object]:
    edit = flag.edit
    return {
        "document": flag.sense.entry(flag.headword),
        **{
            field: getattr(flag, field)
            for field in ("start", "end", "text", "rule", "message", "headword", "sentence")
        },
        "suggestion": edit and edit.text,
        "fix_start": edit and edit.start,
        "fix_end": edit and edit.end,
        "quoted": False,
        "sentence_start": 0,
        "sentence_end": len(flag.sentence),
        "level": "warning",
        "safe": False,
        "edits": packed(edit.narrowed(flag.sentence) if edit else (), flag.start),
        "definition": flag.sense.definition,
        "rewrite": edit and edit.apply(flag.sentence),
    }


def generic_pronouns(usages: Mapping[Sense, list[Usage]]) -> Iterator[EntryFlag]:
    for sense, found in usages.items():
        for kind, start, end, edit in found:
            if kind != "inclusive":
                message = f"“{sense.definition[start:end]}” stands for anyone here, but says one gender."
                yield EntryFlag(kind, sense, sense.headwords[0], sense.definition, start, end, message, edit)


def marked_headwords(neutral: Iterable[Person]) -> Iterator[EntryFlag]:
    """A headword in -man or -woman whose definition is about anyone."""
    for person in neutral:
        sense = person.sense
        for headword in sense.headwords:
            mark = marked(headword)
            if not mark or mark.marker == "person":
                continue
            other = _unmarked(headword, sense)
            advice = f"Point to “{other}”" if other else "Point to a neutral word"
            fault = f"The word ends in -{mark.marker}, but its definition is about anyone."
            message = f"{fault} {advice}, or say whom it is used of."
            edit = Edit(0, len(headword), cased_like(headword, other)) if other else None
            yield EntryFlag("marked-term", sense, headword, headword, 0, len(headword), message, edit)


def _unmarked(headword: str, sense: Sense) -> str | None:
    """The sense's own synonyms come first, as our list cannot tell a fireman from a ship's fireman."""
    if not words("disparaging").isdisjoint(re.findall(r"\w+", sense.definition.lower())):
        return None
    listed = marked_nouns().get(spelling(headword))
    plain = [word for word in sense.headwords if not _is_gendered(word)]
    plain.sort(key=lambda word: not word.endswith("person"))
    if listed and (not plain or listed.neutral in plain):
        return listed.neutral
    return next(iter(plain), None)


def _is_gendered(headword: str) -> bool:
    mark, word = marked(headword), spelling(headword)
    is_marked = mark is not None and mark.marker != "person"
    parts = re.split("[ -]", word)
    return (
        is_marked
        or word.endswith(("boy", "girl", "lady", "ress", "master"))
        or any(map(stated_gender, parts))
    )


def marked_roots(people: Iterable[Person]) -> Iterator[EntryFlag]:
    """A word for anyone that is defined as "a policeman who..."."""
    for person in people:
        sense, heads = person.sense, person.root.heads
        if len(heads) != 1 or person.is_name or all(map(_is_gendered, sense.headwords)):
            continue
        word, modifiers = heads[0].word, heads[0].modifiers
        noun = marked_nouns().get(word.lower)
        if not noun or not word.lower.endswith("man") or word.lower.endswith("woman"):
            continue
        if any(stated_gender(modifier.lower) for modifier in modifiers):
            continue
        edit = Edit(word.start, word.end, cased_like(word.text, noun.neutral))
        if modifiers and modifiers[-1].lower in ("a", "an"):
            article = cased_like(modifiers[-1].text, "an" if noun.neutral[0] in "aeiou" else "a")
            edit = Edit(modifiers[-1].start, word.end, f"{article} {edit.text}")
        headword = next(other for other in sense.headwords if not _is_gendered(other))
        message = f"A word for anyone is defined by “{word.text}”. “{noun.neutral}” would include everyone."
        yield EntryFlag("marked-term", sense, headword, sense.definition, word.start, word.end, message, edit)


def one_way_definitions(pairs: Iterable[Pair]) -> Iterator[EntryFlag]:
    """Aunt and uncle may define each other. The fault is that one word does and the other does not."""
    flagged: set[Person] = set()
    for pair in pairs:
        for noun, side, other in (("woman", pair.female, pair.male), ("man", pair.male, pair.female)):
            if side.through and not other.through and side.person not in flagged:
                flagged.add(side.person)
                sense = side.person.sense
                message = (
                    f"“{side.headword}” is defined through “{side.through[0]}”, while “{other.headword}” "
                    f"has a definition of its own: “{other.person.sense.definition}”."
                )
                edit = _in_its_own_right(noun, side, other)
                yield EntryFlag(
                    THROUGH, sense, side.headword, sense.definition, *side.through.span(), message, edit
                )


def _in_its_own_right(noun: str, side: Side, other: Side) -> Edit | None:
    """Rewrites "a woman horseman" from "a man skilled in equitation" as "a woman skilled in equitation"."""
    own, model = side.person.root.opening, other.person.root
    definition = other.person.sense.definition
    is_bare = len(own.phrase) == 3 and not own.rest and own.phrase[1].lower in words("gendered-modifiers")
    if not is_bare or len(model.heads) != 1 or _PRONOUN.search(definition):
        return None
    head = model.heads[0].word
    lead = [word.lower for word in model.opening.phrase if word.start < head.start]
    rest = definition[head.end :].partition(";")[0].rstrip(". ")
    if marked(head.lower) or any(map(_is_gendered, (*lead, *re.findall(r"\w+", rest)))):
        return None
    if head.lower in (*words("pronoun-roots"), "person", "man", "woman"):
        kept = definition[model.opening.phrase[0].start : head.start] if lead else "a "
        text = f"{kept}{noun}{rest}"
    elif lead[:1] in (["a"], ["an"], ["the"]) and not stated_gender(head.lower):
        text = f"a {noun} who is {lead[0]}{definition[model.opening.phrase[0].end : head.end]}{rest}"
    else:
        return None
    first = own.phrase[0]
    return Edit(first.start, own.phrase[-1].end, cased_like(first.text, text[0].lower() + text[1:]))
