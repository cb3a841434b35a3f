"""How each kind of person is referred to in its definition: by generic he or she, or inclusively."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Token

from evenhand.english import wordlists
from evenhand.english.assets import load_parser
from evenhand.english.edits import word_after, word_before
from evenhand.english.pronoun_pairs import PAIR, pronoun_pairs
from evenhand.schema.flags import Flag
from evenhand.workflows.dictionary.passages import LONGEST_DEFINITION
from evenhand.workflows.dictionary.persons import Person
from evenhand.workflows.dictionary.senses import Sense
from evenhand.workflows.dictionary.vocabulary import is_person_word, stated_gender

_THEY = re.compile(r"\b(?:they|them|their|theirs|themsel(?:f|ves))\b", re.IGNORECASE)


class Usage(NamedTuple):
    kind: str
    """ "generic-he", "generic-she" or "inclusive"."""
    start: int
    end: int


def find_usages(people: Sequence[Person], flags: Mapping[Sense, list[Flag]]) -> dict[Sense, Usage]:
    """A generic pronoun, as the rules found it, goes before an inclusive one."""
    senses = [person.sense for person in people if not person.is_particular]
    chosen = [sense for sense in senses if PAIR.search(sense.definition) or _THEY.search(sense.definition)]
    docs = load_parser().pipe((sense.definition[:LONGEST_DEFINITION] for sense in chosen), batch_size=64)
    found = {sense: usage for sense, doc in zip(chosen, docs, strict=True) for usage in _inclusive(doc)}
    return found | {
        sense: Usage(flag.rule, flag.start, flag.end)
        for sense in senses
        for flag in reversed(flags.get(sense, ()))
        if flag.rule in ("generic-he", "generic-she")
    }


def _inclusive(doc: Doc) -> Iterator[Usage]:
    they = next((token for token in doc if _THEY.fullmatch(token.text)), None)
    if pairs := pronoun_pairs(doc, doc.text):
        yield Usage("inclusive", pairs[0].start_char, pairs[0].end_char)
    elif they is not None and _is_singular(they):
        yield Usage("inclusive", they.idx, they.idx + len(they))


def _is_singular(they: Token) -> bool:
    before = they.doc[: they.i]
    # "Them" is not the subject, so it needs a second person to stand for.
    if they.lower_ == "them" and sum(_is_anyone(token) and token.dep_ != "poss" for token in before) < 2:
        return False
    return not any(map(_may_be_several, before))


def _is_anyone(token: Token) -> bool:
    if token.lower_ == "one":
        return word_after(token) == "who"
    return token.tag_ == "NN" and is_person_word(token.lower_) and not stated_gender(token.lower_)


def _may_be_several(token: Token) -> bool:
    if token.lower_ == "and":
        return token.head.pos_ == "NOUN"
    if token.pos_ == "ADJ":  # "The sick"
        return word_before(token) == "the" and token.dep_ != "amod"
    is_plural = token.tag_ in ("NNS", "NNPS") or (token.pos_ == "PROPN" and token.text.endswith("s"))
    return is_plural or token.lower_ in wordlists.words("collective-nouns.txt")
