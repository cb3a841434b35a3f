"""`Comparison`, the result of `compare` as Python users see it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import polars as pl

from evenhand.schema.comparison import COMPARED_FLAGS, NOTABLE_POINTS, Compared, Difference, flag_statuses
from evenhand.stats.phrasing import change_in_words
from evenhand.storage import folders
from evenhand.storage.stored import Layout
from evenhand.workflows.saved import SavedResult

_MOST_LINES = 12
_DIFFERENCES = pl.Schema(
    dict.fromkeys(("audit", "measure", "by", "group", "term", "verdict", "scale"), pl.String)
    | dict.fromkeys(("before", "after", "difference"), pl.Float64)
    | {"interval": pl.List(pl.Float64)}
    | dict.fromkeys(("confidence", "p_value", "adjusted_p_value"), pl.Float64)
    | dict.fromkeys(("balance_before", "balance_after"), pl.String)
)


@dataclass(frozen=True)
class _Summary:
    audits: list[dict[str, Any]]
    warnings: list[str]
    flags: dict[str, dict[str, int]]
    differences: list[dict[str, Any]]


@dataclass
class _Results:
    summary: _Summary
    differences: pl.DataFrame
    flags: pl.DataFrame
    report: Compared | dict[str, bytes] | None = None
    """What the report is drawn from. A folder lacks the audits for that, so there it is the files."""


class Comparison(SavedResult):
    """The result of `compare`. docs/measures.md describes each table."""

    _KIND, _SUMMARY, _RESULTS = "comparison", _Summary, _Results
    _TABLES: ClassVar = {
        "differences": Layout(_DIFFERENCES, added_after="adjusted_p_value"),
        "flags": Layout(COMPARED_FLAGS, added_after="suggestion"),
    }
    _results: _Results

    def __repr__(self) -> str:
        return f"Comparison({', '.join(repr(audit['name']) for audit in self._results.summary.audits)})"

    @property
    def differences(self) -> pl.DataFrame:
        """One row for each finding that a later audit shares with the first."""
        return self._results.differences

    @property
    def flags(self) -> pl.DataFrame:
        """Each flag, with the status "fixed", "new", "remaining" or "dismissed"."""
        return self._results.flags

    @property
    def warnings(self) -> list[str]:
        """Whatever besides the text could cause a difference, such as unlike settings."""
        return list(self._results.summary.warnings)

    def describe(self) -> str:
        return "\n".join(_lines(self._results.summary))

    def _write_report(self, folder: Path) -> None:
        from evenhand.report.comparison_page import write_comparison

        if isinstance(report := self._results.report, Compared):
            write_comparison(report, self.differences, folder)
            return
        for name, content in (report or {}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

    @classmethod
    def _load(cls, folder: Path) -> Self:
        loaded = super()._load(folder)
        with folders.explained(folder):
            names = [name for name in folders.our_files(folder) if not name.endswith(".parquet")]
            loaded._results.report = {name: (folder / name).read_bytes() for name in names}
        return loaded


def comparison_of(compared: Compared) -> Comparison:
    differences = pl.DataFrame([_row(item) for item in compared.differences], schema=_DIFFERENCES)
    return Comparison(_Results(_Summary(**_summary(compared)), differences, compared.flags, compared))


def _lines(summary: _Summary) -> Iterator[str]:
    for name, flags in summary.flags.items():
        yield f"{name} against {summary.audits[0]['name']}"
        its = [row for row in summary.differences if row["audit"] == name]
        told = [row for row in its if row.get("in_words") or row["verdict"].startswith("toward")]
        told.sort(key=lambda row: (bool(row["by"]), row["measure"] != "distribution", -row.get("shift", 0)))
        for row in told[:_MOST_LINES]:
            yield f"  {row.get('in_words') or '{measure}: {verdict}'.format_map(row)}"
        if len(told) > _MOST_LINES:
            yield f"  ...and {len(told) - _MOST_LINES:,} more."
        if not told:
            yield f"  No count of 10 or more changed its balance, or moved by {NOTABLE_POINTS} points."
        yield f"  Flags: {', '.join(f'{count:,} {status}' for status, count in flags.items())}."


def _row(item: Difference) -> dict[str, Any]:
    row = {column: getattr(item, column, None) for column in _DIFFERENCES}
    before, after = item.values
    located = dict(zip(("measure", "by", "group", "term"), item.before.identity, strict=True))
    balances = {"balance_before": item.before.balance, "balance_after": item.after.balance}
    return row | located | balances | {"before": before, "after": after}


def _summary(compared: Compared) -> dict[str, Any]:
    return {
        "audits": [
            {"name": item.name, "settings": item.settings, "versions": item.versions}
            for item in compared.editions
        ],
        "warnings": compared.warnings,
        "flags": {
            edition.name: {
                status: compared.flags.filter(audit=edition.name, status=status).height
                for status in flag_statuses(compared.flags)
            }
            for edition in compared.editions[1:]
        },
        "differences": [
            _row(item)
            | {"counts_before": item.before.counts, "counts_after": item.after.counts}
            | {
                "in_words": f"{item.title}: {change_in_words(item)}" if item.is_notable else None,
                "shift": item.shift,
            }
            for item in compared.differences
        ],
    }
