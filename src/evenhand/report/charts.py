"""The three kinds of chart. Templates draw each as a table in a page, and as an SVG file."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from evenhand.report.drawer import Count
from evenhand.report.frame import write_template


@dataclass(frozen=True)
class Bar:
    """Counts by gender. The bar sets female against male; other counts stand beside it."""

    label: str
    counts: Mapping[str, Count | int]
    verdict: str | None = None
    note: str = ""
    balance: str | None = None

    @property
    def female_share(self) -> float | None:
        female, male = (int(self.counts.get(gender, 0)) for gender in ("female", "male"))
        return female / (female + male) if female + male else None


@dataclass(frozen=True)
class Bars:
    """Balance between women and men, a row a chapter, grade or word."""

    kind: ClassVar[str] = "bars"
    title: str
    rows: list[Bar]
    heading: str = ""
    """What the rows are: "Chapter"."""

    @cached_property
    def others(self) -> list[str]:
        """The keys counted besides female and male."""
        keys = dict.fromkeys(key for row in self.rows for key in row.counts)
        return [key for key in keys if key not in ("female", "male")]


@dataclass(frozen=True)
class Share:
    """Of one gender's counted things, those with a feature and the rest."""

    gender: str
    having: Count | int
    rest: Count | int

    @property
    def value(self) -> float | None:
        total = int(self.having) + int(self.rest)
        return int(self.having) / total if total else None


@dataclass(frozen=True)
class Shares:
    """How common a feature is for each gender."""

    kind: ClassVar[str] = "shares"
    title: str
    rows: list[Share]
    having: str
    rest: str

    @property
    def feature(self) -> str:
        """A short label needs its opposite to make sense alone: "nouns, not names"."""
        return self.having if len(self.having.split()) > 2 else f"{self.having}, not {self.rest}"


@dataclass(frozen=True)
class Estimate:
    """An odds ratio or a difference, with its interval."""

    label: str
    value: float | None
    interval: tuple[float, float] | None
    verdict: str
    note: str = ""
    link: str = ""
    """The id of the part of the page that explains this row."""
    counts: Mapping[str, tuple[Count | int, Count | int]] = field(default_factory=dict)
    """By gender, the things with the feature and the rest."""
    balance: str | None = None

    @property
    def shown(self) -> float | None:
        """A value from so few that it has no interval would look more certain than any other."""
        return self.value if self.interval or self.verdict != "too few to tell" else None


@dataclass(frozen=True)
class Forest:
    """Estimates about a line of no difference: 1 on a log scale, else 0."""

    kind: ClassVar[str] = "forest"
    title: str
    rows: list[Estimate]
    log: bool = True
    low: str = "Leans female"
    high: str = "Leans male"
    heading: str = "Measure"
    quantity: str = ""
    """What the values are, where not odds ratios or plain differences."""

    @property
    def value_name(self) -> str:
        return self.quantity or ("Odds ratio" if self.log else "Difference")

    @cached_property
    def _reach(self) -> float:
        """How far the axis runs from its middle. An interval may run off it, and then ends in an arrow."""
        told = [row for row in self.rows if row.verdict != "too few to tell"] or self.rows
        values = [value for row in told for value in (row.value, *(row.interval or ())) if value]
        widest = max((abs(self._scaled(value)) for value in values), default=0)
        if self.log:
            return next((math.log(end) for end in (4, 9, 25) if math.log(end) >= widest), math.log(100))
        decade = 10.0 ** math.floor(math.log10(widest or 1))
        return next(step * decade for step in (1, 2, 4, 6, 10, 20) if step * decade >= widest)

    def _scaled(self, value: float) -> float:
        return math.log(max(value, 1e-9)) if self.log else value

    def position(self, value: float) -> float:
        """In percent of the axis, 0 or 100 for a value beyond it."""
        return round(min(max(50 + 50 * self._scaled(value) / self._reach, 0), 100), 2)

    @property
    def ticks(self) -> list[tuple[int, str]]:
        steps = {25 * (step + 2): step * self._reach / 2 for step in range(-2, 3)}
        return [(at, f"{round(math.exp(x), 2) if self.log else x:g}") for at, x in steps.items()]


Chart = Bars | Shares | Forest


def write_charts(folder: Path, charts: Mapping[str, Chart]) -> list[Path]:
    """Save each chart that has rows as `charts/NAME.svg` in `folder`."""
    paths = {folder / "charts" / f"{name}.svg": chart for name, chart in charts.items() if chart.rows}
    for path, chart in paths.items():
        write_template(path, "chart.svg", chart=chart)
    return list(paths)
