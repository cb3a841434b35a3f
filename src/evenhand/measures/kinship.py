"""Whether what a person has is family: "her son" against "his plan" (Zhu et al.'s B3)."""

import polars as pl

from evenhand.english import lexicon, wordlists
from evenhand.measures.base import Corpus, Measure
from evenhand.schema.findings import Wording


def _select(corpus: Corpus) -> pl.DataFrame:
    owners = corpus.mentions.filter(pl.col("possession").is_not_null())
    if corpus.follows_paper:
        owners = owners.filter(pl.col("word").is_in(["his", "her"]))
    kin = wordlists.words("paper/kinship.tsv") if corpus.follows_paper else set(lexicon.kin_ties())
    owned = pl.col("possession").str.to_lowercase()
    if not corpus.follows_paper:
        owned = owned.str.replace(r"^((great|half|step|ex|foster)[- ])+|[- ]in[- ]law$", "")
    return owners.with_columns(feature=owned.is_in(kin))


MEASURE = Measure(
    "kinship",
    Wording(
        title="Family ties",
        unit="possessives",
        male="Men are more often shown through their family, as in “his daughter”.",
        female="Women are more often shown through their family, as in “her son”.",
        labels={"kin": "about a relative", "other": "about something else"},
        advice="Read the family phrases. Are these people also shown with work and ideas of their own?",
        statement="are tied to a relative in {count} phrases such as “her son” or “his plan”",
    ),
    _select,
)
