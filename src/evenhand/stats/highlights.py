"""Chooses what an audit says first, for the report and the terminal alike."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from evenhand.schema.findings import OF_PICTURES, OF_TURNS, Finding
from evenhand.stats.balance import FEWEST_OCCURRENCES, cells_of, lopsidedness

_MOST, _FEWEST = 5, 3
_MOST_OF_A_KIND = {"activities": 3, "turns": 2}
"""One otherwise, while there are other kinds to tell of."""
_KINDS = (
    dict.fromkeys(OF_TURNS, "turns")
    | dict.fromkeys(OF_PICTURES[:3], "pictures")
    | {"ages": "distinct-people"}
)


@dataclass(frozen=True)
class Highlights:
    leading: list[Finding]
    """The most lopsided first. In a short text the last of them may rest on too little."""
    uneven: list[Finding]
    """The other lopsided ones."""
    even: list[Finding]


def highlights(findings: Iterable[Finding]) -> Highlights:
    """Of the whole text's findings that have a statement."""
    stated = [finding for finding in findings if finding.statement and not finding.by]
    turns = sum(sum(cells_of(finding)) for finding in stated if finding.measure == "turns")
    # Two or three long speeches pass for many occurrences, so words weigh only as much as their turns.
    stated = [it for it in stated if it.measure != "spoken-words" or turns >= FEWEST_OCCURRENCES]
    ranked = sorted(
        stated, key=lambda it: lopsidedness(it, turns if it.measure == "spoken-words" else None), reverse=True
    )
    uneven = [finding for finding in ranked if finding.is_uneven]
    # A book is misdescribed without its overall balance, or without what runs the other way.
    needed = [
        *uneven[:1],
        *(finding for finding in uneven if finding.measure in ("distribution", OF_PICTURES[0])),
        *[finding for finding in uneven if finding.balance != uneven[0].balance][:1],
    ]
    chosen = {finding.identity for finding in needed}
    for is_varied in (True, False):
        for finding in uneven:
            kinds = Counter(_KINDS.get(measure, measure) for measure, *_ in chosen)
            kind = _KINDS.get(finding.measure, finding.measure)
            if len(chosen) < _MOST and not (is_varied and kinds[kind] >= _MOST_OF_A_KIND.get(kind, 1)):
                chosen.add(finding.identity)
    slight = [
        finding
        for finding in ranked
        if finding.balance == "too little" and not finding.labels and _is_one_sided(finding)
    ]
    return Highlights(
        [*(it for it in uneven if it.identity in chosen), *slight[: max(_FEWEST - len(chosen), 0)]],
        [finding for finding in uneven if finding.identity not in chosen],
        [finding for finding in stated if finding.balance == "about even"],
    )


def _is_one_sided(finding: Finding) -> bool:
    """Enough for a count under ten to be worth a line: 3 to 0, 5 to 1 or 7 to 2."""
    fewer, more = sorted(cells_of(finding))
    return more >= 3 + 2 * fewer


def leader(finding: Finding) -> str:
    """The gender with the larger count, or the higher rate."""
    if finding.labels:
        return "female" if finding.shares.get("female", 0) >= finding.shares.get("male", 0) else "male"
    male, female = cells_of(finding)
    return "female" if female >= male else "male"
