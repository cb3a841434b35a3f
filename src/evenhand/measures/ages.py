"""Children and adults apart, where the text says which someone is."""

import polars as pl

from evenhand.english import wordlists
from evenhand.measures.base import Corpus, Measure
from evenhand.schema.findings import Wording

_YEARS_OF_A_CHILD = (
    *map(str, range(18)),
    *"one two three four five six seven eight nine ten eleven twelve".split(),  # noqa: SIM905
    *"thirteen fourteen fifteen sixteen seventeen".split(),  # noqa: SIM905
)


def _select(corpus: Corpus) -> pl.DataFrame:
    """A row for each word that gives someone's age."""
    ages = {word: age for age, *words in wordlists.rows("ages.tsv") for word in words}
    word = pl.when(pl.col("kind") == "name").then("text").otherwise("word")
    called = (
        corpus.mentions.filter("individual", pl.col("kind") != "pronoun")
        .with_columns(term=pl.concat_list(word, "titles"))
        .explode("term")
        .with_columns(
            pl.col("term").str.to_lowercase().str.strip_chars_end(".").replace_strict(ages, default=None)
        )
    )
    years = pl.col("objects").list.first().str.extract(r"^(\S+) years old$")
    age = pl.when(years.is_in(_YEARS_OF_A_CHILD)).then(pl.lit("child")).otherwise(pl.lit("adult"))
    stated = corpus.acts.filter("individual", years.is_not_null()).with_columns(term=age)
    return pl.concat([called.drop_nulls("term"), stated.select(called.columns)]).sort("row")


def _commoner_age(rows: pl.DataFrame, _: Corpus) -> pl.DataFrame:
    """Someone who is called a child as often as an adult is neither."""
    person = ("document", "person")
    return rows.filter(2 * pl.len().over(*person, "term") > pl.len().over(person))


def _wording(title: str, female: str, male: str) -> Wording:
    return Wording(
        title=title,
        unit=title.lower(),
        male=f"More {male} appear than {female}.",
        female=f"More {female} appear than {male}.",
        statement=f"are {{count}} {title.lower()}",
        who=(female, male),
    )


_TERMS = {"child": _wording("Children", "girls", "boys"), "adult": _wording("Adults", "women", "men")}
MEASURE = Measure("ages", _TERMS["child"], _select, once_per_person=True, terms=_TERMS, gather=_commoner_age)
