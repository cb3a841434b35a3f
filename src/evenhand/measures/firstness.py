"""Who is put first when a female and a male mention are paired: "boys and girls", "Ada and Tom"."""

import polars as pl

from evenhand.measures.base import Corpus, Measure
from evenhand.schema.findings import Wording

_PRONOUNS = dict.fromkeys(("he", "him", "his", "himself"), "male") | dict.fromkeys(
    ("she", "her", "hers", "herself"), "female"
)


def _select(corpus: Corpus) -> pl.DataFrame:
    gendered = _with_pronoun_pairs(corpus.mentions).filter(pl.col("gender").is_in(["female", "male"]))
    followers = gendered.select(
        "document", start="joined_to", partner="person", partner_gender="gender", partner_evidence="evidence"
    )
    pairs = gendered.join(followers, on=["document", "start"], maintain_order="left")
    # One couple is one choice of order, however often they are named together.
    couple = pl.min_horizontal("person", "partner") * 2**32 + pl.max_horizontal("person", "partner")
    is_guessed = pl.col("partner_evidence") == "first-name"
    return (
        pairs.filter(pl.col("gender") != pl.col("partner_gender"))
        .unique(["document", "start"], keep="first", maintain_order=True)
        .with_columns(
            unit=pl.col("unit") if corpus.settings.cluster_by else couple,
            evidence=pl.when(is_guessed).then("partner_evidence").otherwise("evidence"),
        )
    )


def _with_pronoun_pairs(mentions: pl.DataFrame) -> pl.DataFrame:
    """The pronouns of "he or she" have no known gender, but their order is the writer's choice."""
    is_open = (pl.col("kind") == "pronoun") & (pl.col("gender") == "unknown")
    of_word = pl.when(is_open).then(
        pl.col("word").replace_strict(_PRONOUNS, default=None, return_dtype=pl.String)
    )
    is_second = (
        of_word.is_not_null()
        & of_word.shift().is_not_null()
        & (pl.col("document") == pl.col("document").shift())
        & (pl.col("sentence_start") == pl.col("sentence_start").shift())
        & (pl.col("start") - pl.col("end").shift() <= len(" (or "))
    )
    return mentions.with_columns(
        gender=pl.coalesce(of_word, "gender"),
        joined_to=pl.when(is_second).then(pl.col("start").shift()).otherwise("joined_to"),
    )


MEASURE = Measure(
    "firstness",
    Wording(
        title="Who comes first in a pair",
        unit="mentions placed first",
        male="In pairs such as “boys and girls”, the male word usually comes first.",
        female="In pairs such as “girls and boys”, the female word usually comes first.",
        advice="Vary the order.",
        statement="come first in {count} pairs such as “boys and girls”",
    ),
    _select,
)
