"""Writes the page and the exports of a dictionary audit."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from evenhand.report.audit_sheets import findings_sheet
from evenhand.report.charts import Bar, Bars, Chart, Share, Shares, write_charts
from evenhand.report.dictionary_counts import EntryCounts
from evenhand.report.drawer import Count
from evenhand.report.frame import write_page
from evenhand.report.spreadsheet import write_workbook
from evenhand.schema.dictionary import DictionaryResults
from evenhand.schema.findings import Finding

MOST_ROWS = 500
"""Of a table on the page. The drawer and the workbook have the rest."""


class Panel(NamedTuple):
    finding: Finding
    counts: dict[str, Count]

    @property
    def chart(self) -> Chart:
        finding = self.finding
        if not finding.labels:
            return Bars(finding.title, [Bar(finding.unit, self.counts)])
        rows = [
            Share(gender, *(self.counts[f"{gender}:{category}"] for category in finding.labels))
            for gender in ("female", "male")
        ]
        return Shares(finding.title, rows, *finding.labels.values())


def write_dictionary_report(results: DictionaryResults, folder: Path) -> None:
    """Write report.html, findings.xlsx and charts/*.svg."""
    counts = EntryCounts(results)
    every = [Panel(finding, counts.of_finding(finding)) for finding in results.summary.findings]
    told = [panel for panel in every if any(panel.finding.counts.values())]
    panels = {panel.finding.measure: panel for panel in told if panel.finding.group is None}
    write_page(
        folder / "report.html",
        "dictionary.html",
        title=results.summary.name,
        drawer=counts.drawer,
        summary=results.summary,
        counts=counts,
        panels=panels,
        kinds_of_pair=[panel for panel in told if panel.finding.group],
        flags=dict(_flags_by_rule(results.flags)),
        lone_words=counts.kinds.filter(marker="woman")
        .join(results.variants.filter(pl.col("man").is_null()), on="stem", how="semi")
        .sort("sentiment", "headword", nulls_last=True)
        .head(MOST_ROWS)
        .rows(named=True),
        pairs=results.pairs.head(MOST_ROWS).rows(named=True),
        most_rows=MOST_ROWS,
    )
    write_workbook(folder / "findings.xlsx", _sheets(results))
    write_charts(folder, {name: panel.chart for name, panel in panels.items() if not panel.finding.means})


def _flags_by_rule(flags: pl.DataFrame) -> Iterator[tuple[str, list[dict[str, object]]]]:
    """The rules with the fewest judgement calls come first."""
    for rule in sorted(set(flags["rule"]), key=lambda rule: (not rule.startswith("generic"), rule)):
        yield rule, flags.filter(rule=rule).head(MOST_ROWS).rows(named=True)


def _sheets(results: DictionaryResults) -> dict[str, pl.DataFrame]:
    skipped = [(item.source, item.reason) for item in results.summary.skipped]
    return {
        "To rewrite": results.flags.select(
            "headword", "definition", "rule", "message", "rewrite", entry="document"
        ),
        "Findings": findings_sheet(results.summary.findings),
        "People": results.entries.filter("is_person").select(
            "headword", "definition", "is_name", "gender", "evidence", "chain", "entry"
        ),
        "Variants": results.variants,
        "Pairs": results.pairs.drop("male_entry", "female_entry"),
        "Skipped": pl.DataFrame(skipped, schema=["source", "reason"], orient="row"),
    }
