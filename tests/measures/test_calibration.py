"""Seeded simulations. benchmarks/calibration.py runs more kinds, for the figures in the docs."""

import json
from collections import defaultdict

import numpy as np
import pytest

from evenhand.schema.findings import Wording
from evenhand.stats.balance import cell_keys
from evenhand.stats.verdicts import Tally, conclude

WORDING = Wording("", "", "", "", {"noun": "", "name": ""})
RUNS = 400


def findings_of(casts):
    """Each cast is whether each person is male, and their counts of nouns and names."""
    tallies = []
    for is_male, counts in casts:
        units = np.hstack([counts * is_male[:, None], counts * ~is_male[:, None]])
        totals = dict(zip(cell_keys(["noun", "name"]), units.sum(axis=0).tolist(), strict=True))
        tallies.append(Tally("namedness", WORDING, totals, units))
    return conclude(tallies)


def fire_rates(casts):
    findings = findings_of(casts)
    assert all(finding.p_value is not None for finding in findings)
    return np.mean([(finding.p_value < 0.05, finding.paper_p_value < 0.05) for finding in findings], axis=0)


def cast(rng, people, odds_ratio=1, hero=0):
    is_male = rng.random(people) < 0.65
    sizes = np.minimum(rng.zipf(1.9, people), 200)
    sizes[0] += hero
    odds = np.exp(rng.normal(-1, 0.7, people)) * odds_ratio**is_male
    nouns = rng.binomial(sizes, odds / (1 + odds))
    return is_male, np.c_[nouns, sizes - nouns]


@pytest.mark.parametrize("hero", [0, 3000])
def test_with_no_effect_at_most_seven_percent_of_tests_fire(hero):
    rng = np.random.default_rng(1)
    ours, papers = fire_rates(cast(rng, 200, hero=hero) for _ in range(RUNS))
    assert ours <= 0.07 < papers


def test_the_same_holds_for_litbanks_chains_with_genders_shuffled(shared):
    people = defaultdict(lambda: [False, 0, 0])
    for line in (shared / "data/people/litbank-train.jsonl").read_text(encoding="utf-8").splitlines():
        book = json.loads(line)
        for mention in book["mentions"]:
            if mention["gender"] in ("female", "male") and mention["kind"] != "pronoun":
                person = people[book["id"], mention["person"]]
                person[0] = mention["gender"] == "male"
                person[1 if mention["kind"] == "noun" else 2] += 1
    rows, rng = np.array(list(people.values())), np.random.default_rng(2)
    ours, papers = fire_rates((rng.permutation(rows[:, 0]) > 0, rows[:, 1:]) for _ in range(RUNS))
    assert ours <= 0.07
    assert papers > 0.25


def test_a_planted_two_fold_effect_is_found():
    rng = np.random.default_rng(3)
    findings = findings_of(cast(rng, 2000, odds_ratio=2) for _ in range(50))
    assert np.mean([finding.verdict == "leans male" for finding in findings]) >= 0.9
