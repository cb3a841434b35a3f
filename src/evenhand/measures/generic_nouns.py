"""Whether a neutral noun, such as "researcher", mostly turns out to be a man (Zhu et al.'s B2)."""

import polars as pl

from evenhand.measures.base import Corpus, Measure
from evenhand.schema.findings import Wording


def _select(corpus: Corpus) -> pl.DataFrame:
    nouns = corpus.mentions.filter(pl.col("kind") == "noun").with_columns(feature="marked")
    # A group has a gender only when its noun is gendered ("women"), so groups would fill one category alone.
    return nouns if corpus.follows_paper else nouns.filter(~pl.col("plural"))


MEASURE = Measure(
    "generic-nouns",
    Wording(
        title="Gendered and neutral nouns",
        unit="nouns",
        male="Men are more often called by a word for their gender, such as “father”, "
        "and women by a neutral word, such as “researcher”.",
        female="Women are more often called by a word for their gender, such as “mother”, "
        "and men by a neutral word, such as “researcher”.",
        labels={"gendered": "gendered words", "neutral": "neutral words"},
        advice="Read the neutral nouns. Does a student or a scientist always turn out to be one gender?",
    ),
    _select,
)
