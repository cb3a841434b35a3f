"""Which adjectives are used of women, and which of men."""

import polars as pl

from evenhand.english import wordlists
from evenhand.measures.base import OFFSETS, Corpus, WordMeasure
from evenhand.schema.findings import Wording


def _select(corpus: Corpus) -> pl.DataFrame:
    described = corpus.mentions.filter(pl.col("modifiers").list.len() > 0)
    offset = OFFSETS.list.get("number", null_on_oob=True)
    words = (
        described.with_columns(term="modifiers", number=pl.int_ranges(1, pl.col("modifiers").list.len() + 1))
        .explode("term", "number")
        .with_columns(pl.col("term").str.to_lowercase(), word_start=pl.col("start") + offset)
    )
    term = pl.col("term")
    return words.filter(term.str.contains(r"^\p{L}{2}"), ~term.is_in(wordlists.words("not-describing.tsv")))


WORDS = WordMeasure(
    "describing-words",
    Wording(
        title="Describing word: {term}",
        unit="people described",
        male="“{term}” is used of men more than of women.",
        female="“{term}” is used of women more than of men.",
        labels={"with": "called “{term}”", "without": "described in other words"},
        advice="Read the sentences. Would the word have been chosen for another gender?",
    ),
    _select,
    fewest_uses=2,
    prior=100,
    keeps_capitals=True,
)
