"""The page, charts and workbook of a comparison."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from evenhand.report.charts import Bar, Bars, Chart, Estimate, Forest, write_charts
from evenhand.report.drawer import Count, Drawer, Passage, Source
from evenhand.report.filters import label
from evenhand.report.frame import write_page
from evenhand.report.spreadsheet import write_workbook
from evenhand.schema.comparison import NOTABLE_POINTS, Compared, Difference, Edition, Scale, flag_statuses
from evenhand.schema.findings import Finding
from evenhand.stats.phrasing import change_in_words

MOST_ROWS = 60
"""Of a chart or list. The workbook holds every row."""

_TITLES: dict[Scale, str] = {
    "points of female share": "Change in female share, in points",
    "ratio of odds ratios": "Change in how women and men are shown",
    "difference of means": "Change in mean scores",
}


class _GainsToTheLeft(Forest):
    """A rise in the female share goes to the left, the side that women have in every other chart."""

    @cached_property
    def _reach(self) -> float:
        widest = max((abs(end) for row in self.rows for end in row.interval or ()), default=0)
        return next((reach for reach in (4, 10, 20, 40, 60) if reach > widest), 100)

    def position(self, value: float) -> float:
        return super().position(-value)

    @property
    def ticks(self) -> list[tuple[int, str]]:
        return [(100 - at, text) for at, text in super().ticks]


@dataclass(frozen=True)
class _Step:
    """One later audit against the first."""

    name: str
    notable: list[tuple[Difference, str]]
    charts: dict[str, Forest]
    flags: dict[str, dict[str, Count]]
    """By rule, with "" for all rules, then by status."""
    new_flags: list[Passage]


def write_comparison(compared: Compared, differences: pl.DataFrame, folder: Path) -> None:
    first, *later = compared.editions
    drawer = Drawer(noun="entries" if first.kind == "dictionary" else "sentences")
    steps = [_step(compared, edition.name, drawer) for edition in later]
    rows = _side_by_side(compared.editions)
    balance = {row[0].identity: _bars(row, compared.editions) for row in rows if _is_plain(row)}
    write_page(
        folder / "report.html",
        "comparison.html",
        title=f"{', '.join(edition.name for edition in later)} against {first.name}",
        drawer=drawer,
        compared=compared,
        steps=steps,
        balance=balance,
        others=[row for row in rows if not _is_plain(row)],
        notable_points=NOTABLE_POINTS,
        most_rows=MOST_ROWS,
    )
    charts: dict[str, Chart] = {
        f"side-by-side-{number}": chart for number, chart in enumerate(balance.values(), 1)
    }
    for number, step in enumerate(steps, 2):
        charts |= {f"audit-{number}-{name}": chart for name, chart in step.charts.items()}
    write_charts(folder, charts)
    ends = pl.col("interval").list
    sheet = differences.with_columns(low=ends.first(), high=ends.last()).drop("interval")
    write_workbook(
        folder / "comparison.xlsx", {"Differences": sheet, "Flags": compared.flags.drop("start", "end")}
    )


def _step(compared: Compared, name: str, drawer: Drawer) -> _Step:
    differences = [item for item in compared.differences if item.audit == name]
    whole = [item for item in differences if not item.before.by and not item.before.is_of_a_word]
    whole = [item for item in whole if not item.before.term or item.difference is not None]
    charts = {
        scale.replace(" ", "-"): _forest(scale, [item for item in whole if item.scale == scale])
        for scale in _TITLES
    }
    grouped = [item for item in differences if item.before.by and item.before.measure == "distribution"]
    for number, field in enumerate(dict.fromkeys(item.before.by for item in grouped), 1):
        rows = [item for item in grouped if item.before.by == field]
        charts[f"groups-{number}"] = _forest("points of female share", rows, field)
    flags = compared.flags.filter(audit=name)
    notable = [item for item in differences if item.is_notable]
    notable.sort(key=lambda item: (item.before.measure != "distribution", -item.shift))
    statuses = flag_statuses(flags)
    rules = ["", *flags["rule"].unique().sort()]
    passages = Source(flags.height, lambda rows: _passages(flags[rows]))
    numbered = flags.select("rule", "status").with_row_index("row")
    return _Step(
        name,
        [(item, change_in_words(item)) for item in notable],
        {key: chart for key, chart in charts.items() if chart.rows},
        {
            rule: _flag_counts(numbered.filter(rule=rule) if rule else numbered, statuses, passages, drawer)
            for rule in rules
        },
        list(_passages(flags.filter(status="new").head(MOST_ROWS))),
    )


def _forest(scale: Scale, differences: list[Difference], field: str | None = None) -> Forest:
    title = _TITLES[scale]
    if field:
        title = f"Change in female share of mentions by {field}, in points"
    if len(differences) > MOST_ROWS:
        title += f" (the first {MOST_ROWS} of {len(differences):,})"
    rows = [
        Estimate(
            item.before.group or item.before.title,
            item.difference,
            item.interval,
            item.verdict,
            note=next(iter(item.before.labels.values()), ""),
        )
        for item in differences[:MOST_ROWS]
    ]
    chart = _GainsToTheLeft if scale == "points of female share" else Forest
    is_ratio = scale == "ratio of odds ratios"
    heading = label(field or "measure")
    quantity = "Odds ratio, after ÷ before" if is_ratio else "Change"
    return chart(title, rows, is_ratio, "Toward women", "Toward men", heading, quantity)


def _side_by_side(editions: list[Edition]) -> list[list[Finding]]:
    """For each measure that every audit has, its finding for the whole of each."""
    wholes = [
        {item.identity: item for item in edition.findings if not item.by and not item.is_of_a_word}
        for edition in editions
    ]
    return [
        [whole[measure] for whole in wholes]
        for measure in wholes[0]
        if all(measure in whole for whole in wholes)
        if not wholes[0][measure].term or any(any(whole[measure].counts.values()) for whole in wholes)
    ]


def _is_plain(row: list[Finding]) -> bool:
    return not any(finding.labels or finding.means for finding in row)


def _bars(row: list[Finding], editions: list[Edition]) -> Bars:
    bars = [
        Bar(edition.name, finding.counts, finding.verdict, balance=finding.balance)
        for edition, finding in zip(editions, row, strict=True)
    ]
    return Bars(row[0].title, bars, "Audit")


def _flag_counts(
    flags: pl.DataFrame, statuses: tuple[str, ...], passages: Source, drawer: Drawer
) -> dict[str, Count]:
    return {
        status: drawer.count(
            f"{status.capitalize()} flags", passages, flags.filter(status=status)["row"].to_numpy()
        )
        for status in statuses
    }


def _passages(flags: pl.DataFrame) -> Iterator[Passage]:
    columns = flags.select("sentence", "start", "end", "place", "message", "rule")
    return (
        Passage(sentence, start, end, place, message, (("Rule", rule),)).clipped()
        for sentence, start, end, place, message, rule in columns.iter_rows()
    )
