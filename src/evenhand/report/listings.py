"""The cast and the flags, as the page lists them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import polars as pl

from evenhand.report.counts import Counts, group_name
from evenhand.report.drawer import Count, Drawer, Passage
from evenhand.report.filters import label
from evenhand.report.passages import Excerpts, Row, grounds, page_name
from evenhand.schema.audit import Results
from evenhand.schema.chunks import Chunk, height, streamed
from evenhand.schema.mentions import GENDERS
from evenhand.schema.places import in_section

CAST_SIZE = 10
MAX_STORIES = 60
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
    level: str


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


def list_cast(results: Results, counts: Counts) -> dict[str, list[CastMember]]:
    """The most mentioned people of each gender."""
    leading = pl.concat(streamed(results.cast.filter(gender=gender).head(CAST_SIZE)) for gender in GENDERS)
    is_here = pl.col("document").is_in(leading["document"].implode())
    documents = results.documents.filter(is_here).select("document", "is_record")
    sections = streamed(results.sections.filter(is_here))
    # The cast's own `chapter` is a group, which may be prefixed with its file or stand in for none.
    rows = leading.with_columns(in_section(leading, sections, "chapter")).to_dicts()
    is_record = dict(streamed(documents).iter_rows())
    mentions = counts.where(
        [(f"Mentions of {row['name']}", pl.col("person") == row["person"]) for row in rows]
    )
    cast: dict[str, list[CastMember]] = {gender: [] for gender in GENDERS}
    for row, count in zip(rows, mentions, strict=True):
        place = None if is_record[row["document"]] else page_name(row["page"]) or row["chapter"]
        basis = grounds(row["evidence"], row["cue"])
        cast[row["gender"]].append(
            CastMember(row["name"], count, place or row["document"], basis, row["named"], row["animal"])
        )
    return cast


def list_main_characters(results: Results, counts: Counts) -> list[Passage]:
    """The first mention of each in their story, for the first stories."""
    whole = [item for item in results.findings if item.measure == "main-characters" and not item.by]
    return [passage for finding in whole for passage in counts.examples(finding, None, MAX_STORIES)]


def list_flags(results: Results, excerpts: Excerpts, drawer: Drawer) -> FlagList:
    by = _flags_field(results)
    totals: Counter[str] = Counter()
    for chunk in results.tables.chunks():
        totals.update(excerpts.places.locate(chunk.read("flags", "document", "start"), by, chunk))
    listed: dict[str, list[ListedFlag]] = defaultdict(list)
    for chunk, rows in excerpts.first_flags(MAX_FLAGS):
        for row, group in zip(rows.to_dicts(), excerpts.places.locate(rows, by, chunk), strict=True):
            listed[group].append(_listed(row, chunk, excerpts))
    flags = excerpts.flags
    rules = streamed(results.flags.with_row_index("row").group_by("rule").agg("row"))
    rules = rules.sort(-pl.col("row").list.len().cast(pl.Int64), "rule")
    return FlagList(
        all=drawer.count("All flags", flags),
        rules={
            rule: drawer.count(f"Flags: {label(rule)}", flags, rows.to_numpy())
            for rule, rows in zip(rules["rule"], rules["row"], strict=True)
        },
        by=by,
        groups=[
            FlagGroup(group_name(by, group) or f"No {by}", totals[group], members)
            for group, members in listed.items()
        ],
        listed=min(len(flags), MAX_FLAGS),
        rewrites=height(results.flags.drop_nulls("suggestion")),
    )


def _flags_field(results: Results) -> str:
    """Items have no chapters, so their flags go by whatever the user grouped them by."""
    if results.tables.are_all_records:
        return next(iter(results.settings.by), "file")
    return "chapter"


def _listed(row: Row, chunk: Chunk, excerpts: Excerpts) -> ListedFlag:
    passage = excerpts.quote(row, chunk, row["start"], row["end"])
    rewrite = None
    if row["suggestion"] is not None:
        rewrite = excerpts.quote(row, chunk, row["fix_start"], row["fix_end"])
    return ListedFlag(row["rule"], row["message"], passage, rewrite, row["suggestion"], row["level"])
