"""Checks the statistics where the truth is known. docs/measures.md holds the figures.

python benchmarks/calibration.py litbank     false alarms and power on LitBank's gold chains
python benchmarks/calibration.py hard        the same with a hero, a rare feature, few clusters
python benchmarks/calibration.py agency      our agency list against Sap et al.'s
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl

from evenhand.schema.comparison import Edition
from evenhand.schema.findings import Wording
from evenhand.stats import inference
from evenhand.stats.balance import cell_keys
from evenhand.stats.verdicts import Tally, conclude
from evenhand.workflows.audit.sheets import read_lexicon
from evenhand.workflows.compare.differences import differences

DATA = Path(__file__).parent.parent.parent / "shared" / "data"
RUNS = 1000


def finding(units):
    wording = Wording("", "", "", "", {"with": "", "without": ""} if units.shape[1] == 4 else {})
    counts = dict(zip(cell_keys(list(wording.labels)), units.sum(axis=0).tolist(), strict=True))
    return conclude([Tally("simulated", wording, counts, units[units.any(axis=1)])])[0]


def by_gender(is_male, counts):
    return np.hstack([counts * is_male[:, None], counts * ~is_male[:, None]])


def with_feature(rng, is_male, sizes, odds_ratio, rate=0.25, spread=0.5):
    """People differ: each has their own log odds, about a mean that depends on gender alone."""
    log_odds = np.log(rate / (1 - rate)) + rng.normal(0, spread, len(sizes)) + np.log(odds_ratio) * is_male
    hits = rng.binomial(sizes, 1 / (1 + np.exp(-log_odds)))
    return by_gender(is_male, np.c_[hits, sizes - hits])


def fired(p_values):
    return f"{np.mean([p is not None and p < inference.ALPHA for p in p_values]):6.1%}"


def show(label, draw, truth=None):
    findings = [finding(draw()) for _ in range(RUNS)]
    tested = [item for item in findings if item.interval]
    line = f"{label:44} ours {fired(item.p_value for item in findings)}"
    line += f"  paper's {fired(item.paper_p_value for item in findings)}  tested {len(tested) / RUNS:4.0%}"
    if truth and tested:
        line += f"  covered {np.mean([item.interval[0] <= truth <= item.interval[1] for item in tested]):.1%}"
    print(line, flush=True)


def litbank_books():
    """For each book, a row a person: is male, gendered nouns, neutral nouns, names, mentions."""
    for path in sorted(DATA.glob("people/litbank-*.jsonl")):
        for line in path.read_text(encoding="utf-8").splitlines():
            people = defaultdict(lambda: np.zeros(5, dtype=np.int64))
            for mention in json.loads(line)["mentions"]:
                if mention["gender"] in ("female", "male"):
                    noun, marked = mention["kind"] == "noun", mention["marked"]
                    row = people[mention["person"]]
                    row[0] = mention["gender"] == "male"
                    row[1:] += [noun and marked, noun and not marked, mention["kind"] == "name", 1]
            yield np.array(list(people.values())).reshape(-1, 5)


def litbank(rng):
    books = list(litbank_books())
    for size in (3, 10, len(books)):
        print(f"{size} excerpts, about {sum(map(len, books)) * size // len(books)} people")
        litbank_sample(rng, books, size)


def litbank_sample(rng, books, size):
    def people():
        return np.vstack([books[index] for index in rng.choice(len(books), size, replace=False)])

    def shuffled(columns):
        rows = people()
        return by_gender(rng.permutation(rows[:, 0]) > 0, columns(rows))

    def tossed(odds):
        rows = people()
        return by_gender(rng.random(len(rows)) < odds / (1 + odds), rows[:, 4:])

    def planted():
        rows = people()
        return with_feature(rng, rng.permutation(rows[:, 0]) > 0, rows[:, 1:4].sum(axis=1), 2)

    def named():
        return shuffled(lambda rows: np.c_[rows[:, 1] + rows[:, 2], rows[:, 3]])

    def change():
        editions = [Edition(name, "audit", {}, {}, [finding(named())], pl.DataFrame()) for name in "ab"]
        return differences(editions[0], editions[1:])[0].p_value

    show("  namedness, genders shuffled", named)
    show("  generic nouns, genders shuffled", lambda: shuffled(lambda rows: rows[:, 1:3]))
    show("  mentions, genders by coin", lambda: tossed(1))
    print(f"{'  change in namedness between two shuffles':44} ours {fired(change() for _ in range(RUNS))}")
    show("  twice the odds of a feature", planted)
    show("  twice as many men", lambda: tossed(2), truth=2)


def hard(rng):
    def cast(people, male_share, hero=0, **feature):
        sizes = rng.geometric(0.25, people)
        sizes[0] += hero
        return with_feature(rng, rng.random(people) < male_share, sizes, 1, **feature)

    def clusters(count):
        """Each cluster has a lean of its own; on average there is none."""
        rates = 1 / (1 + np.exp(-rng.normal(-1, 0.7, (count, 2))))
        sizes = rng.integers(20, 400, (count, 2))
        hits = rng.binomial(sizes, rates)
        return np.stack([hits, sizes - hits], axis=2).reshape(count, 4)

    show("a hero with 80% of mentions", lambda: cast(100, 0.5, hero=1600, spread=1))
    show(
        "  the same, mentions by coin",
        lambda: by_gender(rng.random(100) < 0.5, np.c_[[1600, *rng.geometric(0.25, 99)]]),
    )
    show("a rare feature that comes in bursts", lambda: cast(300, 0.75, rate=0.005, spread=2))
    show("one person in ten is a woman", lambda: cast(80, 0.9, spread=1.5))
    show("5 clusters", lambda: clusters(5))
    show("10 clusters", lambda: clusters(10))


def agency(_):
    ours, theirs = read_lexicon(None), read_lexicon(str(DATA / "agency_power.csv"))
    table = np.array([[len(ours[a] & theirs[b]) for b in ("high", "low")] for a in ("high", "low")])
    shared = table.sum()
    agreed, by_chance = table.trace() / shared, table.sum(axis=0) @ table.sum(axis=1) / shared**2
    print(
        f"ours {[len(verbs) for verbs in ours.values()]}, theirs {[len(verbs) for verbs in theirs.values()]}"
    )
    print(f"rows ours, columns theirs (high, low): {table.tolist()}")
    print(f"{shared} in both: {agreed:.1%} agree, kappa {(agreed - by_chance) / (1 - by_chance):.2f}")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (litbank, hard, agency)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("check", choices=checks)
    checks[parser.parse_args().check](np.random.default_rng(2024))
