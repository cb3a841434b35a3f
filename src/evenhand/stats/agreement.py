"""How well two reviewers agree on the pictures that both coded, by Cohen's kappa."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import polars as pl

from evenhand.schema.codings import Coding, parse_coding

_ASPECTS: dict[str, Callable[[Coding], Hashable]] = {
    "Number of female figures": lambda it: sum(figure.gender == "female" for figure in it.figures),
    "Number of male figures": lambda it: sum(figure.gender == "male" for figure in it.figures),
    "Number of unclear figures": lambda it: sum(figure.gender == "unknown" for figure in it.figures),
    "Number of children": lambda it: sum(figure.age == "child" for figure in it.figures),
    "Who does what": lambda it: tuple(
        sorted((one.gender, one.activity) for one in it.figures if one.activity)
    ),
    "Who is in front": lambda it: tuple(sorted(one.gender for one in it.figures if one.is_in_front)),
    "The whole coding": str,
}


class Agreement(NamedTuple):
    aspect: str
    pictures: int
    agreed: int
    kappa: float | None
    """None where both always gave one and the same answer, so that chance alone would agree."""


def agreements(pictures: pl.DataFrame) -> list[Agreement]:
    """On the codings as each gave them, before any was settled. A picture that recurs counts once."""
    both = pictures.unique("look").select("first_coding", "second_coding").drop_nulls()
    pairs = [(parse_coding(first), parse_coding(second)) for first, second in both.iter_rows()]
    return [
        _agreement(aspect, [(of(first), of(second)) for first, second in pairs])
        for aspect, of in _ASPECTS.items()
        if pairs
    ]


def _agreement(aspect: str, answers: Sequence[tuple[Hashable, Hashable]]) -> Agreement:
    size, agreed = len(answers), sum(first == second for first, second in answers)
    firsts, seconds = map(Counter, zip(*answers, strict=True))
    by_chance = sum(count * seconds[answer] for answer, count in firsts.items())
    kappa = (size * agreed - by_chance) / (size**2 - by_chance) if by_chance < size**2 else None
    return Agreement(aspect, size, agreed, kappa)
