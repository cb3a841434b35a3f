"""Whether people are called by name or by a common noun (Zhu et al.'s B5)."""

import polars as pl

from evenhand.measures.base import Corpus, Measure, by_category
from evenhand.model.findings import Wording


def _select(corpus: Corpus) -> pl.DataFrame:
    mentions = by_category(corpus.mentions, pl.col("kind") == "noun", pl.col("kind") == "name")
    # A group, such as "women", could not have been given a name.
    return mentions if corpus.follows_paper else mentions.filter(~pl.col("plural"))


MEASURE = Measure(
    "namedness",
    Wording(
        title="Named or unnamed",
        unit="names and nouns",
        male="Men are more often called by a noun, such as “her husband”, and women by name.",
        female="Women are more often called by a noun, such as “his wife”, and men by name.",
        labels={"noun": "nouns", "name": "names"},
        advice="Read the nouns, and name the people whose names are known.",
    ),
    _select,
)
