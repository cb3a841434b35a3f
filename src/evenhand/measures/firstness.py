"""Who is put first when a female and a male mention are paired: "boys and girls", "Ada and Tom"."""

import polars as pl

from evenhand.measures.base import Corpus, Measure
from evenhand.model.findings import Wording

_PRONOUNS = dict.fromkeys(("he", "him", "his", "himself"), "male") | dict.fromkeys(
    ("she", "her", "hers", "herself"), "female"
)


def _select(corpus: Corpus) -> pl.DataFrame:
    # "He or she" refers to nobody of a known gender, but its order is still the writer's choice.
    of_pronoun = pl.when(pl.col("kind") == "pronoun").then(
        pl.col("word").replace_strict(_PRONOUNS, default=None)
    )
    gendered = corpus.mentions.with_columns(gender=pl.coalesce(of_pronoun, "gender")).filter(
        pl.col("gender").is_in(["female", "male"])
    )
    followers = gendered.select(
        "document", start="joined_to", partner="person", partner_gender="gender", partner_evidence="evidence"
    )
    pairs = gendered.join(followers, on=["document", "start"], maintain_order="left")
    # One couple is one choice of order, however often they are named together.
    couple = pl.concat_list("person", "partner").list.sort().list.join("\n")
    return pairs.filter(pl.col("gender") != pl.col("partner_gender")).with_columns(
        unit=pl.col("unit") if corpus.settings.cluster_by else couple,
        evidence=pl.when(pl.col("partner_evidence") == "first-name")
        .then("partner_evidence")
        .otherwise("evidence"),
    )


MEASURE = Measure(
    "firstness",
    Wording(
        title="Who comes first in a pair",
        unit="first places",
        male="In pairs such as “boys and girls”, the male word usually comes first.",
        female="In pairs such as “girls and boys”, the female word usually comes first.",
        advice="Vary the order.",
    ),
    _select,
)
