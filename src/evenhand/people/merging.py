"""Recognises one person in several documents. Only a full name is enough for that."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice
from operator import itemgetter

import polars as pl

from evenhand.people.names import Name, clash, parse_name, same_full_name
from evenhand.schema.chunks import Chunk, Tables, streamed
from evenhand.schema.mentions import FIRM, FIRMNESS, Gender
from evenhand.storage.scratch import Scratch

_LABEL = ("gender", "evidence", "cue")
_FIRMNESS = pl.col("evidence").replace_strict(FIRMNESS, default=FIRM, return_dtype=pl.Int8)

_parsed = lru_cache(maxsize=20_000)(parse_name)


def merge_people(tables: Tables, scratch: Scratch) -> pl.LazyFrame:
    """A book's chapters share what they know of a person. Exam items share only the person's id."""
    named = pl.concat([scratch.keep(_with_full_names(chunk)) for chunk in tables.chunks()])
    keys = streamed(named.select("key"))["key"]
    namesakes = streamed(named.filter(pl.col("key").is_in(keys.filter(keys.is_duplicated()).implode())))
    merged = _with_shared_labels(_with_ids(namesakes))
    return scratch.joined(batch for chunk in tables.chunks() for batch in _relabelled(chunk, merged))


def _with_full_names(chunk: Chunk) -> pl.DataFrame:
    """Each such person with their firmest label, and a `key` that is the same for all who could be them."""
    named = chunk.read("mentions", "person", "name", "document", *_LABEL).drop_nulls("name")
    keys = {written: _key(_parsed(written)) for written in named["name"].unique()}
    records = chunk.documents.filter("is_record")["document"]
    named = (
        named.with_columns(
            key=pl.col("name").replace_strict(keys, default=None, return_dtype=pl.String),
            is_record=pl.col("document").is_in(records.implode()),
        )
        .drop_nulls("key")
        .with_columns(pl.col("key").hash(), firmness=_FIRMNESS * ~pl.col("is_record"))
    )
    stated = pl.col("gender").filter(pl.col("gender") != "unknown")
    return named.group_by("person", maintain_order=True).agg(
        pl.col("key", "name", "document", "is_record").first(),
        pl.col(*_LABEL, "firmness", "row").get(pl.col("firmness").arg_max()),
        stated=stated.mode().sort().first().fill_null("unknown"),
    )


def _key(name: Name) -> str | None:
    return f"{name.parts[0]} {name.parts[-1]}" if len(name.parts) >= (1 if name.numeral else 2) else None


def _with_ids(people: pl.DataFrame) -> pl.DataFrame:
    """Adds `id`: the person's own, or that of the one whom they turn out to be."""
    ordered = (
        people.select("key", "name", "stated", "is_record")
        .with_row_index()
        .sort("key", pl.col("stated") == "unknown", maintain_order=True)
    )
    founders = pl.Series(
        (
            founder
            for _, namesakes in groupby(ordered.iter_rows(), key=itemgetter(1))
            for founder in _founders((row[0], *row[2:]) for row in namesakes)
        ),
        dtype=pl.UInt32,
    )
    return people.with_columns(id=people["person"].gather(founders.gather(ordered["index"].arg_sort())))


def _founders(namesakes: Iterable[tuple[int, str, Gender, bool]]) -> Iterator[int]:
    """For each row, the one earlier row that it fits, or else itself."""
    # A thousand people called alike are one entry, so that the search does not grow with the corpus.
    first: dict[tuple[Name, Gender], int] = {}
    bearers: Counter[tuple[Name, Gender]] = Counter()
    for row, written, gender, is_record in namesakes:
        name = _parsed(written)
        fitting = (
            (other, its_gender)
            for other, its_gender in first
            if (its_gender == gender if is_record else not clash(gender, its_gender))
            and same_full_name(name, other)
        )
        found = list(islice(fitting, 2))
        if len(found) == 1 and bearers[found[0]] == 1:
            yield first[found[0]]
        else:
            first.setdefault((name, gender), row)
            bearers[name, gender] += 1
            yield row


def _with_shared_labels(people: pl.DataFrame) -> pl.DataFrame:
    """A chapter with no cue, or only a first name, takes the firmer evidence of another chapter."""
    best = people.sort("firmness", "row", descending=[True, False]).unique("id", keep="first")
    firmness = pl.col("firmness")
    learns = ~pl.col("is_record") & (firmness.max().over("id", "document") < firmness.max().over("id"))
    return people.select(
        "person", "id", "row", learns=learns, new_name=pl.col("name").first().over("id")
    ).join(best.select("id", pl.col(_LABEL).name.prefix("new_")), on="id")


def _relabelled(chunk: Chunk, merged: pl.DataFrame) -> Iterator[pl.DataFrame]:
    first, length = chunk.span("mentions")
    here = merged.filter(pl.col("row").is_between(first, first + length, closed="left")).drop("row")
    for mentions in chunk.batches():
        yield (
            mentions.join(here, on="person", how="left", maintain_order="left")
            .with_columns(
                *(pl.when("learns").then(f"new_{name}").otherwise(name).alias(name) for name in _LABEL),
                person=pl.coalesce("id", "person"),
                name=pl.coalesce("new_name", "name"),
            )
            .select(mentions.drop("row").columns)
        )
