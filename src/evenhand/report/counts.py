"""Ties each count of an audit to the mentions or turns it counts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from evenhand.report.drawer import Count, Drawer, Passage, Rows, Source
from evenhand.report.filters import label, sentence_case
from evenhand.report.passages import Excerpts, passage_number
from evenhand.report.pictures import Gallery
from evenhand.schema.audit import Results
from evenhand.schema.chunks import streamed
from evenhand.schema.findings import OF_PICTURES, OF_TURNS, Finding

_KEY = ("measure", "by", "group", "term", "count")
_RANK = (pl.col("document").hash() ^ pl.col("start").hash(1)).hash(2) / 2.0**64
"""Each mention's place in one random order, from 0 to 1, so that samples of overlapping lists overlap too."""
_PASSAGE = passage_number(pl.col("row"), pl.col("word_start") - pl.col("start")).alias("row")
_MOST_EXAMPLES = 300


def group_name(by: str | None, group: str | None) -> str:
    """A bare value such as "3" means nothing without its field: "Grade 3"."""
    name = group or ""
    return f"{label(by)} {name}" if by and (len(name) <= 2 or name.isdigit()) else name


class Counts:
    """Makes the numbers that a reader can open. Their mentions are looked up together, at the end."""

    def __init__(self, results: Results, excerpts: Excerpts, drawer: Drawer) -> None:
        self._results, self._excerpts, self._drawer = results, excerpts, drawer
        self._turns = {(it.by, it.group): it.counts for it in results.findings if it.measure == "turns"}
        self.gallery = Gallery(results, drawer)
        self._of_pictures: dict[tuple[str | None, ...], Count] = {}
        self._of_findings: dict[tuple[str | None, ...], Count] = {}
        self._of_conditions: list[tuple[Count, pl.Expr]] = []

    def of(self, finding: Finding, key: str) -> Count | int:
        total = finding.counts.get(key, 0)
        if not total or key.endswith(":without"):  # Everyone else is no evidence of a word.
            return total
        name = (*finding.identity, key)
        if finding.measure in OF_PICTURES:
            if name not in self._of_pictures:
                self._of_pictures[name] = self.gallery.showing(_title(finding, key), finding, key)
            return replace(self._of_pictures[name], value=total)
        if name not in self._of_findings:
            title, listed = _title(finding, key), total
            if finding.measure == "spoken-words":
                title, listed = f"{title}, turn by turn", self._turns[finding.by, finding.group][key]
            source = self._excerpts.turns if finding.measure in OF_TURNS else self._excerpts.mentions
            self._of_findings[name] = self._promise(title, source, listed)
        return replace(self._of_findings[name], value=total)

    def examples(self, finding: Finding, key: str | None, most: int = _MOST_EXAMPLES) -> list[Passage]:
        """The first passages behind one count of a finding, or behind any."""
        wanted = _listed((*finding.identity, key) if key else finding.identity)
        is_its = (pl.col(name).eq_missing(value) for name, value in zip(_KEY, wanted, strict=False))
        places = streamed(self._results.evidence.filter(*is_its).head(most)).lazy()
        table, source, number = (
            (self._results.turns, self._excerpts.turns, pl.col("row"))
            if finding.measure in OF_TURNS
            else (self._results.mentions, self._excerpts.mentions, _PASSAGE)
        )
        rows = table.select("document", "start").with_row_index("row")
        found = streamed(rows.join(places, on=["document", "start"]).select(number))
        return [passage.clipped() for passage in source.take(found["row"].sort().to_numpy())]

    def where(self, conditions: Sequence[tuple[str, pl.Expr]]) -> list[Count]:
        """For each title, the mentions that meet a condition."""
        if not conditions:
            return []
        sums = (condition.sum().alias(str(number)) for number, (_, condition) in enumerate(conditions))
        totals = streamed(self._results.mentions.with_row_index("row").select(sums)).row(0)
        counts = [
            self._promise(title, self._excerpts.mentions, total)
            for (title, _), total in zip(conditions, totals, strict=True)
        ]
        self._of_conditions += [
            (it, test) for it, (_, test) in zip(counts, conditions, strict=True) if it.value
        ]
        return counts

    def _promise(self, title: str, source: Source, total: int) -> Count:
        count: Count = self._drawer.promise(title, source, total, lambda: self._drawn[count.key])
        return count

    @cached_property
    def _drawn(self) -> dict[int, Rows]:
        """For each list, the rows of the mentions whose rank is low enough to be shown, lowest first."""
        # A sample by rank varies in size, so more are drawn than can be shown.
        enough = 1.2 * self._drawer.longest() + 50

        def share(count: Count) -> float:
            return enough / count.value

        lists = pl.DataFrame(
            [(*_listed(name), count.key, share(count)) for name, count in self._of_findings.items()],
            schema={**dict.fromkeys(_KEY, pl.String), "list": pl.Int32, "share": pl.Float64},
            orient="row",
        )
        evidence = self._results.evidence.join(lists.lazy(), on=_KEY, nulls_equal=True, maintain_order="left")
        evidence = evidence.filter(pl.col("share") > _RANK)
        sampled = streamed(evidence.select("list", "document", "start", "word_start", "measure"))
        of_turns = pl.col("measure").is_in(OF_TURNS)
        spoken, sampled = sampled.filter(of_turns), sampled.filter(~of_turns)
        pieces = []
        for chunk in self._results.tables.chunks():
            mentions = chunk.read("mentions", "document", "start", "person", "evidence", "animal")
            mentions = mentions.with_columns(rank=_RANK)
            places = mentions.unique(["document", "start"], keep="first")
            pieces.append(sampled.join(places, on=["document", "start"]).select("list", _PASSAGE, "rank"))
            pieces.append(
                spoken.join(chunk.turns, on=["document", "start"]).select("list", "row", rank=_RANK)
            )
            pieces += [
                mentions.filter(condition, pl.col("rank") < share(count)).select(
                    pl.lit(count.key, pl.Int32).alias("list"),
                    passage_number(pl.col("row"), pl.lit(0)).alias("row"),
                    "rank",
                )
                for count, condition in self._of_conditions
            ]
        drawn = pl.concat(pieces).sort("rank", "row").group_by("list").agg("row")
        found = {key: rows.to_numpy() for key, rows in zip(drawn["list"], drawn["row"], strict=True)}
        return defaultdict(lambda: np.arange(0), found)


def _listed(name: tuple[str | None, ...]) -> tuple[str | None, ...]:
    """The evidence that a count opens onto. Spoken words open onto their turns."""
    return ("turns", *name[1:]) if name[0] == "spoken-words" else name


def _title(finding: Finding, key: str) -> str:
    gender, _, category = key.partition(":")
    counted = f"{gender} {finding.unit}" if gender != "unknown" else f"{finding.unit} of unknown gender"
    counted = sentence_case(counted.replace("nonbinary", "non-binary"))
    if category:
        counted += f": {f'“{finding.term}”' if finding.term else finding.labels.get(category, category)}"
    return " · ".join(filter(None, (counted, group_name(finding.by, finding.group))))
