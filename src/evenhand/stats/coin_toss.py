"""Tests a plain count by giving each person, with all of their mentions, a gender by the toss of a coin.

A design effect would take a chapter with one hero for a handful of observations, however lopsided the rest
of it is. Here the hero is one toss among the others. The tosses of the most mentioned people are listed
in full, and the sum of the rest is taken as normal.
"""

import numpy as np
from scipy import special
from scipy.optimize import brentq

from evenhand.stats.inference import Units

_LISTED = 10
_EDGE = 1e-9


class CoinToss:
    def __init__(self, units: Units):
        male, female = units.sum(axis=0)
        self._leans_male = bool(male >= female)
        self._larger, self._total = int(max(male, female)), int(male + female)
        sizes = np.sort(units.sum(axis=1))[::-1].astype(np.float64)
        heavy, rest = sizes[:_LISTED], sizes[_LISTED:]
        outcomes = np.arange(2 ** len(heavy))[:, None] >> np.arange(len(heavy)) & 1
        self._heads = outcomes.sum(axis=1)
        self._tails = len(heavy) - self._heads
        self._needed = self._larger - 0.5 - outcomes @ heavy
        self._rest, self._rest_squares = rest.sum(), np.square(rest).sum()

    @staticmethod
    def suits(units: Units) -> bool:
        """A plain count whose units each have one gender, and some of them several mentions."""
        return units.shape[1] == 2 and not units.all(axis=1).any() and bool(units.max() > 1)

    def p_value(self) -> float:
        return min(1.0, 2 * self._tail(0.5))

    def interval(self, outer: tuple[float, float], confidence: float) -> tuple[float, float]:
        """`outer`, with its end on the side of parity replaced by the least lean that this test allows.

        The far end stays, since the coin cannot allow for one gender's people being mentioned more each.
        """
        tail, seen = (1 - confidence) / 2, min(self._larger / self._total, 1 - _EDGE)
        if self._tail(seen) <= tail:
            least = seen
        elif self._tail(_EDGE) >= tail:
            least = _EDGE
        else:
            least = brentq(lambda chance: self._tail(chance) - tail, _EDGE, seen)
        odds = least / (1 - least)
        return (odds, outer[1]) if self._leans_male else (outer[0], 1 / odds)

    def _tail(self, chance: float) -> float:
        """The probability of as large a count for the larger gender, if each person has this chance of it."""
        spread = max(np.sqrt(chance * (1 - chance) * self._rest_squares), _EDGE)
        weights = chance**self._heads * (1 - chance) ** self._tails
        return float(weights @ special.ndtr((chance * self._rest - self._needed) / spread))
