"""Who is given an occupation or a public role, and which one."""

import polars as pl

from evenhand.english import wordlists
from evenhand.measures.base import Corpus, Measure, WordMeasure
from evenhand.schema.findings import Wording


def _with_occupations(corpus: Corpus) -> pl.DataFrame:
    """Every mention of an individual, once for each occupation in it: "doctor", "President Lincoln"."""
    # Gendered forms are one occupation, or "queen" and "actress" would each be found to lean female.
    names = {form: row[0] for row in wordlists.rows("occupations.tsv") for form in row}
    noun = pl.when(pl.col("kind") == "noun").then("word")
    candidates = corpus.mentions.filter("individual").with_columns(term=pl.concat_list(noun, "titles"))
    term = pl.col("term").str.to_lowercase().str.strip_chars_end(".")
    return candidates.explode("term").with_columns(
        term.replace_strict(names, default=None, return_dtype=pl.String)
    )


MEASURE = Measure(
    "occupations",
    Wording(
        title="Occupations and roles",
        unit="people",
        male="Men are more often given an occupation or a public role.",
        female="Women are more often given an occupation or a public role.",
        labels={"occupation": "given an occupation or role", "none": "given none"},
        advice="Look at the people who have none. Could the text say what they do?",
    ),
    lambda corpus: _with_occupations(corpus).with_columns(feature=pl.col("term").is_not_null()).drop("term"),
    once_per_person=True,
)

JOBS = Measure(
    "jobs",
    Wording(
        title="People with a job or role",
        unit="people with a job or role",
        male="More men than women are given a job or a public role.",
        female="More women than men are given a job or a public role.",
        advice="Where the people are invented, share the jobs out.",
        statement="are {count} people with a job or a public role",
    ),
    lambda corpus: _with_occupations(corpus).drop_nulls("term"),
    once_per_person=True,
)

WORDS = WordMeasure(
    "occupation-words",
    Wording(
        title="Occupation: {term}",
        unit="people",
        male="The role of {term} goes to men more often than their share of the people would give.",
        female="The role of {term} goes to women more often than their share of the people would give.",
        labels={"with": "called “{term}”", "without": "not called so"},
        advice="Where the people are invented, share this role out.",
    ),
    _with_occupations,
)
