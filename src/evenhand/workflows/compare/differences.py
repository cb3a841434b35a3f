"""Each measure's change from one audit to another, with its interval.

The interval is Zou and Donner's: it is put together from the two findings' own intervals, so it keeps their
allowance for people who are mentioned many times. It takes the two texts as independent.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from scipy import special

from evenhand.schema.comparison import ChangeVerdict, Difference, Edition, Scale, value_of
from evenhand.schema.findings import Finding
from evenhand.stats import inference
from evenhand.stats.balance import cells_of
from evenhand.stats.verdicts import WIDEST_INTERVAL

_WIDEST_POINTS = 60
"""For a share near a half, this is about as wide as WIDEST_INTERVAL is for the odds."""


def differences(first: Edition, later: Sequence[Edition]) -> list[Difference]:
    """For every finding that a later audit shares with the first, with one correction for their number."""
    tested = []
    for edition in later:
        findings = {finding.identity: finding for finding in edition.findings}
        shared = [finding for finding in first.findings if finding.identity in findings]
        tested += [_test(edition.name, before, findings[before.identity]) for before in shared]
    adjusted = iter(inference.adjust([item.p_value for item in tested if item.p_value is not None]))
    return [item if item.p_value is None else _judge(item, *next(adjusted)) for item in tested]


def _test(audit: str, before: Finding, after: Finding) -> Difference:
    scale = _scale(before, after)
    untested = Difference(audit, before, after, scale, None, None, None, "too few to tell")
    old, new = _value(before, scale), _value(after, scale)
    if old is None or new is None:
        return untested
    change = new - old
    untested = replace(untested, difference=_shown(change, scale))
    if before.interval is None or after.interval is None:
        return replace(untested, verdict="no change") if _is_same(before, after) else untested
    (old_down, old_up), (new_down, new_up) = _margins(before, old, scale), _margins(after, new, scale)
    down, up = math.hypot(new_down, old_up), math.hypot(new_up, old_down)
    z = abs(change) / (down if change > 0 else up) * inference.z_value(1 - inference.ALPHA) if change else 0.0
    # The interval stays on the scale of the test until `_judge` has settled its width.
    return replace(untested, interval=(change - down, change + up), p_value=float(2 * special.ndtr(-z)))


def _judge(item: Difference, adjusted: float, confidence: float) -> Difference:
    assert item.interval and item.difference is not None
    is_ratio = item.scale == "ratio of odds ratios"
    change = math.log(item.difference) if is_ratio else item.difference
    stretch = inference.z_value(confidence) / inference.z_value(1 - inference.ALPHA)
    low, high = (change + stretch * (end - change) for end in item.interval)
    widest = {"ratio of odds ratios": math.log(WIDEST_INTERVAL), "points of female share": _WIDEST_POINTS}
    verdict: ChangeVerdict = "no clear change"
    if adjusted < inference.ALPHA:
        verdict = "toward women" if (change > 0) == (item.scale == "points of female share") else "toward men"
    elif _is_same(item.before, item.after):
        verdict = "no change"
    elif high - low > widest.get(item.scale, math.inf):
        verdict = "too few to tell"
    if item.scale == "points of female share":
        low, high = max(low, -100), min(high, 100)
    interval = (_shown(low, item.scale), _shown(high, item.scale))
    return replace(item, verdict=verdict, interval=interval, adjusted_p_value=adjusted, confidence=confidence)


def _scale(before: Finding, after: Finding) -> Scale:
    if before.means or after.means:
        return "difference of means"
    return "ratio of odds ratios" if before.labels else "points of female share"


def _is_same(before: Finding, after: Finding) -> bool:
    return cells_of(before) == cells_of(after) and before.means == after.means


def _value(finding: Finding, scale: Scale) -> float | None:
    value = value_of(finding, scale)
    return math.log(value) if value and scale == "ratio of odds ratios" else value


def _margins(finding: Finding, value: float, scale: Scale) -> tuple[float, float]:
    """From the value down and up to the ends of its own 95% interval, before any widening."""
    if scale == "difference of means":
        margin = inference.t_margin(
            finding.standard_error or 0, finding.degrees_of_freedom or 1, 1 - inference.ALPHA
        )
        return margin, margin
    cells = cells_of(finding)
    if scale == "ratio of odds ratios":
        low, high = map(math.log, inference.interval(cells, finding.design_effect))
    else:
        male, female = cells
        low, high = (
            100 * end
            for end in inference.share_interval(female, male, finding.design_effect, 1 - inference.ALPHA)
        )
    return value - low, high - value


def _shown(change: float, scale: Scale) -> float:
    return math.exp(change) if scale == "ratio of odds ratios" else change
