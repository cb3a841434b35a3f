"""Who is who: what a label rests on, whom to check first, and whom a person may be the same as."""

import math
import re
from collections import Counter

import polars as pl

from evenhand import Audit
from evenhand.app.book import Row

_DOUBT = {"none": 1.0, "first-name": 0.6}
_DOUBT_OF_OTHER_EVIDENCE = 0.15
_WEIGHT_OF_THE_UNNAMED = 0.3
_MOST_CANDIDATES = 8
_A_PARAGRAPH = 200
"""Characters."""


def everyone(audit: Audit) -> pl.DataFrame:
    """Each person or group, at their most telling mention, with their count of `mentions`."""
    telling = pl.col("kind").replace_strict({"name": 0, "noun": 1}, default=2)
    at = ("document", "start", "end", "text", "sentence_start", "sentence_end")
    found = audit.mentions.group_by("person", maintain_order=True).agg(
        pl.col(*at).get(telling.arg_min()),
        pl.col("gender", "evidence", "cue", "animal", "plural").first(),
        pl.col("name").first(ignore_nulls=True),
        mentions=pl.len(),
    )
    labels = audit.people.select("person", "gender", "evidence", "cue")
    return found.update(labels, on="person", include_nulls=True).with_columns(
        called=pl.coalesce("name", "text"), is_counted=pl.col("person").is_in(labels["person"].implode())
    )


def by_urgency(people: pl.DataFrame, original: Audit) -> pl.DataFrame:
    """Most mentioned and least certain first, as the models left them, so that no correction moves a row."""

    def urgency(named: pl.Expr) -> pl.Expr:
        doubt = pl.col("evidence").replace_strict(_DOUBT, default=_DOUBT_OF_OTHER_EVIDENCE)
        return pl.col("mentions") * doubt * pl.when(named).then(1).otherwise(_WEIGHT_OF_THE_UNNAMED)

    first = original.people.select("person", urgency=urgency(pl.col("named")), rank=pl.int_range(pl.len()))
    return (
        people.with_columns(
            urgency=urgency(pl.col("name").is_not_null()), rank=pl.lit(first.height, pl.Int64)
        )
        .update(first, on="person")
        .sort(-pl.col("urgency"), "rank", maintain_order=True)
    )


def totals(audit: Audit) -> dict[str, float]:
    """The mentions of each gender, as the report counts them."""
    found = audit.findings.filter(pl.col("by").is_null(), measure="distribution")["counts"].to_list()
    return found[0] if found else {}


def called(query: str) -> pl.Expr:
    return pl.col("called").str.to_lowercase().str.contains(query.strip().lower(), literal=True)


def candidates(people: pl.DataFrame, mention: Row, query: str) -> list[Row]:
    """Anyone named, and the unnamed of the same document, the likeliest first."""
    is_near = pl.col("name").is_not_null() | (pl.col("document") == mention["document"])
    others = people.filter(is_near, called(query), pl.col("person") != mention["person"]).to_dicts()
    bearers = Counter(part for other in others for part in _parts(other["called"]))
    own = _parts(mention["name"] or mention["text"])

    def likeliness(other: Row) -> float:
        shared = max(
            (_overlap(a, b) / math.sqrt(bearers[b]) for a in own for b in _parts(other["called"])), default=0
        )
        clashes = (
            "unknown" not in (other["gender"], mention["gender"]) and other["gender"] != mention["gender"]
        )
        apart = abs(other["start"] - mention["start"]) if other["document"] == mention["document"] else 1e7
        return (
            12 * shared
            - 2 * clashes
            - math.log10(10 + apart)
            + 2 * bool(other["name"])
            + math.log10(other["mentions"])
        )

    return sorted(others, key=likeliness, reverse=True)[:_MOST_CANDIDATES]


def near(people: pl.DataFrame, audit: Audit, turn: Row, query: str) -> list[Row]:
    """The others of a turn's document, groups last, by how close to it they are mentioned or named."""
    apart = (pl.col("start") - turn["start"]).abs().min()
    here = audit.mentions.filter(document=turn["document"]).group_by("person").agg(apart=apart)
    others = people.join(here, on="person").filter(called(query), pl.col("person").ne_missing(turn["person"]))
    remoteness = (pl.col("apart") + _A_PARAGRAPH) * pl.when(pl.col("name").is_null()).then(3).otherwise(1)
    return others.sort(~pl.col("is_counted"), remoteness, "person").head(_MOST_CANDIDATES).to_dicts()


def _parts(name: str) -> list[str]:
    return re.findall(r"\w+", name.casefold())


def _overlap(one: str, other: str) -> float:
    short, long = sorted((one, other), key=len)
    return 1 if one == other else 0.3 if len(short) > 2 and long.startswith(short) else 0
