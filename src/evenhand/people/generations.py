"""Keeps apart the same relative of two generations: a boy's father, and his grandfather's."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache

from evenhand.english import lexicon
from evenhand.people import syntax
from evenhand.people.chains import Chain
from evenhand.people.references import Reference, positions_by_head

_LOOK_BACK = 60
"""Relatives."""


@cache
def _lineal_ties() -> set[int]:
    return {lexicon.kin_ties()[word] for word in ("father", "son", "grandfather", "grandson")}


class Relatives:
    def __init__(self, references: Sequence[Reference], chain_of: Sequence[Chain]) -> None:
        self._references, self._chain_of = references, chain_of
        by_head = positions_by_head(references)
        owners = ((n, syntax.owner(r.head)) for n, r in enumerate(references) if r.tie and not r.plural)
        self._owner = {n: by_head[owner.i] for n, owner in owners if owner is not None and owner.i in by_head}
        self._positions = list(self._owner)

    def of_another_generation(self, position: int) -> Iterator[int]:
        """Earlier relatives with its tie, by the links that have been made so far."""
        if position not in self._owner:
            return
        place = bisect_left(self._positions, position)
        earlier = self._positions[max(place - _LOOK_BACK, 0) : place]
        lineal = (it for it in earlier if self._references[it].tie in _lineal_ties())
        lines = {frozenset((self._chain_of[it], self._whose(it))) for it in lineal}
        for other in earlier:
            owners = frozenset((self._whose(position), self._whose(other)))
            if self._references[other].tie == self._references[position].tie and owners in lines:
                yield other

    def _whose(self, position: int) -> Chain:
        return self._chain_of[self._owner[position]]
