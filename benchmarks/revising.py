"""How sound `evenhand fix` is on real text.

    python benchmarks/revising.py rewrites AUDIT WORK     a second audit's flags, and 100 rewrites to read
    python benchmarks/revising.py bank AUDIT WORK         a bank cut to be 80% male, and 100 swaps to read

AUDIT is the folder of an audit: of a textbook, or of word-problems.csv. WORK is a folder to write in.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import polars as pl

import evenhand

MALE_SHARE = 0.8
SAMPLE = 100


def rewrites(folder: Path, work: Path, seed: int) -> None:
    revision = evenhand.fix(folder, output=work / "revised", all=True)
    print(revision.describe())
    again = evenhand.audit(work / "revised", output=work / "second-audit", workers=1)
    left = revision.changes.filter(status="not changed")
    expected = Counter((Path(file).name, rule) for file, rule in left.select("file", "rule").rows())
    flags = again.flags.join(again.documents, on="document")
    found = Counter((Path(file).name, rule) for file, rule in flags.select("source", "rule").rows())
    print(f"A second audit has {found.total()} flags. Beyond those that were left: {dict(found - expected)}")
    draw(revision.changes.filter(status="changed"), work / "rewrites.tsv", seed)


def bank(folder: Path, work: Path, seed: int) -> None:
    audit = evenhand.load(folder)
    counts = audit.mentions.group_by("document").agg(
        (pl.col("gender") == gender).sum().alias(gender) for gender in ("female", "male")
    )
    rows = counts.sort("document").rows()
    random.Random(seed).shuffle(rows)
    kept, female, male = [], 0, sum(men for _, women, men in rows if men > women)
    for name, women, men in sorted(rows, key=lambda row: row[2] <= row[1]):
        if men > women or male / (female + male) > MALE_SHARE:
            kept.append(name)
            female, male = female + women, male + (0 if men > women else men)
    items = pl.read_csv(audit.documents["source"][0], infer_schema=False)
    items.filter(pl.col("item").is_in(kept)).write_csv(work / "bank.csv")
    evenhand.audit(work / "bank.csv", output=work / "bank-audit", by="grade", workers=1)
    revision = evenhand.fix(work / "bank-audit", output=work / "balanced", rebalance=True, workers=1)
    print(f"{len(kept)} items.\n{revision.describe()}")
    old, new = (pl.read_csv(it / "bank.csv", infer_schema=False) for it in (work, work / "balanced"))
    numbers = pl.concat_str(pl.all(), ignore_nulls=True).str.extract_all(r"\d+")
    print(f"Numbers are as they were: {old.select(numbers).equals(new.select(numbers))}")
    keys = old.select("item", key_before="answer", key_after=new["answer"])
    draw(revision.swaps.filter(status="swapped").join(keys, on="item"), work / "swaps.tsv", seed)


def draw(table: pl.DataFrame, path: Path, seed: int) -> None:
    columns = pl.selectors.by_name("place", "before", "after", "key_before", "key_after", require_all=False)
    sample = table.sample(min(SAMPLE, table.height), seed=seed)
    sample.select(columns.str.replace_all(r"\s+", " ")).write_csv(path, separator="\t")
    print(f"{sample.height} of {table.height} to read are in {path}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("rewrites", "bank"))
    parser.add_argument("audit", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    {"rewrites": rewrites, "bank": bank}[given.what](given.audit, given.work, given.seed)
