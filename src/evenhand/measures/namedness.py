"""Whether people are called by name or by a common noun (Zhu et al.'s B5)."""

import polars as pl

from evenhand.measures.base import Corpus, Measure, by_category
from evenhand.schema.findings import Wording


def _select(corpus: Corpus) -> pl.DataFrame:
    mentions = by_category(corpus.mentions, pl.col("kind") == "noun", pl.col("kind") == "name")
    if corpus.follows_paper:
        return mentions
    # No name could stand in for a group ("women"), or for a noun said of someone ("Ada is a doctor").
    return mentions.filter(~pl.col("plural"), pl.col("role") != "predicate")


MEASURE = Measure(
    "namedness",
    Wording(
        title="Named or unnamed",
        unit="references",
        male="Men are more often called by a noun, such as “her husband”, and women by name.",
        female="Women are more often called by a noun, such as “his wife”, and men by name.",
        labels={"noun": "by a common noun", "name": "by name"},
        advice="Read the nouns, and name the people whose names are known.",
        statement="go by a noun, not a name, in {count} references",
    ),
    _select,
)
