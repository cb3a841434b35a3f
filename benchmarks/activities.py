"""How well `activities` sorts what people do, on clauses from readers that it was not built on.

    python benchmarks/activities.py score [--errors]
    python benchmarks/activities.py draw > clauses.tsv      clauses to label, with their sentences

The readers are shuffled once. The first 130 hold the labelled clauses, the next 130 are spare, and the
categories were built on the rest.
"""

import argparse
import random
import re
from pathlib import Path

import polars as pl

import evenhand

READERS = Path(__file__).parents[2] / "shared" / "data" / "readers"
LABELS = Path(__file__).parent / "labels" / "activities.tsv"
HELD_OUT, CLAUSES = 130, 300


def shuffled() -> list[str]:
    names = sorted(path.relative_to(READERS).as_posix() for path in READERS.glob("*/*.md"))
    random.Random(2009).shuffle(names)
    return names


def story(name: str) -> str:
    """Without its credits, markup and line wraps, and with every offset as in the file."""
    text = (READERS / name).read_text(encoding="utf-8").split("* License")[0].replace("#", " ")
    return re.sub(r"(?<=\S)\n(?=\S)", " ", text)


def candidates(measure, doc, mentions):
    """Verbs but those of state and speech whose subject is a mention, or adjectives tied to a mention."""
    from evenhand.english import wordlists
    from evenhand.people import syntax

    passed_over = wordlists.words("state-verbs.tsv") | wordlists.words("speech-verbs.tsv") - {"write"}
    for word in doc:
        if measure == "activities" and word.pos_ == "VERB" and word.lemma_.lower() not in passed_over:
            person = syntax.subject_of(word)
        elif measure == "traits" and (word.pos_ == "ADJ" or word.dep_ == "acomp"):
            person = word.head if word.dep_ == "amod" else syntax.subject_of(word)
        else:
            continue
        if person is not None and any(start <= person.idx < end for start, end in mentions):
            before, after = doc[max(word.sent.start - 8, 0) : word.i], doc[word.i + 1 : word.sent.end]
            yield word.idx, " ".join(f"{before.text} [[{word.text}]] {after.text}".split())


def draw(measure: str, names: list[str]) -> None:
    from evenhand.people import find_people
    from evenhand.schema.documents import Document
    from evenhand.schema.settings import Settings

    clauses = [
        (document.id, *clause)
        for document, doc, mentions in find_people([Document(it, it, story(it)) for it in names], Settings())
        for clause in candidates(measure, doc, [(it.start, it.end) for it in mentions])
    ]
    for clause in sorted(random.Random(2009).sample(clauses, CLAUSES)):
        print(*clause, sep="\t")


def score(show_errors: bool) -> None:
    labels = pl.read_csv(LABELS, separator="\t", comment_prefix="#")
    texts = {name: story(name) for name in labels["reader"].unique(maintain_order=True)}
    counted = evenhand.audit_texts(texts, workers=1).evidence.filter(measure="activities")
    found = counted.select(reader="document", verb="word_start", found="term").unique(["reader", "verb"])
    rows = labels.join(found, on=["reader", "verb"], how="left").with_columns(
        pl.col("found").fill_null("none")
    )
    claimed, true = rows.filter(pl.col("found") != "none"), rows.filter(pl.col("category") != "none")
    right = claimed.filter(pl.col("found") == pl.col("category")).height
    print(f"{rows.height} clauses, {true.height} of them activities")
    print(f"precision {100 * right / claimed.height:.1f} ({right} of {claimed.height})")
    print(f"recall {100 * right / true.height:.1f} ({right} of {true.height})")
    if show_errors:
        for reader, verb, category, got in rows.filter(pl.col("found") != pl.col("category")).iter_rows():
            text = texts[reader]
            print(
                f"{category} as {got}:", *f"{text[max(verb - 60, 0) : verb]}>{text[verb : verb + 60]}".split()
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=["score", "draw"])
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    if arguments.task == "draw":
        draw(shuffled()[:HELD_OUT])
    else:
        score(arguments.errors)
