"""Who takes turns to speak, how much they say and who speaks first, as studies of language courses count."""

import polars as pl

from evenhand.measures.base import Corpus, Measure, has_acts_and_turns
from evenhand.schema.findings import Wording

_NOBODY = -1
"""The `person` of a turn whose speaker the text does not show."""


def _select(corpus: Corpus) -> pl.DataFrame:
    """A turn goes by its speaker's mention, so the settings for animals and first names apply to it."""
    turns = corpus.chunk.turns
    speakers = corpus.mentions.select(
        "document", "person", "name", "gender", "evidence", speaker_start="start"
    )
    spoken = turns.drop("person", "gender").join(speakers, on=["document", "speaker_start"])
    if corpus.ends_chunk:
        unplaced = turns.filter(pl.col("person").is_null()).with_columns(
            person=pl.lit(_NOBODY, pl.Int64), name=pl.lit(None, pl.String), evidence=pl.lit("none")
        )
        spoken = pl.concat([spoken, unplaced.select(spoken.columns)])
    return corpus.place(spoken)


def _turns(rows: pl.DataFrame, _: Corpus) -> pl.DataFrame:
    return rows.sort("row")


def _words(rows: pl.DataFrame, _: Corpus) -> pl.DataFrame:
    """A turn once for each of its words."""
    each = pl.int_range(pl.len()).repeat_by("words").explode().drop_nulls()
    return rows.sort("row").select(pl.all().gather(each))


def _openings(rows: pl.DataFrame, _: Corpus) -> pl.DataFrame:
    return rows.filter("opens").sort("row")


_TURNS = Wording(
    title="Turns to speak",
    unit="turns to speak",
    male="Men and boys get more turns to speak.",
    female="Women and girls get more turns to speak.",
    advice="Where the speakers are invented, share the lines out.",
    statement="take {count} turns to speak",
)
_WORDS = Wording(
    title="Spoken words",
    unit="spoken words",
    male="Men and boys say more.",
    female="Women and girls say more.",
    advice="See who explains, and who only answers.",
    statement="say {count} spoken words",
)
_OPENINGS = Wording(
    title="Dialogues opened",
    unit="openings of a dialogue",
    male="A man or a boy more often speaks first.",
    female="A woman or a girl more often speaks first.",
    advice="Vary who begins.",
    statement="open {count} dialogues",
)
MEASURES = (
    Measure("turns", _TURNS, _select, gather=_turns, needs=has_acts_and_turns),
    Measure("spoken-words", _WORDS, _select, gather=_words, needs=has_acts_and_turns),
    Measure("opens-dialogue", _OPENINGS, _select, gather=_openings, needs=has_acts_and_turns),
)
