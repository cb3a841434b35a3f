"""Whether people do things or have things done to them."""

import polars as pl

from evenhand.english import wordlists
from evenhand.measures.base import Corpus, Measure, at_verb, by_category
from evenhand.schema.findings import Wording


def _select(corpus: Corpus) -> pl.DataFrame:
    is_action = ~pl.col("verb").str.to_lowercase().is_in(wordlists.words("state-verbs.tsv"))
    role = pl.col("role")
    return by_category(
        at_verb(corpus.mentions.filter(is_action)),
        role.is_in(["subject", "agent"]),
        role.is_in(["object", "passive-subject"]),
    )


MEASURE = Measure(
    "acting",
    Wording(
        title="Who acts and who is acted on",
        unit="participants",
        male="Men more often act, and women are more often acted on.",
        female="Women more often act, and men are more often acted on.",
        labels={"acts": "acting", "acted-on": "acted on"},
        advice="Read the sentences in which people are acted on. Could some be told from their side?",
    ),
    _select,
)
