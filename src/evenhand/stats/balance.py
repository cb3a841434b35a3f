"""Describes a split as it stands in the text, before any question of chance."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from evenhand.schema.findings import Balance, Finding
from evenhand.schema.settings import Settings
from evenhand.stats.inference import Cells

FEWEST_OCCURRENCES = 10
_SURE = 2.58
"""Standard errors, for 99%."""


def cell_keys(categories: Sequence[str]) -> list[str]:
    """The keys of `Finding.counts` that are compared, in the order that `inference` takes them."""
    if not categories:
        return ["male", "female"]
    return [f"{gender}:{category}" for gender in ("male", "female") for category in categories]


def cells_of(finding: Finding) -> list[int]:
    return [finding.counts.get(key, 0) for key in cell_keys(list(finding.labels))]


def balance_of(cells: Cells, band: float) -> Balance:
    """`band` is in points either side of a half. Rates are compared as if both genders had the same total."""
    if len(cells) == 2:
        return _described(cells[0], cells[1], band) if sum(cells) >= FEWEST_OCCURRENCES else "too little"
    male, male_rest, female, female_rest = cells
    if min(male + female, male + male_rest, female + female_rest) < FEWEST_OCCURRENCES:
        return "too little"
    return _described(male * (female + female_rest), female * (male + male_rest), band)


def balance_of_scores(male: Sequence[float], female: Sequence[float], band: float) -> Balance:
    """By which gender has the higher score, over all pairs of one male and one female score."""
    if min(len(male), len(female)) < FEWEST_OCCURRENCES:
        return "too little"
    ranked = np.sort(male)
    # A tie counts half for each side, and doubling keeps the sums whole.
    wins = int(np.searchsorted(ranked, female, "left").sum() + np.searchsorted(ranked, female, "right").sum())
    return _described(2 * len(male) * len(female) - wins, wins, band)


def with_balances(findings: Iterable[Finding]) -> list[Finding]:
    """For a folder that was saved before findings had a balance."""
    return [
        it if it.balance or it.means else replace(it, balance=balance_of(cells_of(it), Settings.even_band))
        for it in findings
    ]


def lopsidedness(finding: Finding, occurrences: int | None = None) -> float:
    """The least share that the larger side surely has, so that 20 to 0 does not outrank 700 to 80."""
    cells: Cells = cells_of(finding)
    if finding.labels:
        totals = sum(cells[:2]), sum(cells[2:])
        cells = [part * min(totals) / max(total, 1) for part, total in zip(cells[::2], totals, strict=True)]
    if occurrences:
        cells = [cell * occurrences / sum(cells) for cell in cells]
    # Wilson's lower limit. SciPy's takes whole counts only.
    most, total = max(cells), max(sum(cells), 1)
    spread = _SURE * math.sqrt(most * min(cells) / total + _SURE**2 / 4)
    return (most + _SURE**2 / 2 - spread) / (total + _SURE**2)


def _described(male: float, female: float, band: float) -> Balance:
    if 50 * abs(male - female) <= band * (male + female):
        return "about even"
    return "mostly male" if male > female else "mostly female"
