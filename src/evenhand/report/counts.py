"""Ties each count of an audit to the mentions it counts."""

import polars as pl

from evenhand.model.audit import Results
from evenhand.model.findings import Finding
from evenhand.report.drawer import Count, Drawer
from evenhand.report.formats import label, sentence_case
from evenhand.report.passages import Passages

_KEY = ("measure", "by", "group", "term", "count")


def group_name(by: str | None, group: str | None) -> str:
    """A bare value such as "3" means nothing without its field: "Grade 3"."""
    name = group or ""
    return f"{label(by)} {name}" if by and (len(name) <= 2 or name.isdigit()) else name


class Counts:
    """Makes the numbers that a reader can open."""

    def __init__(self, results: Results, mentions: Passages, drawer: Drawer) -> None:
        self._drawer = drawer
        self._mentions = mentions
        self._table = mentions.table.with_row_index("row")
        places = self._table.select("document", "start", "row").unique(["document", "start"], keep="first")
        lists = results.evidence.join(places, on=["document", "start"]).group_by(_KEY).agg("row")
        self._rows = lists["row"]
        self._index = {key: index for index, key in enumerate(lists.select(_KEY).iter_rows())}
        self._made: dict[int, Count] = {}

    def of(self, finding: Finding, key: str) -> Count | int:
        index = self._index.get((finding.measure, finding.by, finding.group, finding.term, key))
        if index is None:
            return finding.counts.get(key, 0)
        if index not in self._made:
            rows = self._rows[index].to_numpy()
            self._made[index] = self._drawer.count(_title(finding, key), self._mentions, rows)
        return self._made[index]

    def where(self, title: str, condition: pl.Expr) -> Count:
        rows = self._table.select(pl.col("row").filter(condition)).to_series()
        return self._drawer.count(title, self._mentions, rows.to_numpy())


def _title(finding: Finding, key: str) -> str:
    gender, _, category = key.partition(":")
    counted = f"{gender} {finding.unit}" if gender != "unknown" else f"{finding.unit} of unknown gender"
    counted = sentence_case(counted.replace("nonbinary", "non-binary"))
    if category:
        counted += f": {f'“{finding.term}”' if finding.term else finding.labels.get(category, category)}"
    return " · ".join(filter(None, (counted, group_name(finding.by, finding.group))))
