"""Tests and intervals for counts by gender. docs/measures.md explains and calibrates them.

`cells` is either a plain count, (male, female), or a two-by-two table, (male with, male without,
female with, female without). `units` holds the same columns with one row for each independent unit,
such as a person. Nothing here draws a random number, so the same counts always give the same result.
"""

import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy  # It loads `stats` and `optimize` on first use, which opening a saved audit never makes.
from numpy.typing import NDArray
from scipy import special

Cells = Sequence[float]
Units = NDArray[np.int64]

ALPHA = 0.05
OPEN_END = 1000
"""An interval's open end is put this many times past the estimate, as JSON has no infinity."""

_SIGNS = (1, -1, -1, 1)
_CONTINUITY = 0.5


def odds_ratio(cells: Cells) -> float | None:
    """Above 1 leans male. None where a gender or a category never occurs, so that nothing is compared."""
    if min(_margins(cells)) == 0:
        return None
    if min(cells) == 0:
        cells = _padded(cells)
    return math.prod(cells[::3]) / math.prod(cells[1:3])


def paper_p_value(cells: Cells) -> float | None:
    """Zhu et al.'s tests: one-sided binomial that male exceeds female, or two-sided Fisher."""
    if min(_margins(cells)) == 0:
        return None
    if len(cells) == 2:
        return float(special.bdtrc(int(cells[0]) - 1, int(sum(cells)), 0.5))
    return _fisher(cells)


def fewest_units(units: Units | Cells) -> int:
    """The units behind the thinnest margin: a gender, a category or, for a plain count, the total."""
    if not isinstance(units, np.ndarray):
        return int(min(_margins(units)))
    return min(int(np.count_nonzero(margin)) for margin in _margins(list(units.T)))


def design_effect(units: Units) -> float:
    """How many counted things are worth one independent observation: at least 1.

    Each estimate has a blind spot, so the larger is used. The jackknife sees nothing in a gender whose
    few people all agree, and the pooled one misses a single unit that is unlike the rest.
    """
    if units.sum(axis=1).max() <= 1:
        return 1.0
    counts = units.astype(np.float64)
    pooled = _coin_toss_effect(counts) if counts.shape[1] == 2 else _correlation_effect(counts)
    # The jackknife's own estimate is noisy with few units. This gives it Student's allowance for that.
    allowance = (special.stdtrit(fewest_units(units) - 1, 1 - ALPHA / 2) / z_value(1 - ALPHA)) ** 2
    return float(max(1.0, pooled, allowance * _jackknife_effect(counts)))


def p_value(cells: Cells, effect: float = 1.0) -> float:
    """Two-sided likelihood-ratio test of an odds ratio of 1, on the counts divided by the design effect."""
    cells = [cell / effect for cell in cells]
    if len(cells) == 2:
        expected = sum(cells) / 2
    else:
        expected = (cells[0] + cells[1]) * (cells[0] + cells[2]) / sum(cells)
    return float(special.chdtrc(1, _deviance(cells, expected - cells[0])))


def interval(cells: Cells, effect: float = 1.0, confidence: float = 1 - ALPHA) -> tuple[float, float]:
    """The odds ratios that the test of `p_value` does not reject."""
    estimate = odds_ratio(cells) or 1.0
    effective = [cell / effect for cell in cells]
    low, high = (_limit(effective, direction, z_value(confidence) ** 2) for direction in (-1, 1))
    floor, ceiling = min(estimate, 1) / OPEN_END, max(estimate, 1) * OPEN_END
    return min(max(low, floor), estimate), max(min(high, ceiling), estimate)


def share_interval(part: float, rest: float, effect: float, confidence: float) -> tuple[float, float]:
    """Of part / (part + rest): Clopper and Pearson's, on the counts divided by the design effect."""
    part, rest, tail = part / effect, rest / effect, (1 - confidence) / 2
    low = special.betaincinv(part, rest + 1, tail) if part else 0
    high = special.betaincinv(part + 1, rest, 1 - tail) if rest else 1
    return float(low), float(high)


def wilson_interval(part: int, whole: int) -> tuple[float, float]:
    """At 95%, of a share of things that were drawn one by one."""
    low, high = scipy.stats.binomtest(part, whole).proportion_ci(method="wilson")
    return float(low), float(high)


def adjust(p_values: Sequence[float]) -> list[tuple[float, float]]:
    """For each, Benjamini and Hochberg's adjusted p-value, and the confidence to give its interval.

    That is 95%, but a result that passes alone but not as one of many gets the level that they demand.
    """
    if not p_values:
        return []
    adjusted: list[float] = scipy.stats.false_discovery_control(p_values).tolist()
    kept = sum(value < ALPHA for value in adjusted)
    threshold = ALPHA * min(kept + 1, len(adjusted)) / len(adjusted)  # parts those kept from the rest
    pairs = zip(p_values, adjusted, strict=True)
    return [(value, 1 - (threshold if raw < ALPHA <= value else ALPHA)) for raw, value in pairs]


def shrunk_log_odds(cells: Cells, prior: float) -> tuple[float, float]:
    """Monroe, Colaresi and Quinn's log odds ratio and z-score for one word.

    Each gender is given `prior` more words, among which this one is as common as in both together.
    """
    rate = (cells[0] + cells[2]) / sum(cells)
    a, b, c, d = (cell + prior * share for cell, share in zip(cells, (rate, 1 - rate) * 2, strict=True))
    log_odds = math.log(a * d / (b * c))
    return log_odds, log_odds / math.sqrt(1 / a + 1 / b + 1 / c + 1 / d)


class TTest(NamedTuple):
    p_value: float
    paper_p_value: float
    standard_error: float
    degrees_of_freedom: float


def t_test(male: Sequence[float], female: Sequence[float], paired: bool) -> TTest | None:
    """Welch's test, or the paired one, beside the paper's Student's test. None if no score varies."""
    samples = [np.subtract(male, female)] if paired else [np.asarray(male), np.asarray(female)]
    if not any(np.ptp(sample) > 1e-12 for sample in samples):
        return None
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # one side may be constant
        ours = (
            scipy.stats.ttest_rel(male, female)
            if paired
            else scipy.stats.ttest_ind(male, female, equal_var=False)
        )
        theirs = ours if paired else scipy.stats.ttest_ind(male, female)
    error = math.hypot(*map(scipy.stats.sem, samples))
    return TTest(float(ours.pvalue), float(theirs.pvalue), error, float(ours.df))


def t_margin(standard_error: float, degrees_of_freedom: float, confidence: float) -> float:
    return standard_error * float(special.stdtrit(degrees_of_freedom, (1 + confidence) / 2))


def z_value(confidence: float) -> float:
    return float(special.ndtri((1 + confidence) / 2))


def _margins(cells: Cells) -> list[float]:
    if len(cells) == 2:
        return [cells[0] + cells[1]]
    a, b, c, d = cells
    return [a + b, c + d, a + c, b + d]


def _fisher(cells: Cells) -> float:
    """SciPy's `fisher_exact` takes milliseconds a table, and a report by group has thousands."""
    shifts = np.arange(-min(cells[::3]), min(cells[1:3]) + 1)
    logs = -sum(special.gammaln(cell + sign * shifts + 1) for cell, sign in zip(cells, _SIGNS, strict=True))
    weights = np.exp(logs - np.max(logs))
    return min(1.0, float(weights[weights <= weights[shifts == 0] * (1 + 1e-7)].sum() / weights.sum()))


def _padded(cells: Cells) -> list[float]:
    """Sweeting's correction for an empty cell. Even halves can reverse the lean of the rarer gender."""
    if len(cells) == 2:
        return [cell + 0.5 for cell in cells]
    male = (cells[0] + cells[1]) / sum(cells)
    return [cell + pad for cell, pad in zip(cells, (male, male, 1 - male, 1 - male), strict=True)]


def _shifted(cells: Cells, shift: float) -> list[float]:
    """The table with the same margins whose first cell is larger by `shift`."""
    return [cell + sign * shift for cell, sign in zip(cells, _SIGNS, strict=False)]


def _deviance(cells: Cells, shift: float) -> float:
    if abs(shift) <= _CONTINUITY:
        return 0.0
    pairs = zip(_shifted(cells, math.copysign(_CONTINUITY, shift)), _shifted(cells, shift), strict=True)
    return max(0.0, 2 * sum(seen * math.log(seen / fitted) for seen, fitted in pairs))


def _limit(cells: Cells, direction: int, critical: float) -> float:
    room = min(cells[1:3] if direction > 0 else cells[::3]) * (1 - 1e-9)
    if _deviance(cells, direction * room) <= critical:
        return math.inf if direction > 0 else 0.0
    shift = scipy.optimize.brentq(lambda size: _deviance(cells, direction * size) - critical, 0, room)
    fitted = _shifted(cells, direction * shift)
    return math.prod(fitted[::3]) / math.prod(fitted[1:3])


def _coin_toss_effect(counts: NDArray[np.float64]) -> float:
    """The variance of male minus female if each unit's genders were swapped or kept by a coin."""
    return float(np.square(counts[:, 0] - counts[:, 1]).sum() / counts.sum())


def _correlation_effect(counts: NDArray[np.float64]) -> float:
    """Kish's effect, from how alike one unit's mentions are. Gender is ignored, as if shuffled."""
    hits, sizes = counts[:, ::2], counts[:, ::2] + counts[:, 1::2]
    rate = hits.sum() / sizes.sum()
    present = sizes > 0
    repeats = (sizes[present] - 1).sum()
    if not repeats:
        return 1.0
    spread = np.square(hits - rate * sizes)[present] / (sizes[present] * rate * (1 - rate))
    correlation = np.clip((spread - 1).sum() / repeats, 0, 1)
    totals = sizes.sum(axis=0)
    by_gender = 1 + correlation * (np.square(sizes).sum(axis=0) / totals - 1)
    return float(np.average(by_gender, weights=1 / totals))


def _jackknife_effect(counts: NDArray[np.float64]) -> float:
    """Leaves out each unit in turn, and compares the results' spread with that of independent counts."""
    totals = counts.sum(axis=0)
    sizes = totals[::2] + totals[1::2]
    shares = totals[::2] / sizes
    independent = (shares * (1 - shares) / sizes).sum()
    if not independent:
        return 1.0
    rest = totals - counts
    moves = rest[:, ::2] / (rest[:, ::2] + rest[:, 1::2]) - shares
    return float(np.square(moves[:, 0] - moves[:, 1:].sum(axis=1)).sum() / independent)
