"""The mentions as the measures see them: with the settings applied, and with what is known of each person."""

from collections.abc import Iterator

import polars as pl

from evenhand.schema.chunks import Tables
from evenhand.schema.generic import GENERIC
from evenhand.schema.settings import Settings

_VOTERS = ("person", "gender", "evidence", "kind", "generic", "animal")


class People:
    """Only those in several batches of mentions are held in memory. The rest come and go with theirs."""

    def __init__(self, tables: Tables, settings: Settings) -> None:
        self._settings = settings
        self._recurring = None if tables.is_small else self._in_several_batches(tables)

    def prepared(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Numbers each `person`, whose id moves to `person_id`.

        Adds `individual`, `person_gender`, `person_evidence`, and `recurs` for someone in others too.
        """
        mentions = self._counted(batch)
        people = _elected(_votes(mentions)).with_columns(recurs=False)
        if self._recurring is not None:
            people = people.update(self._recurring, on="person")
        is_one = ~pl.col("plural") | (pl.col("gender") == "nonbinary")
        return (
            mentions.join(people, on="person", maintain_order="left")
            .rename({"person": "person_id", "number": "person"})
            .with_columns(individual=is_one & ~pl.col("is_anyone"))
        )

    def _counted(self, mentions: pl.DataFrame) -> pl.DataFrame:
        if not self._settings.animals:
            mentions = mentions.filter(~pl.col("animal"))
        if self._settings.name_guess:
            return mentions
        is_guess = pl.col("evidence") == "first-name"
        return mentions.with_columns(
            gender=pl.when(is_guess).then(pl.lit("unknown")).otherwise("gender"),
            evidence=pl.when(is_guess).then(pl.lit("none")).otherwise("evidence"),
        )

    def _in_several_batches(self, tables: Tables) -> pl.DataFrame:
        # A hash is a fraction of an id's size, and two people who share one are merely held in vain.
        seen = pl.concat(batch["person"].hash().unique() for batch in _batches(tables, "person"))
        seen = seen.sort()
        recurs = pl.col("person").hash().is_in(seen.filter(seen == seen.shift()).unique().implode())
        votes = pl.concat(_votes(self._counted(batch.filter(recurs))) for batch in _batches(tables, *_VOTERS))
        added = votes.group_by("person", "gender", maintain_order=True).agg(
            pl.col("evidence", "number").first(), pl.col("len", "generic", "pronouns", "names").sum()
        )
        return _elected(added).with_columns(recurs=True)


def _batches(tables: Tables, *columns: str) -> Iterator[pl.DataFrame]:
    return (batch for chunk in tables.chunks() for batch in chunk.batches(*columns))


def _votes(mentions: pl.DataFrame) -> pl.DataFrame:
    """The paper's method labels each mention by itself, so one person's mentions can disagree."""
    is_pronoun = pl.col("kind") == "pronoun"
    return mentions.group_by("person", "gender", maintain_order=True).agg(
        pl.len(),
        pl.col("evidence").first(),
        number=pl.col("row").first(),
        generic=(pl.col("generic") * is_pronoun).sum(),
        pronouns=is_pronoun.sum(),
        names=(pl.col("kind") == "name").sum(),
    )


def _elected(votes: pl.DataFrame) -> pl.DataFrame:
    ranked = votes.sort(pl.col("gender") != "unknown", "len", descending=True, maintain_order=True)
    return ranked.group_by("person").agg(
        pl.col("number").min(),
        person_gender=pl.col("gender").first(),
        person_evidence=pl.col("evidence").first(),
        is_anyone=(pl.col("generic").sum() > GENERIC * pl.col("pronouns").sum())
        & (pl.col("names").sum() == 0),
    )
