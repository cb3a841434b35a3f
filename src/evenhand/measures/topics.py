"""Whether a person shares a sentence with Lam and Zhang's words for home, work or achievement."""

from functools import partial

import polars as pl

from evenhand import wordlists
from evenhand.measures.base import Corpus, Measure
from evenhand.model.findings import Wording


def _select(topic: str, corpus: Corpus) -> pl.DataFrame:
    words = [word for name, *forms in wordlists.rows("topics.tsv") if name == topic for word in forms]
    pattern = rf"(?i)\b(?:{'|'.join(words)})\b"
    # A person's own word is not near them: "the leader" or "Mr. Power" alone says nothing of the topic.
    own = pl.col("text").str.count_matches(pattern).sum().over("document", "sentence_start", "person")
    appearances = corpus.mentions.with_columns(own=own).unique(
        ["document", "sentence_start", "person"], keep="first", maintain_order=True
    )
    found = corpus.sentences.select(
        "document", "sentence_start", found=pl.col("text").str.count_matches(pattern)
    )
    return appearances.join(found, on=["document", "sentence_start"], maintain_order="left").with_columns(
        feature=pl.col("found") > pl.col("own")
    )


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
