"""Every individual, most mentioned first."""

import polars as pl

from evenhand.measures.base import Corpus
from evenhand.schema.chunks import streamed
from evenhand.schema.findings import CAST
from evenhand.schema.places import Places, in_section
from evenhand.storage.scratch import Scratch

_FEW_MENTIONS = 6


class Cast:
    def __init__(self, places: Places, scratch: Scratch) -> None:
        self._places, self._scratch = places, scratch
        self._pieces: list[pl.LazyFrame] = []
        self._mentions = 0

    def add(self, corpus: Corpus) -> None:
        self._mentions += corpus.mentions.height
        is_cued = (pl.col("evidence") == pl.col("person_evidence")) & (pl.col("evidence") != "none")
        each = corpus.mentions.filter("individual").select(
            *("row", "recurs", "document", "start", "animal", "name", "text", "cue"),
            person="person_id",
            gender="person_gender",
            evidence="person_evidence",
            noun=pl.when(pl.col("kind") != "pronoun").then("text"),
            is_cued=is_cued,
            mentions=pl.lit(1, pl.Int64),
            documents=pl.lit(1, pl.Int64),
            last_document="document",
        )
        people = _gathered(each)
        page = in_section(people, corpus.chunk.sections, "page")
        chapter = self._places.locate(people, "chapter", corpus.chunk)
        self._pieces.append(self._scratch.keep(people.with_columns(page, chapter)))

    def table(self) -> pl.LazyFrame:
        """One without a name goes by their first noun."""
        pieces = pl.concat(self._pieces)
        recurring = _gathered(streamed(pieces.filter("recurs"))).lazy()
        people = self._scratch.keep(
            pieces.filter(~pl.col("recurs"))
            .merge_sorted(recurring.select(pieces.collect_schema().names()), key="row")
            .with_columns(
                name=pl.coalesce("name", "noun", "text"),
                named=pl.col("name").is_not_null(),
                share=pl.col("mentions") / max(self._mentions, 1),
            )
            .select(CAST.names())
            .cast(CAST)
        )
        # A sort holds all its rows. Most people have few mentions, and are picked out count by count.
        mentions = pl.col("mentions")
        tiers = [
            people.filter(mentions > _FEW_MENTIONS).sort(mentions, descending=True, maintain_order=True),
            *(people.filter(mentions == number) for number in range(_FEW_MENTIONS, 0, -1)),
        ]
        return pl.concat([self._scratch.keep(tier) for tier in tiers])


def _gathered(rows: pl.DataFrame) -> pl.DataFrame:
    """One row for each person, from one for each of their mentions or of the batches that they are in."""
    goes_on = (pl.col("document") == pl.col("last_document").shift().over("person")).fill_null(False)
    rows = rows.with_columns(pl.col("documents") - goes_on)
    return rows.group_by("person", maintain_order=True).agg(
        pl.exclude("name", "noun", "cue", "is_cued", "mentions", "documents", "last_document").first(),
        pl.col("name", "noun").first(ignore_nulls=True),
        pl.col("cue").filter("is_cued").first(),
        pl.col("is_cued").any(),
        pl.col("mentions", "documents").sum(),
        pl.col("last_document").last(),
    )
