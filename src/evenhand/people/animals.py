"""Tells an animal character from a human one."""

from collections.abc import Sequence

from evenhand.english import wordlists
from evenhand.people.references import Reference

ENOUGH = 0.3
"""The resolver has seen few animals, so it understates the chance of one."""
ENOUGH_FOR_AN_ANIMAL_WORD = 0.05
"""Mr. Fox and Ms. Crane may be human."""


def is_animal(chain: Sequence[Reference]) -> bool:
    telling = [reference for reference in chain if reference.kind != "pronoun"] or chain
    chance = sum(reference.animal for reference in telling) / len(telling)
    animals = wordlists.words("animals.txt")
    # One insult ("you old goat") does not make an animal of someone mentioned often.
    if sum(_is_called_one(reference, animals) for reference in telling) * 4 >= len(telling):
        return True
    named_for_one = any(r.name and len(r.name.parts) == 1 and r.name.parts[0] in animals for r in telling)
    return chance > (ENOUGH_FOR_AN_ANIMAL_WORD if named_for_one else ENOUGH)


def _is_called_one(reference: Reference, animals: frozenset[str]) -> bool:
    """As in "the fox", "Dolly the sheep", "her dog Max" and "a cat named Lucy"."""
    head = reference.head
    if reference.kind != "name":
        return reference.word in animals
    beside = [child for child in head.children if child.dep_ in ("appos", "compound", "nmod")]
    if head.dep_ == "appos":
        beside.append(head.head)
    elif head.head.lower_ in ("named", "called"):
        beside.append(head.head.head)
    after = head.doc[reference.span.end : reference.span.end + 2]
    if len(after) == 2 and after[0].lower_ == "the":
        return after[1].lower_ in animals
    return any(token.is_lower and token.lemma_ in animals for token in beside)
