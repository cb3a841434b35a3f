"""Brent's method for the root of a function. Importing SciPy's takes longer than measuring a book."""

import math
import sys
from collections.abc import Callable

_ABSOLUTE = 2e-12
_RELATIVE = 4 * sys.float_info.epsilon


def root(function: Callable[[float], float], low: float, high: float) -> float:
    """Where a continuous function is 0, between two points at which it has opposite signs."""
    last, at_last, best, at_best = low, function(low), high, function(high)
    if at_last == 0:
        return low
    # The root stays between `best` and `other`.
    other, at_other = last, at_last
    step = step_before = best - last
    while at_best != 0:
        if (at_last < 0) != (at_best < 0):
            other, at_other = last, at_last
            step = step_before = best - last
        if abs(at_other) < abs(at_best):
            last, best, other = best, other, best
            at_last, at_best, at_other = at_best, at_other, at_best
        tolerance, halfway = (_ABSOLUTE + _RELATIVE * abs(best)) / 2, (other - best) / 2
        if abs(halfway) < tolerance:
            break
        guess = math.inf
        if abs(step_before) > tolerance and abs(at_best) < abs(at_last):
            guess = _interpolated((last, at_last), (best, at_best), (other, at_other))
        is_converging = 2 * abs(guess) < min(abs(step_before), 3 * abs(halfway) - tolerance)
        step_before, step = (step, guess) if is_converging else (halfway, halfway)
        last, at_last = best, at_best
        best += step if abs(step) > tolerance else math.copysign(tolerance, halfway)
        at_best = function(best)
    return best


def _interpolated(last: tuple[float, float], best: tuple[float, float], other: tuple[float, float]) -> float:
    """The step from `best` to the root of the line or inverse parabola through the points."""
    x, y = best
    if last[0] == other[0]:
        return -y * (x - last[0]) / (y - last[1])
    to_last, to_other = ((point[1] - y) / (point[0] - x) for point in (last, other))
    divisor = to_other * to_last * (other[1] - last[1])
    return -y * (other[1] * to_other - last[1] * to_last) / divisor if divisor else math.inf
