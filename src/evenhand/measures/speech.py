"""Whether people get to speak: subjects of verbs of speech against subjects of other verbs."""

import polars as pl

from evenhand.english import wordlists
from evenhand.measures.base import Corpus, Measure, at_verb
from evenhand.schema.findings import Wording


def _select(corpus: Corpus) -> pl.DataFrame:
    subjects = corpus.mentions.filter(pl.col("role") == "subject", pl.col("verb").is_not_null())
    return at_verb(subjects).with_columns(
        feature=pl.col("verb").str.to_lowercase().is_in(wordlists.words("speech-verbs.tsv"))
    )


MEASURE = Measure(
    "speech",
    Wording(
        title="Verbs of speech",
        unit="subjects",
        male="When men appear, they are more likely than women to speak or be quoted.",
        female="When women appear, they are more likely than men to speak or be quoted.",
        labels={"speech": "speaking or writing", "other": "doing something else"},
        advice="See whose words are quoted, and whose could be.",
    ),
    _select,
)
