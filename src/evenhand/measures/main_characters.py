"""Whom each story or chapter is about."""

import polars as pl

from evenhand.measures.base import Corpus, Measure
from evenhand.measures.counting import as_people
from evenhand.schema.findings import Wording
from evenhand.schema.places import in_section

_FEWEST_MENTIONS = 5
_STORY = ("document", "story")


def _select(corpus: Corpus) -> pl.DataFrame:
    individuals = corpus.mentions.filter("individual")
    story = in_section(individuals, corpus.chunk.sections, "chapter").alias("story")
    return _once_a_story(individuals.with_columns(story, mentions=pl.lit(1, pl.UInt32)))


def _once_a_story(rows: pl.DataFrame) -> pl.DataFrame:
    part = (*_STORY, "person")
    return rows.with_columns(pl.col("mentions").sum().over(part)).filter(pl.struct(part).is_first_distinct())


def _most_mentioned(rows: pl.DataFrame, _: Corpus) -> pl.DataFrame:
    """A story in which two are level has no main character."""
    mentions = pl.col("mentions")
    foremost = _once_a_story(rows).filter(
        mentions == mentions.max().over(_STORY), mentions >= _FEWEST_MENTIONS
    )
    return as_people(foremost.filter(pl.len().over(_STORY) == 1))


MEASURE = Measure(
    "main-characters",
    Wording(
        title="Main characters",
        unit="main characters",
        male="More of the stories and chapters are about a man or a boy.",
        female="More of the stories and chapters are about a woman or a girl.",
        advice="See whose stories are told, and whose could be.",
        statement="are the most mentioned person in {count} stories or chapters",
    ),
    _select,
    gather=_most_mentioned,
)
