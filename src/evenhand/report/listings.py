"""The cast and the flags, as the page lists them."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from evenhand.model.audit import Results
from evenhand.model.places import locate
from evenhand.report.counts import Counts, group_name
from evenhand.report.drawer import Count, Drawer, Passage
from evenhand.report.figures import GENDERS
from evenhand.report.formats import label
from evenhand.report.passages import Excerpts, Row, grounds, page_name

CAST_SIZE = 10
MAX_FLAGS = 2_000


@dataclass(frozen=True)
class CastMember:
    name: str
    mentions: Count
    first: str
    grounds: str
    named: bool
    animal: bool


@dataclass(frozen=True)
class ListedFlag:
    rule: str
    message: str
    passage: Passage
    rewrite: Passage | None
    """The sentence with what `suggestion` replaces highlighted."""
    suggestion: str | None


@dataclass(frozen=True)
class FlagGroup:
    name: str
    total: int
    flags: list[ListedFlag]


@dataclass(frozen=True)
class FlagList:
    all: Count
    rules: dict[str, Count]
    by: str
    groups: list[FlagGroup]
    listed: int
    rewrites: int


def list_cast(results: Results, excerpts: Excerpts, counts: Counts) -> dict[str, list[CastMember]]:
    """The most mentioned people of each gender."""
    cast: dict[str, list[CastMember]] = {gender: [] for gender in GENDERS}
    leading = results.cast.filter(pl.int_range(pl.len()).over("gender") < CAST_SIZE)
    for row in excerpts.located(leading).iter_rows(named=True):
        mentions = counts.where(f"Mentions of {row['name']}", pl.col("person") == row["person"])
        first = (
            row["document"]
            if row["is_record"]
            else page_name(row["page"]) or row["chapter"] or row["document"]
        )
        basis = grounds(row["evidence"], row["cue"])
        cast[row["gender"]].append(
            CastMember(row["name"], mentions, first, basis, row["named"], row["animal"])
        )
    return cast


def list_flags(results: Results, excerpts: Excerpts, drawer: Drawer) -> FlagList:
    flags = excerpts.flags
    by = _flags_field(results)
    table = flags.table.with_row_index("row").with_columns(
        group=locate(results.flags, by, results.documents, results.sections)
    )
    totals = dict(table.group_by("group").len().iter_rows())
    listed: dict[str, list[ListedFlag]] = defaultdict(list)
    for row in table.head(MAX_FLAGS).iter_rows(named=True):
        listed[row["group"]].append(_listed(row, excerpts))
    rules = table.group_by("rule").agg("row").sort(-pl.col("row").list.len().cast(pl.Int64), "rule")
    return FlagList(
        all=drawer.count("All flags", flags),
        rules={rule: drawer.count(f"Flags: {label(rule)}", flags, rows) for rule, rows in rules.iter_rows()},
        by=by,
        groups=[
            FlagGroup(group_name(by, group) or f"No {by}", totals[group], members)
            for group, members in listed.items()
        ],
        listed=min(table.height, MAX_FLAGS),
        rewrites=table["suggestion"].count(),
    )


def _flags_field(results: Results) -> str:
    """Items have no chapters, so their flags go by whatever the user grouped them by."""
    if results.documents["is_record"].all():
        return next(iter(results.settings.by), "file")
    return "chapter"


def _listed(row: Row, excerpts: Excerpts) -> ListedFlag:
    passage = excerpts.quote(row, row["start"], row["end"]).clipped()
    rewrite = None
    if row["suggestion"] is not None:
        rewrite = excerpts.quote(row, row["fix_start"], row["fix_end"]).clipped()
    return ListedFlag(row["rule"], row["message"], passage, rewrite, row["suggestion"])
