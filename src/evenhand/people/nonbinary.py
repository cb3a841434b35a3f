"""Tells a "they" or "xe" used for one particular person from one used for a group or for anyone."""

from bisect import bisect_left
from collections.abc import Sequence

from evenhand.english import lexicon, wordlists
from evenhand.people import syntax
from evenhand.people.references import Reference
from evenhand.schema.generic import GENERIC

LOOK_BACK = 120
"""Tokens before a "they" in which any group would be a likelier meaning than one person."""


def is_generic(chain: Sequence[Reference]) -> bool:
    """ "A student should bring xyr book" is about no one in particular."""
    pronouns = [reference.generic for reference in chain if reference.kind == "pronoun"]
    stated = any(reference.name or reference.evidence == "statement" for reference in chain)
    return not stated and bool(pronouns) and sum(pronouns) > GENERIC * len(pronouns)


def without_plural_they(chain: list[Reference], everyone: Sequence[Reference]) -> list[list[Reference]]:
    """The chain, or the chain and its "they" as two, unless that "they" could mean nobody else.

    A plural "they" taken for singular would invent a non-binary person, so any doubt parts them.
    """
    they = [reference for reference in chain if reference.is_they]
    stated = {reference.gender for reference in chain} - {"unknown"}
    named = any(reference.name for reference in chain)
    if not they or "nonbinary" in stated or not (named or stated):
        return [chain]
    one_person = not stated and not any(map(_is_plainly_plural, chain))
    clear = [r for r in they if one_person and (r.word == "themself" or _has_no_rival(r, chain, everyone))]
    # Beside a name like Matt, a single stray "they" is more likely a slip or people left unnamed.
    if any(r.guess != "unknown" for r in chain) and len(they) == 1:
        clear = [r for r in clear if lexicon.pronoun_case(r.head) in ("determiner", "reflexive")]
    if clear:
        return [chain]
    return [[reference for reference in chain if not reference.is_they], they]


def _is_plainly_plural(reference: Reference) -> bool:
    """The Adlers; the Olmec; "seven of them"; "they all agreed"."""
    head = reference.head
    if not reference.is_they:
        a_people = reference.kind == "name" and any(child.lower_ == "the" for child in head.lefts)
        return a_people or head.tag_ == "NNPS"
    before, after = head.doc[max(head.i - 2, 0) : head.i], head.doc[head.i + 1 : head.i + 2]
    counted = (
        len(before) == 2 and before[1].lower_ == "of" and before[0].pos_ in ("NUM", "PRON", "DET", "ADJ")
    )
    return (counted and head.lower_ == "them") or after.text in ("all", "both", "each")


def _is_joined(reference: Reference) -> bool:
    doc, span = reference.span.doc, reference.span
    neighbours = doc[max(span.start - 1, 0) : span.end + 1]
    return bool(reference.head.conjuncts) or any(token.lower_ in ("and", "&") for token in neighbours)


def _has_no_rival(they: Reference, chain: Sequence[Reference], everyone: Sequence[Reference]) -> bool:
    head = they.head
    start = max(head.i - LOOK_BACK, 0)
    first, last = (bisect_left(everyone, i, key=lambda r: r.head.i) for i in (start, head.i))
    own = {reference.head.i for reference in chain}
    before = everyone[first:last]
    if not any(reference.name and reference.head.i in own for reference in before):
        return False
    verb = syntax.governing_verb(head)
    subject = syntax.subject_of(verb) if verb is not None else None
    # In "Sam packed their bag" the clause's subject is the owner, whoever else is about.
    owner = lexicon.pronoun_case(head) == "determiner" and subject is not None and subject.i in own
    for other in before:
        if other.head.i in own:
            if other.kind != "noun" and _is_joined(other):
                return False
        elif other.plural or not owner:
            return False
    groups = wordlists.words("collective-nouns.txt")
    return not any(token.lemma_.lower() in groups for token in head.doc[start : head.i])
