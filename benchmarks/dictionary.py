"""Measures the dictionary audit on WordNet 3.0. docs/dictionary.md holds the figures.

python benchmarks/dictionary.py speed DIR      audit WordNet into DIR, for time and memory
python benchmarks/dictionary.py paper DIR      that audit's figure for each row of Zhu et al.
python benchmarks/dictionary.py labels DIR     its labels against the checked sample
python benchmarks/dictionary.py draw DIR SEED  a new sample to check
python benchmarks/dictionary.py people         people inferred from definitions, against noun.person
"""

import argparse
import csv
import random
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path

import polars as pl
from scipy import stats

import evenhand
from evenhand.workflows.dictionary.sources import Columns, read_dictionary

CHECKED = Path(__file__).parent / "labels" / "dictionary.tsv"
IS_KIND = pl.col("is_person") & ~pl.col("is_name")
IS_GENDERED = pl.col("gender").is_in(["female", "male", "nonbinary"])
STRATA = {
    "gendered": (IS_KIND & IS_GENDERED, 200),
    "neutral": (IS_KIND & ~IS_GENDERED, 100),
    "named": (pl.col("is_name") & IS_GENDERED, 100),
}


def speed(folder):
    command = [Path(sys.executable).with_name("evenhand"), "dictionary", "wordnet", "-o", folder]
    start = time.perf_counter()
    subprocess.run(command, check=True)
    wall = time.perf_counter() - start
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"wall {wall:.0f} s, CPU {used.ru_utime + used.ru_stime:.0f} s, {used.ru_maxrss / 1024:.0f} MB")


def paper(folder):
    audit = evenhand.load(folder)
    entries, variants = audit.entries, audit.variants
    print(f"entries {entries.height}, people {entries['is_person'].sum()}, names {entries['is_name'].sum()}")
    for row in audit.findings.iter_rows(named=True):
        counts, means = ({k: v for k, v in (row[key] or {}).items() if v} for key in ("counts", "means"))
        print(row["measure"], row["group"] or "", counts, means or f"OR {row['odds_ratio']:.3f}", end=" ")
        print(f"p {row['p_value']:.2g}, paper's test {row['paper_p_value']:.2g}: {row['verdict']}")
    names = entries.filter("is_name").unique("sense")
    print("names by evidence", Counter(names["evidence"]))
    pronouns = entries.filter(IS_KIND).drop_nulls("pronouns").unique("sense")
    print("pronouns by definition", Counter(pronouns["pronouns"]))
    marked = entries.drop_nulls("marker").join(variants, on="stem")
    print("markers", sorted(Counter(marked.select("marker", "gender").rows()).items()))
    for (forms,), rows in marked.sort("forms").group_by("forms", maintain_order=True):
        stems = sorted(set(rows["stem"]))
        print(forms, len(stems), dict(Counter(rows["gender"])), " ".join(stems) if len(stems) < 20 else "")
    female = marked.filter(pl.col("man").is_null(), gender="female")["sentiment"]
    male = marked.filter(pl.col("woman").is_null(), gender="male")["sentiment"]
    test = stats.ttest_ind(female, male)
    print(
        f"tone by entry: {len(female)} female {female.mean():.3f}, {len(male)} male {male.mean():.3f}",
        end=", ",
    )
    print(f"t {test.statistic:.2f}, p {test.pvalue:.3f}")
    through = audit.pairs.filter(kind="-man and -woman").drop_nulls("female_through")
    print("defined through", through.select("female_headword", "male_through").rows())
    print("flags", Counter(audit.flags["rule"]))


def draw(folder, seed):
    """Rows for the checked sample. Its last column, `right`, is filled in by reading each entry."""
    entries = evenhand.load(folder).entries
    for stratum, (belongs, size) in STRATA.items():
        for row in random.Random(seed).sample(entries.filter(belongs).rows(named=True), size):
            print(stratum, row["entry"], row["gender"], row["definition"], sep="\t")


def labels(folder):
    """A label that has changed since it was checked counts as wrong."""
    checked = pl.read_csv(CHECKED, separator="\t", comment_prefix="#", quote_char=None)
    now = checked.join(evenhand.load(folder).entries, on="entry", suffix="_now")
    for (stratum,), rows in now.group_by("stratum", maintain_order=True):
        same = rows.filter(pl.col("gender") == pl.col("gender_now"))
        right = same.filter(right="yes").height
        print(f"{stratum}: {right} of {rows.height} right, {rows.height - same.height} changed")


def people():
    """The rules and the list of person words were developed on the senses whose id hashes even."""
    senses = read_dictionary(Path("wordnet"), Columns()).senses
    held_out = [sense for sense in senses if zlib.crc32(sense.id.encode()) % 2]
    score_people("held-out half", held_out)
    score_people("5,000 held-out senses alone", random.Random(0).sample(held_out, 5_000))


def score_people(title, senses):
    """The table has a headword and a definition, and no part of speech, class or link."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "senses.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = (("; ".join(sense.headwords), sense.definition) for sense in senses)
            csv.writer(file).writerows([("headword", "definition"), *rows])
        entries = evenhand.audit_dictionary(path).entries
    row = pl.col("sense").str.extract(r"row (\d+)").cast(pl.Int64) - 2
    found = dict(entries.filter("is_person").select(row, "is_name").rows())
    gold = {number: sense.is_name for number, sense in enumerate(senses) if sense.is_person}
    for what, ours, theirs in (
        ("people", set(found), set(gold)),
        ("names", *({number for number, is_name in side.items() if is_name} for side in (found, gold))),
    ):
        hits = len(ours & theirs)
        print(
            f"{title}, {what}: {len(theirs)} of {len(senses)} senses; precision {hits / len(ours):.1%}, "
            f"recall {hits / len(theirs):.1%}, F1 {2 * hits / (len(ours) + len(theirs)):.1%}"
        )


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (speed, paper, labels, draw, people)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("arguments", nargs="*")
    options = parser.parse_args()
    tasks[options.task](*options.arguments)
