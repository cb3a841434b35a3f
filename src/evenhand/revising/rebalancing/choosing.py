"""The fewest swaps that bring each group's mentions near even."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

NEAR_EVEN = 0.05
"""A group that is this close to half is left alone."""
_AIM = 0.03
"""Any other is brought this close, since a second audit may count a few mentions otherwise."""
_MENTIONS = "distribution"


class Tally(NamedTuple):
    """Something that the audit counts by gender, in the whole text or in one group."""

    measure: str
    by: str | None
    group: str | None
    term: str | None


class Option(NamedTuple):
    people: int
    shifts: Mapping[Tally, int]
    """What the swap adds to male minus female."""


def chosen(
    options: Sequence[Option],
    gaps: Mapping[Tally, int],
    totals: Mapping[Tally, int],
    fixed: Sequence[int] = (),
) -> list[int]:
    """Takes the option that does most for each person it changes, until none helps. Ties go to the earlier.

    Evening out a job or an activity counts as much as a mention, but is never the only reason for a swap.
    The `fixed` options are taken whether they help or not.
    """
    gaps = Counter(gaps)
    allowed = {
        tally: max(2 * total * (NEAR_EVEN if abs(gaps[tally]) <= 2 * total * NEAR_EVEN else _AIM), total % 2)
        for tally, total in totals.items()
        if tally.measure == _MENTIONS
    }

    def gains(number: int, sign: int = 1) -> tuple[float, float]:
        mentions = portrayal = 0.0
        for tally, shift in options[number].shifts.items():
            before, after = abs(gaps[tally]), abs(gaps[tally] + sign * shift)
            if tally in allowed:
                mentions += max(before - allowed[tally], 0) - max(after - allowed[tally], 0)
            else:
                portrayal += before - after
        return mentions, portrayal

    def rank(number: int) -> tuple[float, int] | None:
        mentions, portrayal = gains(number)
        return (-(mentions + portrayal) / options[number].people, number) if mentions > 1e-9 else None

    def shift(number: int, sign: int) -> None:
        for tally, amount in options[number].shifts.items():
            gaps[tally] += sign * amount

    taken = dict.fromkeys(fixed)
    for number in taken:
        shift(number, 1)
    # A rank mostly falls as others are taken, so only the best is worked out again.
    while waiting := sorted(filter(None, (rank(it) for it in range(len(options)) if it not in taken))):
        while waiting:
            number = heapq.heappop(waiting)[1]
            if (now := rank(number)) and waiting and now > waiting[0]:
                heapq.heappush(waiting, now)
            elif now:
                taken[number] = None
                shift(number, 1)
    for number in reversed(list(taken)[len(fixed) :]):
        if gains(number, -1)[0] >= 0:
            del taken[number]
            shift(number, -1)
    return sorted(taken)
