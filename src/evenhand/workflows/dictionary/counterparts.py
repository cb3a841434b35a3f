"""Pairs each woman's word with the man's, sense by sense, and sees whether one is defined by the other."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from evenhand.english import lexicon, wordlists
from evenhand.english.plurals import pluralise
from evenhand.workflows.dictionary.defined_gender import Label
from evenhand.workflows.dictionary.definition_heads import without_asides, words_of
from evenhand.workflows.dictionary.markers import is_false_marker, marked
from evenhand.workflows.dictionary.persons import Person, PersonIndex
from evenhand.workflows.dictionary.senses import spelling
from evenhand.workflows.dictionary.vocabulary import stated_gender, words

BY_MARKER, BY_SUFFIX, BY_STEM = KINDS = ("-man and -woman", "suffix", "different stems")
_ALWAYS_FEMININE = ("ess", "trix")


class Side(NamedTuple):
    person: Person
    headword: str
    through: re.Match[str] | None
    """Where the definition uses the other word of the pair, or their shared form in -person."""


class Pair(NamedTuple):
    kind: str
    male: Side
    female: Side


def find_pairs(index: PersonIndex, labels: Mapping[Person, Label]) -> list[Pair]:
    by_marker = {marked(word): word for word in index.by_word}
    found: list[Pair] = []
    for female in sorted(index.by_word):
        neutral = None
        if (mark := marked(female)) and mark.marker == "woman":
            male, neutral = (by_marker.get(mark._replace(marker=other)) for other in ("man", "person"))
            counterparts = [(BY_MARKER, male)] if male else []
        else:
            counterparts = (
                list(dict.fromkeys(_listed(female, index))) or list(_suffixed(female, index, labels))[:1]
            )
        for kind, male in counterparts:
            candidates = [
                Pair(kind, _side(his, male, female, neutral), _side(hers, female, male, neutral))
                for his in index.senses(male)
                for hers in index.senses(female)
                if _gender(his, labels) != "female" and _gender(hers, labels) != "male"
            ]
            found += _best_matches(candidates, labels)
    return sorted(found, key=lambda pair: (KINDS.index(pair.kind), pair.female.headword.lower()))


def _listed(word: str, index: PersonIndex) -> Iterator[tuple[str, str]]:
    """King for queen, and so also drag king for drag queen and salesboy for salesgirl."""
    for male, female in lexicon.noun_pairs():
        if not word.endswith(female) or (word != female and len(female) < len("girl")):
            continue
        has_suffix = male.strip("(")[:3] == female[:3] and _has_a_suffix(female)
        other = word.removesuffix(female) + male.strip("()")
        if index.senses(other) and (has_suffix or not male.startswith("(")):
            yield BY_SUFFIX if has_suffix else BY_STEM, other


def _has_a_suffix(word: str) -> bool:
    suffixes = tuple(row[0] for row in wordlists.rows("dictionary/suffixes.tsv") if len(row[0]) > 1)
    return word.endswith((*suffixes, "ina"))


def _suffixed(word: str, index: PersonIndex, labels: Mapping[Person, Label]) -> Iterator[tuple[str, str]]:
    """Any word may end in -ine or -e, so those count only where the definition says a woman is meant."""
    is_female = any(_gender(person, labels) == "female" for person in index.senses(word))
    if is_false_marker(word) or not (is_female or word.endswith(_ALWAYS_FEMININE)):
        return
    for suffix, *endings in wordlists.rows("dictionary/suffixes.tsv"):
        stem = word.removesuffix(suffix)
        for other in (stem + ending.strip("-") for ending in endings):
            if stem != word and len(stem) > 2 and index.senses(other):
                yield BY_SUFFIX, other


def _side(person: Person, word: str, counterpart: str, neutral: str | None) -> Side:
    headword = next(headword for headword in person.sense.headwords if spelling(headword) == word)
    forms = [form for other in filter(None, (counterpart, neutral)) for form in (other, pluralise(other))]
    pattern = "|".join("[ -]?".join(map(re.escape, re.split("[ -]", form))) for form in forms)
    text = without_asides(person.sense.definition)
    through = re.search(rf"(?<![\w-])(?:{pattern})(?![\w-])", text, re.IGNORECASE)
    # "A chairman or chairwoman" names both, and so makes neither depend on the other.
    names_both = through and re.search(rf"\b{re.escape(word)}\b", text, re.IGNORECASE)
    return Side(person, headword, None if names_both else through)


def _best_matches(candidates: list[Pair], labels: Mapping[Person, Label]) -> Iterator[Pair]:
    """The closest two senses, and then any others that plainly belong together."""
    taken: set[Person] = set()
    for pair in sorted(candidates, key=lambda pair: _closeness(pair, labels), reverse=True):
        senses = {pair.male.person, pair.female.person}
        # A queen is "a female sovereign", and in another sense "the wife of a king".
        is_derived = any(side.through and side.person not in taken for side in (pair.male, pair.female))
        if not taken or is_derived or (taken.isdisjoint(senses) and _closeness(pair, labels)[0] >= 2):
            taken |= senses
            yield pair


def _closeness(pair: Pair, labels: Mapping[Person, Label]) -> tuple[int, int]:
    his, hers = pair.male.person, pair.female.person
    is_linked = his is hers or his.sense.id in hers.sense.broader
    shared = len(_content(his) & _content(hers)) + bool(set(his.sense.broader) & set(hers.sense.broader))
    stated = (_gender(his, labels) == "male") + (_gender(hers, labels) == "female")
    return min(shared, 3) + 3 * is_linked + (stated == 2), stated


def _content(person: Person) -> set[str]:
    """What a definition says besides "a woman who"."""
    said = {word.lower for word in words_of(person.sense.definition) if len(word.lower) > 2}
    empty = words("determiners") | words("phrase-ends") | words("pronoun-roots") | {"and", "person"}
    return {word for word in said - empty if not stated_gender(word)}


def _gender(person: Person, labels: Mapping[Person, Label]) -> str | None:
    return labels[person].gender if person in labels else None
