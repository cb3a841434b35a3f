"""Recognises the "she" of a ship or a country."""

from collections.abc import Sequence

from evenhand.english import wordlists
from evenhand.people import syntax
from evenhand.people.references import Reference

LOOK_BACK = 30


def is_personified(chain: Sequence[Reference]) -> bool:
    """The pronouns found no person, and the nearest subject before them is such a thing."""
    if any(reference.kind != "pronoun" or reference.gender != "female" for reference in chain):
        return False
    first = chain[0].head
    before = first.doc[max(first.i - LOOK_BACK, 0) : first.i]
    subjects = [token for token in before if token.dep_ in syntax.SUBJECTS and token.pos_ != "PRON"]
    things = ("places.txt", "personified.txt")
    return bool(subjects) and any(subjects[-1].lower_ in wordlists.words(name) for name in things)
