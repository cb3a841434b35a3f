"""The measures of a dictionary: tables in, findings and the entries behind their counts out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from evenhand.schema.dictionary import ENTRY_EVIDENCE
from evenhand.schema.findings import Finding
from evenhand.schema.mentions import FEMALE_AND_MALE, KNOWN_GENDERS
from evenhand.stats.balance import cell_keys
from evenhand.stats.verdicts import Scores, Tally, conclude
from evenhand.workflows.dictionary.counterparts import KINDS
from evenhand.workflows.dictionary.wording import WORDING

_IS_BINARY = pl.col("gender").is_in(FEMALE_AND_MALE)


class _Measured(NamedTuple):
    item: Tally | Scores
    rows: pl.DataFrame
    """A row for each thing counted: `count`, `entry` and perhaps `example`."""


def measure(
    entries: pl.DataFrame, variants: pl.DataFrame, pairs: pl.DataFrame, examples: pl.DataFrame, paper: bool
) -> tuple[list[Finding], pl.DataFrame]:
    kinds = entries.filter(pl.col("is_person") & ~pl.col("is_name"))
    # Synonyms share one definition, so they are one observation and not several.
    kinds = kinds.with_columns(unit="definition")
    measured = [
        _tally("distribution", kinds, pl.col("gender"), (*KNOWN_GENDERS, "neutral")),
        _named_people(entries),
        _generic_pronouns(kinds),
        _markers(kinds),
        *_one_gender_words(kinds, variants),
        _scores("sentiment", kinds, "sentiment"),
        *_defined_through(pairs),
        _definition_length(pairs),
        *_examples(examples, kinds),
    ]
    items = [item for item, _ in measured]
    unguessed = _named_people(entries.filter(pl.col("evidence").ne_missing("first-name"))).item
    others = conclude([unguessed if item.measure == unguessed.measure else item for item in items], paper)
    findings = [
        replace(finding, depends_on_name_guess=finding.name_guesses > 0 and finding.lean != other.lean)
        for finding, other in zip(conclude(items, paper), others, strict=True)
    ]
    evidence = [
        rows.select(
            measure=pl.lit(item.measure),
            group=pl.lit(item.group, pl.String),
            count="count",
            entry="entry",
            example=pl.col("example") if "example" in rows else pl.lit(None, pl.String),
        )
        for item, rows in measured
    ]
    return findings, pl.concat(evidence).cast(ENTRY_EVIDENCE)


def _tally(name: str, rows: pl.DataFrame, key: pl.Expr, keys: Sequence[str] = ()) -> _Measured:
    """Counts the rows by `key`. Those with the same `unit` are not independent."""
    wording = WORDING[name]
    tested = cell_keys(list(wording.labels))
    rows = rows.with_columns(count=key)
    counts = dict.fromkeys(keys or tested, 0) | Counter(rows["count"])
    units = (
        rows.filter(pl.col("count").is_in(tested))
        .group_by("unit", maintain_order=True)
        .agg((pl.col("count") == cell).sum().cast(pl.Int64).alias(cell) for cell in tested)
    )
    return _Measured(Tally(name, wording, counts, units.select(tested).to_numpy()), rows)


def _scores(name: str, rows: pl.DataFrame, column: str) -> _Measured:
    rows = rows.filter(_IS_BINARY).unique(["unit", "gender"], keep="first", maintain_order=True)
    male, female = (rows.filter(gender=gender)[column].to_list() for gender in ("male", "female"))
    return _Measured(Scores(name, WORDING[name], male, female), rows.with_columns(count="gender"))


def _named_people(entries: pl.DataFrame) -> _Measured:
    """A person with several names counts once, under the longest."""
    names = entries.filter("is_name").with_columns(unit="sense")
    longest = names.filter(
        pl.col("headword").str.len_chars().rank("ordinal", descending=True).over("sense") == 1
    )
    item, rows = _tally("named-people", longest, pl.col("gender"), (*KNOWN_GENDERS, "unknown"))
    assert isinstance(item, Tally)
    return _Measured(replace(item, name_guesses=rows.filter(evidence="first-name").height), rows)


def _generic_pronouns(kinds: pl.DataFrame) -> _Measured:
    key = pl.col("pronouns").replace({"generic-he": "male", "generic-she": "female"})
    return _tally("generic-pronouns", kinds.drop_nulls("pronouns"), key, ("female", "male", "inclusive"))


def _marked(kinds: pl.DataFrame) -> pl.DataFrame:
    """The entries in -man and -woman, with `side` for the gender that the ending says."""
    side = pl.col("marker").replace({"man": "male", "woman": "female"})
    return kinds.filter(pl.col("marker").is_in(["man", "woman"])).with_columns(side=side)


def _markers(kinds: pl.DataFrame) -> _Measured:
    category = pl.when(pl.col("gender") == "neutral").then(pl.lit(":neutral")).otherwise(pl.lit(":gendered"))
    return _tally("markers", _marked(kinds), pl.col("side") + category)


def _one_gender_words(kinds: pl.DataFrame, variants: pl.DataFrame) -> Iterator[_Measured]:
    lone = variants.filter(pl.col("man").is_null() != pl.col("woman").is_null())
    rows = _marked(kinds).join(lone, on="stem", how="semi", maintain_order="left")
    words = rows.unique("stem", keep="first", maintain_order=True)
    yield _tally("one-gender-words", words, pl.col("side"), FEMALE_AND_MALE)
    yield _scores("one-gender-sentiment", rows.filter(pl.col("gender") == pl.col("side")), "sentiment")


def _sides(pairs: pl.DataFrame) -> pl.DataFrame:
    """Two rows for each pair."""
    return pl.concat(
        pairs.select(
            "kind",
            unit=pl.concat_str("male_definition", "female_definition"),
            gender=pl.lit(gender),
            entry=f"{gender}_entry",
            through=f"{gender}_through",
        )
        for gender in FEMALE_AND_MALE
    )


def _defined_through(pairs: pl.DataFrame) -> Iterator[_Measured]:
    sides = _sides(pairs)
    key = pl.col("gender") + pl.when(pl.col("through").is_null()).then(pl.lit(":own")).otherwise(
        pl.lit(":through")
    )
    yield _tally("defined-through", sides, key)
    for kind in filter(set(pairs["kind"]).__contains__, KINDS):
        item, rows = _tally("defined-through", sides.filter(kind=kind), key)
        yield _Measured(replace(item, by="pair", group=kind), rows)


def _definition_length(pairs: pl.DataFrame) -> _Measured:
    """Two words that share a definition cannot differ, and would only dilute the rest."""
    apart = pairs.filter(pl.col("male_definition") != pl.col("female_definition"))
    apart = apart.unique(["male_definition", "female_definition"], keep="first", maintain_order=True)
    lengths = (apart[f"{gender}_words"].to_list() for gender in ("male", "female"))
    item = Scores(
        "definition-length", WORDING["definition-length"], next(lengths), next(lengths), paired=True
    )
    return _Measured(item, _sides(apart).with_columns(count="gender"))


def _examples(examples: pl.DataFrame, kinds: pl.DataFrame) -> Iterator[_Measured]:
    examples = examples.with_columns(unit="entry")
    of_roles = examples.join(kinds.filter(gender="neutral"), on="entry", how="semi", maintain_order="left")
    for name, rows in (("examples", examples), ("role-examples", of_roles)):
        yield _tally(name, rows, pl.col("gender"), (*KNOWN_GENDERS, "mixed"))
