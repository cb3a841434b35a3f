"""Recognises one person in several documents. Only a full name is enough for that."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from evenhand.model.mentions import Gender
from evenhand.people.names import Name, clash, parse_name, same_full_name


@dataclass
class _Person:
    id: str
    name: Name
    gender: Gender


def merge_people(mentions: pl.DataFrame, records: set[str]) -> pl.DataFrame:
    """A book's chapters share what they know of a person. Exam items share only the person's id."""
    named = mentions.filter(pl.col("name").is_not_null())
    stated = pl.col("gender").filter(pl.col("gender") != "unknown")
    people = named.group_by("person", maintain_order=True).agg(
        pl.col("name", "document").first(), gender=stated.mode().sort().first().fill_null("unknown")
    )
    namesakes: dict[tuple[str, str], list[_Person]] = defaultdict(list)
    merged_into = {}
    for person, written, document, gender in people.sort(
        pl.col("gender") == "unknown", maintain_order=True
    ).iter_rows():
        name = parse_name(written)
        if len(name.parts) < 2 and not name.numeral:
            continue
        known = namesakes[name.parts[0], name.parts[-1]]
        fitting = [
            other for other in known if same_full_name(name, other.name) and not clash(gender, other.gender)
        ]
        if document in records:
            fitting = [other for other in fitting if other.gender == gender]
        if len(fitting) == 1:
            merged_into[person] = fitting[0].id
        else:
            known.append(_Person(person, name, gender))
    return _share_labels(mentions.with_columns(pl.col("person").replace(merged_into)), records)


def _share_labels(mentions: pl.DataFrame, records: set[str]) -> pl.DataFrame:
    """A chapter with no cue, or only a first name, takes the firmer evidence of another chapter."""
    firmness = pl.col("evidence").replace_strict({"none": 0, "first-name": 1}, default=2)
    in_book = ~pl.col("document").is_in(records) & pl.col("name").is_not_null()
    offered = firmness * in_book
    learns = in_book & (offered.max().over("person", "document") < offered.max().over("person"))
    best = (pl.col(column).get(offered.arg_max()).over("person") for column in ("gender", "evidence", "cue"))
    return mentions.with_columns(
        pl.when(learns).then(label).otherwise(column).alias(column)
        for label, column in zip(best, ("gender", "evidence", "cue"), strict=True)
    ).with_columns(pl.col("name").first().over("person"))
