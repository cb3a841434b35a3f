"""How well `activities` and `traits` sort what people do and are, in primary readers.

    python benchmarks/activities.py score [--errors]
    python benchmarks/activities.py draw > adjectives.tsv      adjectives to label, with their sentences

Activities are too rare to sample, so labels/activities.tsv has every one in whole readers, and anything else
that is counted there is an error: 120 readers to measure on, and 128 to tune on (--tuning).
labels/traits.tsv has 300 adjectives drawn at random from 130.
"""

import argparse
import random
import re
from pathlib import Path

import polars as pl

import evenhand

READERS = Path(__file__).parents[2] / "shared" / "data" / "readers"
LABELS = Path(__file__).parent / "labels"
MEASURED = {"activities": slice(260, 380), "traits": slice(130, 260)}
TUNED = {"activities": slice(130, 258)}
ADJECTIVES = 300


def shuffled() -> list[str]:
    names = sorted(path.relative_to(READERS).as_posix() for path in READERS.glob("*/*.md"))
    random.Random(2009).shuffle(names)
    return names


def story(name: str) -> str:
    """Without its credits, markup and line wraps, and with every offset as in the file."""
    text = (READERS / name).read_text(encoding="utf-8").split("* License")[0].replace("#", " ")
    return re.sub(r"(?<=\S)\n(?=\S)", " ", text)


def draw(texts: dict[str, str]) -> None:
    """Of the adjectives that stand before a mention, or in a clause whose subject is one."""
    from evenhand.people import find_people, syntax
    from evenhand.schema.documents import Document
    from evenhand.schema.settings import Settings

    found = []
    for document, doc, mentions in find_people([Document(it, it, texts[it]) for it in texts], Settings()):
        for word in (word for word in doc if word.pos_ == "ADJ" or word.dep_ == "acomp"):
            person = word.head if word.dep_ == "amod" else syntax.subject_of(word)
            if person is not None and any(it.start <= person.idx < it.end for it in mentions):
                found.append((document.id, word.idx, word.text, " ".join(word.sent.text.split())))
    for row in sorted(random.Random(2009).sample(found, ADJECTIVES)):
        print(*row, sep="\t")


def score(measure: str, texts: dict[str, str], show_errors: bool) -> None:
    evidence = evenhand.audit_texts(texts, workers=1).evidence
    key = ["reader", "start"]
    labels = pl.read_csv(LABELS / f"{measure}.tsv", separator="\t", comment_prefix="#")
    labels = labels.filter(pl.col("reader").is_in(list(texts)))
    found = evidence.filter(measure=measure).select(reader="document", start="word_start", found="term")
    rows = labels.join(
        found.unique(key), on=key, how="left" if measure == "traits" else "full", coalesce=True
    )
    rows = rows.fill_null("none").filter(pl.col("category") != "unclear").sort(key)
    claimed, true = (rows.filter(pl.col(column) != "none") for column in ("found", "category"))
    right = claimed.filter(pl.col("found") == pl.col("category")).height
    print(f"{measure}: {rows.height} clauses")
    print(f"  precision {100 * right / claimed.height:.1f} ({right} of {claimed.height})")
    print(f"  recall {100 * right / true.height:.1f} ({right} of {true.height})")
    errors = rows.filter(pl.col("found") != pl.col("category"), pl.lit(show_errors))
    for reader, start, category, got in errors.iter_rows():
        before, after = texts[reader][max(start - 60, 0) : start], texts[reader][start : start + 60]
        print(f"  {category} as {got}:", *f"{before}>{after}".split())


def stories(part: slice) -> dict[str, str]:
    return {name: story(name) for name in shuffled()[part]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=["score", "draw"])
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    if arguments.task == "draw":
        draw(stories(MEASURED["traits"]))
    else:
        for measure, part in (TUNED if arguments.tuning else MEASURED).items():
            score(measure, stories(part), arguments.errors)
