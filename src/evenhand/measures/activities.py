"""What people do and what they are said to be, by category, as UNESCO's guide counts them."""

from dataclasses import replace
from functools import partial

import polars as pl

from evenhand.english import wordlists
from evenhand.measures.base import Corpus, Measure, has_acts_and_turns
from evenhand.measures.categories import Categories, Scheme
from evenhand.schema.findings import Wording

_BY_AN_ANIMAL = "by animal"
"""Among the objects, so that a rule can tell a frog's swimming from a child's."""
_ACTIVITIES = Wording(
    title="Activities",
    unit="acts of {term}",
    male="Men and boys do more of this than women and girls.",
    female="Women and girls do more of this than men and boys.",
    advice="Where the people are invented, share this activity out.",
    statement="do {count} acts of {term}",
)
_TRAITS = Wording(
    title="Traits",
    unit="descriptions of {term}",
    male="This is said of men and boys more than of women and girls.",
    female="This is said of women and girls more than of men and boys.",
    advice="Read the sentences. Would the word have been chosen for another gender?",
    statement="get {count} descriptions of {term}",
)


def measures(scheme: Scheme) -> tuple[Measure, Measure]:
    return _measure("activities", _ACTIVITIES, scheme.activities), _measure("traits", _TRAITS, scheme.traits)


def _measure(name: str, wording: Wording, categories: Categories) -> Measure:
    ours = {category: cells for category, *cells in wordlists.rows("categories/names.tsv")}
    terms = {}
    for term in categories.names:
        plain = term.replace("-", " ")
        theirs = (
            plain.capitalize(),
            *(it.replace("{term}", plain) for it in (wording.unit, wording.statement)),
        )
        title, unit, statement = ours.get(term, theirs)
        terms[term] = replace(wording, title=title, unit=unit, statement=statement)
    return Measure(name, wording, partial(_select, categories), terms=terms, needs=has_acts_and_turns)


def _select(categories: Categories, corpus: Corpus) -> pl.DataFrame:
    acts = corpus.acts.filter(pl.col("verb").is_in(categories.verbs) | pl.col("verb").str.contains(" "))
    terms = [
        categories.of(verb, [*objects, _BY_AN_ANIMAL] if is_animal else objects)
        for verb, objects, is_animal in acts.select("verb", "objects", "animal").iter_rows()
    ]
    # "Ada, my sister, cooks" may give one act to two mentions of one person.
    return (
        acts.with_columns(term=pl.Series(terms, dtype=pl.String))
        .drop_nulls("term")
        .filter(pl.struct("document", "word_start", "person").is_first_distinct())
    )
