"""The entries to rewrite, each with a reason and, where one is safe, a suggestion."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from evenhand.english import wordlists
from evenhand.english.edits import cased_like
from evenhand.english.marked_nouns import marked_nouns, names_a_role
from evenhand.schema.dictionary import ENTRY_FLAGS
from evenhand.schema.flags import GENDERED_DEFINITION, THROUGH, Edit, Flag, applied, edits_of, merged, packed
from evenhand.workflows.dictionary.counterparts import Pair, Side
from evenhand.workflows.dictionary.defined_gender import Label
from evenhand.workflows.dictionary.definition_heads import Word
from evenhand.workflows.dictionary.headwords import (
    has_a_marker,
    is_for_anyone,
    is_gendered,
    neutral_wordings,
    word_to_point_to,
)
from evenhand.workflows.dictionary.markers import marked
from evenhand.workflows.dictionary.passages import Definitions
from evenhand.workflows.dictionary.persons import Person, PersonIndex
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


def wordings(flags: Mapping[Sense, list[Flag]], gendered: Collection[Sense]) -> Iterator[EntryFlag]:
    """What the rules found in definitions. Each flag shows the one rewrite that mends them all."""
    for sense, found in flags.items():
        neutral = [word for word in sense.headwords if not is_gendered(word)]
        # "A woman aviator" is the very meaning of a word for one.
        may_be_marked = not neutral or sense in gendered
        kept = [flag for flag in found if not (flag.quoted or (may_be_marked and flag.rule == "marked-term"))]
        edit = merged(_edits(kept, sense.definition), sense.definition)
        for flag in kept:
            headword = neutral[0] if flag.rule == "marked-term" else sense.headwords[0]
            message = flag.message.partition(" The rewrite at ")[0]
            place = sense.definition, flag.start, flag.end
            yield EntryFlag(flag.rule, sense, headword, *place, message, edit if flag.edits else None)


def _edits(flags: Iterable[Flag], definition: str) -> list[Edit]:
    return [edit for flag in flags for edit in edits_of(vars(flag), definition)]


def marked_headwords(
    senses: Iterable[Sense], people: Sequence[Person], index: PersonIndex, labels: Mapping[Person, Label]
) -> Iterator[EntryFlag]:
    """A term that the rules list, in any sense, and any other word for a person in -man or -woman."""
    person_of = {person.sense: person for person in people}
    for sense in senses:
        person = person_of.get(sense)
        if person.is_name if person else sense.is_name:
            continue
        for headword in sense.headwords:
            word = spelling(headword)
            # A fish may be called a schoolmaster.
            is_listed = word in neutral_wordings() and not (
                sense.is_person is False and word in marked_nouns()
            )
            if is_listed or (
                person and has_a_marker(headword) and _could_be_anyone(headword, person, labels)
            ):
                other = word_to_point_to(headword, sense, index)
                advice = f"Point to “{other}”" if other else "Point to a neutral word"
                message = f"The word marks a sex where none need be meant. {advice}, or say how it is used."
                edit = Edit(0, len(headword), cased_like(headword, other)) if other else None
                yield EntryFlag("marked-term", sense, headword, headword, 0, len(headword), message, edit)


def _could_be_anyone(headword: str, person: Person, labels: Mapping[Person, Label]) -> bool:
    """ "Ferryman", but not "young woman", "gentleman" or "Irishman", whose sex is part of their meaning."""
    if person not in labels:
        return True
    word = spelling(headword)
    is_of_a_nation = headword[0].isupper() and not person.sense.definition[1:].islower()
    male = word.replace("woman", "man")
    return word.isalpha() and not is_of_a_nation and male not in wordlists.words("gendered-nouns.tsv")


def gendered_definitions(
    labels: Mapping[Person, Label], pairs: Iterable[Pair], definitions: Definitions
) -> Iterator[EntryFlag]:
    """A word for anyone that is defined as "a man who..." or "a female..."."""
    # A hero may be a man where a heroine is a woman. "Actress" gives no such cover, being marked itself.
    halves = {
        pair.male.headword for pair in pairs if spelling(pair.female.headword) not in neutral_wordings()
    }
    for person, label in labels.items():
        sense, word = person.sense, label.word
        if person.is_particular or word is None or not halves.isdisjoint(sense.headwords):
            continue
        if not _says_only_a_gender(person, word) or _turns_on_sex(sense.definition[word.end :]):
            continue
        neutral = [headword for headword in sense.headwords if is_for_anyone(headword)]
        if neutral and not any(map(is_gendered, sense.headwords)):
            message = f"“{neutral[0]}” is a word for anyone, but is defined with “{word.text}”."
            place = sense.definition, word.start, word.end
            edit = _as_anyone(person, label, definitions)
            yield EntryFlag(GENDERED_DEFINITION, sense, neutral[0], *place, message, edit)


def _says_only_a_gender(person: Person, word: Word) -> bool:
    """ "A man who..." and "a female attendant", but not "an elderly man" or "a female spirit"."""
    head = person.root.heads[-1]
    said = {each.lower for each in head.modifiers} - words("determiners") - {"young", word.lower}
    is_a_role = head.word == word or names_a_role(head.word.lower) or head.word.lower == "person"
    is_in_a_name = head.word != word and head.word.text.istitle()
    return word.lower in words("plain-genders") and is_a_role and not said and not is_in_a_name


def _turns_on_sex(rest: str) -> bool:
    """As in "a woman who has given birth" and "a man who pursues women"."""
    said = re.findall(r"[a-z]+", rest.lower())
    return any(stated_gender(word) or word.startswith(tuple(words("about-sex"))) for word in said)


def _as_anyone(person: Person, label: Label, definitions: Definitions) -> Edit | None:
    """With "person" for the noun, and whatever the rules then ask of its pronouns."""
    text, word = person.sense.definition, label.word
    if word is None or label.evidence != "root" or len(person.root.heads) != 1:
        return None
    is_young = word.lower in ("boy", "girl") and len(person.root.heads[0].modifiers) < 2
    reworded = Edit(word.start, word.end, cased_like(word.text, "young person" if is_young else "person"))
    new = reworded.apply(text)
    new = applied(_edits(definitions.flags_if_reworded(person.sense, new), new), new)
    return merged(Edit(0, len(text), new).narrowed(text), text)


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
    if marked(head.lower) or any(map(is_gendered, (*lead, *re.findall(r"\w+", rest)))):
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
