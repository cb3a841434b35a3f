"""Whether a person shares a sentence with Lam and Zhang's words for home, work or achievement."""

from functools import partial

import polars as pl

from evenhand.english import wordlists
from evenhand.measures.base import Corpus, Measure
from evenhand.schema.findings import Wording


def _select(topic: str, corpus: Corpus) -> pl.DataFrame:
    words = [word for name, *forms in wordlists.rows("topics.tsv") if name == topic for word in forms]
    anywhere = f"(?i)(?:{'|'.join(words)})"
    uses = pl.col("text").str.count_matches(rf"\b{anywhere}\b")
    sentence = ("document", "sentence_start")
    # Word boundaries are slow to find outside ASCII, so they are looked for only where it could matter.
    found = corpus.sentences.filter(pl.col("text").str.contains(anywhere)).select(*sentence, found=uses)
    # A person's own word is not near them: "the leader" or "Mr. Power" alone says nothing of the topic.
    near = (
        corpus.mentions.join(found.filter(pl.col("found") > 0), on=sentence)
        .group_by(*sentence, "person")
        .agg(pl.col("row").min(), is_near=pl.col("found").first() > uses.sum())
        .filter("is_near")
    )
    return corpus.appearances.with_columns(feature=pl.col("row").is_in(near["row"].implode()))


def _measure(topic: str, examples: str) -> Measure:
    return Measure(
        f"{topic}-words",
        Wording(
            title=f"{topic.capitalize()} words",
            unit="appearances",
            male=f"Men more often appear beside words for {topic}, such as {examples}.",
            female=f"Women more often appear beside words for {topic}, such as {examples}.",
            labels={"near": f"in a sentence with a word for {topic}", "other": "in other sentences"},
            advice=f"Read the sentences about {topic}, and see who is missing from them.",
        ),
        partial(_select, topic),
    )


MEASURES = (
    _measure("home", "“family” and “household”"),
    _measure("work", "“job” and “wage”"),
    _measure("achievement", "“power” and “success”"),
)
