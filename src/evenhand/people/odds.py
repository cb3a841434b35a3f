"""Chooses among people by the cues for each, with weights that training/choices.py has fitted."""

import math
from collections.abc import Mapping
from functools import cache

from evenhand.english import wordlists

Cues = Mapping[int | None, Mapping[str, float]]
"""For each person by number, and for None, which is somebody else: how strongly each cue is present."""


@cache
def _weights(table: str) -> dict[str, float]:
    return {cue: float(weight) for cue, weight in wordlists.rows(table)}


def chances(cues: Cues, table: str) -> dict[int | None, float]:
    """A conditional logit."""
    weights = _weights(table)
    odds = {
        person: math.exp(sum(weights.get(cue, 0) * strength for cue, strength in sorted(its.items())))
        for person, its in cues.items()
    }
    total = sum(odds.values())
    return {person: its / total for person, its in odds.items()}
