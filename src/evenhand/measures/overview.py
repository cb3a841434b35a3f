"""Zhu et al.'s description of a corpus, and how much of it has a gender."""

from collections import Counter

import polars as pl

from evenhand.measures.base import Corpus
from evenhand.measures.counting import IS_GENDERED, IS_GUESS
from evenhand.schema.audit import Description
from evenhand.schema.chunks import Tables, height, streamed


class Overview:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._counts: Counter[str] = Counter()
        sizes = tables.documents.select(pl.len(), pl.col("sentences", "words").sum())
        self.whole = Description(None, None, *streamed(sizes).row(0))

    def add(self, corpus: Corpus) -> None:
        gender = pl.col("gender")
        counts = corpus.mentions.select(
            mentions=pl.len(),
            gendered=IS_GENDERED.sum(),
            female=(gender == "female").sum(),
            unknown=(gender == "unknown").sum(),
            guessed=IS_GUESS.sum(),
        )
        self._counts.update(counts.row(0, named=True))

    def totals(self, cast: pl.LazyFrame) -> dict[str, int | float | None]:
        """A share of nothing is None."""
        whole, counts = self.whole, self._counts
        return {
            "documents": whole.documents,
            "sentences": whole.sentences,
            "words": whole.words,
            "sentences_per_document": _ratio(whole.sentences, whole.documents),
            "words_per_sentence": _ratio(whole.words, whole.sentences),
            "mentions": counts["mentions"],
            "people": height(cast),
            "female_share": _ratio(counts["female"], counts["gendered"]),
            "unknown_share": _ratio(counts["unknown"], counts["mentions"]),
            "name_guess_share": _ratio(counts["guessed"], counts["gendered"]),
            "animal_mentions": height(self._tables.mentions.filter("animal")),
        }


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
