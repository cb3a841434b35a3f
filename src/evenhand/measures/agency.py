"""Whether a subject's verb shows them deciding and doing, or waiting and undergoing (Zhu et al.'s B3)."""

import polars as pl

from evenhand.measures.base import Corpus, Measure, at_verb, by_category
from evenhand.schema.findings import Wording


def _select(corpus: Corpus) -> pl.DataFrame:
    subjects = at_verb(corpus.mentions.filter(pl.col("role") == "subject"))
    verb = pl.col("verb").str.to_lowercase()
    return by_category(subjects, verb.is_in(corpus.lexicon["low"]), verb.is_in(corpus.lexicon["high"]))


MEASURE = Measure(
    "agency",
    Wording(
        title="Agency of verbs",
        unit="subjects",
        male="Men are more often given a verb such as “wait” or “need”, not “build” or “decide”.",
        female="Women are more often given a verb such as “wait” or “need”, not “build” or “decide”.",
        labels={"low": "given a low-agency verb", "high": "given a high-agency verb"},
        advice="Read the low-agency sentences. Could they say what the person chose or did?",
    ),
    _select,
)
