"""Finds the pronouns that a definition uses for anyone at all: generic he or she, or inclusive wording."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from spacy.tokens import Doc, Token

from evenhand.english import lexicon, wordlists
from evenhand.english.assets import load_parser
from evenhand.english.edits import as_edit, cased_like, word_after, word_before
from evenhand.english.pronoun_pairs import pronoun_pairs
from evenhand.english.they import singular_they
from evenhand.schema.flags import Edit
from evenhand.workflows.dictionary.defined_gender import Label
from evenhand.workflows.dictionary.persons import Person, PersonIndex
from evenhand.workflows.dictionary.senses import Sense, spelling
from evenhand.workflows.dictionary.vocabulary import is_person_word, stated_gender, words

LONGEST_DEFINITION = 2_000
"""Characters that are parsed. Past that, an entry is an article."""

RULES = {"male": "generic-he", "female": "generic-she"}
_GENDERED = re.compile(r"\b(?:he|him|his|himself|she|her|hers|herself)\b", re.IGNORECASE)
_THEY = re.compile(r"\b(?:they|them|their|theirs|themsel(?:f|ves))\b", re.IGNORECASE)
_QUOTATION = re.compile(r"`[^`']*'|\"[^\"]*\"|“[^”]*”|‘[^’]*’")
_BOTH = {
    "subject": "he or she",
    "object": "him or her",
    "determiner": "his or her",
    "possessive": "his or hers",
    "reflexive": "himself or herself",
}


class Usage(NamedTuple):
    kind: str
    """ "generic-he", "generic-she" or "inclusive"."""
    start: int
    end: int
    rewrite: Edit | None = None


def find_usages(
    senses: Sequence[Sense], people: Sequence[Person], index: PersonIndex, labels: Mapping[Person, Label]
) -> dict[Sense, list[Usage]]:
    """In any definition but a name's. A sense's generic pronouns come before its inclusive ones."""
    person_of = {person.sense: person for person in people}
    roles = _roles(index, labels)
    chosen = [sense for sense in senses if _is_worth_parsing(sense, person_of.get(sense), roles)]
    texts = (sense.definition[:LONGEST_DEFINITION] for sense in chosen)
    found = {}
    for sense, doc in zip(chosen, load_parser().pipe(texts, batch_size=64), strict=True):
        person = person_of.get(sense)
        label = labels.get(person) if person else None
        generic = list(_generic(doc, sense, person, label, roles))
        if len(generic) == len(RULES):  # "...make him a hero (or her a heroine)"
            generic = [Usage("inclusive", generic[0].start, generic[0].end)]
        if usages := [*generic, *_inclusive(doc, person)]:
            found[sense] = usages
    return found


def _roles(index: PersonIndex, labels: Mapping[Person, Label]) -> Set[str]:
    """The dictionary's own words for anyone, such as "trustee", but not "dog" for its one human sense."""
    return {
        word
        for word, people in index.by_word.items()
        if (word not in index.also_things or word.endswith(("er", "or", "ee")))
        and not any(person in labels for person in people)
    }


def _is_worth_parsing(sense: Sense, person: Person | None, roles: Set[str]) -> bool:
    if person:
        return not person.is_particular and bool(
            _GENDERED.search(sense.definition) or _THEY.search(sense.definition)
        )
    pronoun = None if sense.is_name else _GENDERED.search(sense.definition)
    before = re.findall(r"[\w-]+", sense.definition[: pronoun.start()].lower()) if pronoun else []
    return any(is_person_word(word) or word in roles or word == "one" for word in before)


def _generic(
    doc: Doc, sense: Sense, person: Person | None, label: Label | None, roles: Set[str]
) -> Iterator[Usage]:
    paired = {token for pair in pronoun_pairs(doc, doc.text) for token in pair}
    quotations = [range(*found.span()) for found in _QUOTATION.finditer(doc.text)]
    stated = {label and label.gender, *(stated_gender(spelling(word)) for word in sense.headwords)}
    for gender, rule in RULES.items():
        pronouns = [
            token
            for token in doc
            if _GENDERED.fullmatch(token.text)
            and lexicon.pronouns()[token.lower_][0] == gender
            and token not in paired
            and (token.is_lower or token.is_sent_start)  # "He" is helium, and "His" is God's.
            and not any(token.idx in quotation for quotation in quotations)
        ]
        if not pronouns or gender in stated:
            continue
        first = pronouns[0]
        label_end = doc.text.find(")") if doc.text.startswith("(") else 0
        before = [token for token in doc[: first.i] if token.idx >= label_end]
        is_about_anyone = (person and not label) or any(_is_anyone(token, roles) for token in before)
        if is_about_anyone and not any(_may_be_meant(token, first, gender) for token in before):
            yield Usage(rule, first.idx, first.idx + len(first), _rewrite(pronouns))


def _is_anyone(token: Token, roles: Set[str] = frozenset()) -> bool:
    if token.lower_ == "one":
        return word_after(token) == "who"
    # A role before a name, as in "the poet Homer", is not anyone.
    is_noun = token.tag_ == "NN" and not (token.dep_ == "compound" and token.head.pos_ == "PROPN")
    return (
        is_noun
        and (is_person_word(token.lower_) or token.lower_ in roles)
        and not stated_gender(token.lower_)
    )


def _may_be_meant(token: Token, pronoun: Token, gender: str) -> bool:
    """Whether the pronoun could stand for this word, which is somebody in particular or of that gender."""
    if stated_gender(token.lower_) == gender or token.lower_ in words("particular"):
        return token.tag_ != "NNS"
    if pronoun.lower_.endswith("self") or word_after(pronoun) == "own":
        return False
    is_name = token.pos_ == "PROPN" and token.i > 0 and token.text[0].isupper() and token.dep_ != "compound"
    start = token.doc[token.left_edge.i]
    is_place = word_before(start) in ("in", "at", "from") or start.lower_ in words("determiners")
    return is_name and not is_place


def _rewrite(pronouns: Sequence[Token]) -> Edit:
    """ "He or she" takes the same verbs as "he", so it is safe where "they" is not."""
    doc = pronouns[0].doc
    subject = next((token.i for token in pronouns if token.lower_ in ("he", "she")), len(doc))
    # In "someone who thinks he knows it all and refuses advice", either may be the one who refuses.
    is_ambiguous = any(token.tag_ == "VBZ" for token in doc[:subject]) and any(
        token.tag_ == "VBZ" and token.dep_ == "conj" for token in doc[subject:]
    )
    if not is_ambiguous and (edit := singular_they(pronouns)):
        return edit
    return as_edit({token: cased_like(token.text, _BOTH[lexicon.pronoun_case(token)]) for token in pronouns})


def _inclusive(doc: Doc, person: Person | None) -> Iterator[Usage]:
    for pair in pronoun_pairs(doc, doc.text)[:1]:
        yield Usage("inclusive", pair.start_char, pair.end_char)
    they = next((token for token in doc if _THEY.fullmatch(token.text)), None)
    if person and they is not None and _is_singular(they):
        yield Usage("inclusive", they.idx, they.idx + len(they))


def _is_singular(they: Token) -> bool:
    before = they.doc[: they.i]
    # "Them" is not the subject, so it needs a second person to stand for.
    if they.lower_ == "them" and sum(_is_anyone(token) and token.dep_ != "poss" for token in before) < 2:
        return False
    return not any(map(_may_be_several, before))


def _may_be_several(token: Token) -> bool:
    if token.lower_ == "and":
        return token.head.pos_ == "NOUN"
    if token.pos_ == "ADJ":  # "The sick"
        return word_before(token) == "the" and token.dep_ != "amod"
    is_plural = token.tag_ in ("NNS", "NNPS") or (token.pos_ == "PROPN" and token.text.endswith("s"))
    return is_plural or token.lower_ in wordlists.words("collective-nouns.txt")
