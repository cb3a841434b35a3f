"""Tests a plain count by giving each person, with all of their mentions, a gender by the toss of a coin.

A design effect would take a chapter with one hero for a handful of observations, however lopsided the rest
of it is. Here the hero is one toss among the others. The test is exact for a cast of up to a hundred, and for
people who are all counted equally often. Beyond that, the tosses of the most mentioned people are listed
in full, and the sum of the rest is taken as normal.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import special

from evenhand.stats.inference import OPEN_END, Cells, Units, odds_ratio

_LARGEST_EXACT_CAST = 100
_LISTED = 10
_EDGE = 1e-9

_Tail = Callable[[int, float], float]
"""The probability that a gender gets at most this count, if each person has this chance of it."""


class CoinToss:
    def __init__(self, cells: Cells, units: Units | None = None):
        """Without `units`, each counted thing is a toss of its own."""
        sizes = np.ones(1, np.int64) if units is None else units.sum(axis=1)
        step = int(np.gcd.reduce(sizes))
        self._cells = cells
        self._male, self._female = (int(cell) // step for cell in cells)
        sizes = np.sort(sizes[sizes > 0] // step)
        if sizes[-1] == 1:
            self._at_most: _Tail = partial(_binomial, self._male + self._female)
        elif len(sizes) <= _LARGEST_EXACT_CAST:
            self._at_most = partial(_exact, sizes.tolist())
        else:
            self._at_most = _approximate(sizes)

    @staticmethod
    def suits(cells: Cells, units: Units | None) -> bool:
        """A plain count whose units each have one gender."""
        return len(cells) == 2 and (units is None or not units.all(axis=1).any())

    def p_value(self) -> float:
        return min(1.0, 2 * self._at_most(min(self._male, self._female), 0.5))

    def interval(self, confidence: float) -> tuple[float, float]:
        """The odds, male to female, that the test does not reject."""
        estimate = odds_ratio(self._cells) or 1.0
        tail = (1 - confidence) / 2
        high = self._most(self._male, self._female, tail) if self._female else max(estimate, 1) * OPEN_END
        low = 1 / self._most(self._female, self._male, tail) if self._male else min(estimate, 1) / OPEN_END
        return min(low, estimate), max(high, estimate)

    def _most(self, count: int, other: int, tail: float) -> float:
        """The highest odds for a gender under which so low a count is still likely enough."""
        seen = max(count / (count + other), _EDGE)
        if self._at_most(count, seen) <= tail:
            most = seen
        elif self._at_most(count, 1 - _EDGE) >= tail:
            most = 1 - _EDGE
        else:
            most = scipy.optimize.brentq(
                lambda chance: self._at_most(count, chance) - tail, seen, 1 - _EDGE, xtol=1e-10
            )
        return most / (1 - most)


def _binomial(tosses: int, count: int, chance: float) -> float:
    return float(special.bdtr(count, tosses, chance))


def _exact(sizes: list[int], count: int, chance: float) -> float:
    totals = np.zeros(count + 1)
    totals[0] = 1
    for size in sizes:
        won = chance * totals[:-size]
        totals *= 1 - chance
        totals[size:] += won
    return float(totals.sum())


def _approximate(sizes: NDArray[np.int64]) -> _Tail:
    rest, heavy = np.split(sizes.astype(np.float64), [-_LISTED])
    outcomes = np.arange(2**_LISTED)[:, None] >> np.arange(_LISTED) & 1
    heads, listed = outcomes.sum(axis=1), outcomes @ heavy
    total, squares = rest.sum(), np.square(rest).sum()

    def at_most(count: int, chance: float) -> float:
        spread = max(np.sqrt(chance * (1 - chance) * squares), _EDGE)
        weights = chance**heads * (1 - chance) ** (_LISTED - heads)
        return float(weights @ special.ndtr((count + 0.5 - listed - chance * total) / spread))

    return at_most
