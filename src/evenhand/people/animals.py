"""Tells an animal character from a human one."""

from collections.abc import Sequence

from evenhand.english import wordlists
from evenhand.people.references import Reference

ENOUGH = 0.72
"""Over a half, since a child taken for an animal is the worse mistake."""
ENOUGH_BESIDE_AN_ANIMAL_WORD = 0.25
"""Mr. Fox and Ms. Crane may be human."""


def is_animal(chain: Sequence[Reference]) -> bool:
    telling = [reference for reference in chain if reference.kind != "pronoun"] or chain
    chance = sum(reference.animal for reference in telling) / len(telling)
    animals = wordlists.words("animals.txt")
    has_the_word = any(reference.last_word in animals for reference in telling)
    return chance > (ENOUGH_BESIDE_AN_ANIMAL_WORD if has_the_word else ENOUGH)
