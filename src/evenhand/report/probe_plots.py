"""The figures of a probe, laid out in pixels for probe/plot.svg to draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from evenhand.report.drawer import Count
from evenhand.report.frame import COLOURS
from evenhand.report.probe_contexts import SIDES, Contexts, Row
from evenhand.schema.mentions import FEMALE_AND_MALE
from evenhand.schema.probe import PERIODS, TOO_FEW, UNDATED

CATEGORY_COLOURS = ("#54408c", "#b4442e", "#1f6aa5", "#4c7a1e", "#8a5a00", "#a23b7a")
_GENDER_COLOURS = {"female": COLOURS["female"], "male": "#b87400"}
_CHARACTER, _LINE = 6.6, 15
_WIDTHS = dict.fromkeys("fijlrt -", 4.0) | dict.fromkeys("mw", 10.0)


class Point(NamedTuple):
    x: float
    y: float
    colour: str
    shape: int
    is_hollow: bool
    description: str
    contexts: Count
    bar: tuple[float, float] | None = None


class Label(NamedTuple):
    x: float
    y: float
    text: str
    width: float
    """It is drawn just this wide, so that no font can make it run into another."""


@dataclass
class Plot:
    width: ClassVar[int] = 500
    left: ClassVar[int] = 58
    right: ClassVar[int] = 486
    top: ClassVar[int] = 56

    title: str
    x_name: str
    y_name: str
    bottom: int
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    legend: list[tuple[str, str, int]]
    """A name, a colour and a shape."""
    has_diagonal: bool = False
    points: list[Point] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    @property
    def height(self) -> int:
        return self.bottom + 52


class Axis:
    """Runs between round numbers that take in all the values."""

    def __init__(self, values: Sequence[float]):
        low, high = min(values), max(values)
        span = max(high - low, abs(high) / 100, 1e-6)
        decade = 10.0 ** math.floor(math.log10(span / 6))
        step = next(size * decade for size in (1, 2, 5, 10) if size * decade >= span / 6)
        first = math.floor(low / step + 1e-9)
        self._ticks = [step * n for n in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]

    def place(self, value: float, start: float, end: float) -> float:
        share = (value - self._ticks[0]) / (self._ticks[-1] - self._ticks[0])
        return round(start + min(max(share, 0), 1) * (end - start), 1)

    def ticks(self, start: float, end: float) -> list[tuple[float, str]]:
        return [(self.place(tick, start, end), f"{round(tick, 9):g}") for tick in self._ticks]


def scatters(panels: dict[str, list[Row]], categories: Sequence[str], contexts: Contexts) -> list[Plot]:
    """Each word's similarity to woman words against that to man words, about the 45° line, on one scale."""
    panels = {title: [row for row in rows if row["difference"] is not None] for title, rows in panels.items()}
    means = [row[mean] for rows in panels.values() for row in rows for mean in ("first_mean", "second_mean")]
    return [
        _scatter(title, rows, Axis(means), categories, contexts) for title, rows in panels.items() if rows
    ]


def _scatter(title: str, rows: list[Row], axis: Axis, categories: Sequence[str], contexts: Contexts) -> Plot:
    bottom = Plot.top + Plot.right - Plot.left
    styles = {
        name: (CATEGORY_COLOURS[at % len(CATEGORY_COLOURS)], at % 4) for at, name in enumerate(categories)
    }
    plot = Plot(
        title,
        "Similarity to man words",
        "Similarity to woman words",
        bottom,
        axis.ticks(Plot.left, Plot.right),
        axis.ticks(bottom, Plot.top),
        [(name, *style) for name, style in styles.items()][:4],
        has_diagonal=True,
    )
    for row in rows:
        x, y = (
            axis.place(row["second_mean"], Plot.left, Plot.right),
            axis.place(row["first_mean"], bottom, Plot.top),
        )
        text = "{word} ({category}): woman {first_mean:.3f}, man {second_mean:.3f}, {verdict}".format_map(row)
        plot.points.append(
            Point(x, y, *styles[row["category"]], row["verdict"] == TOO_FEW, text, contexts.of_finding(row))
        )
    plot.labels = _labels(plot, [row["word"] for row in rows])
    return plot


def by_group(
    panels: dict[str, Sequence[Row]],
    column: str,
    y_name: str,
    contexts: Contexts,
    limits: tuple[float, float],
) -> list[Plot]:
    """Woman and man means with bars of one standard deviation: a plot for each panel, on one scale."""
    every = [row for rows in panels.values() for row in rows]
    ends = [
        min(max(row[f"{side}_mean"] + sign * (row[f"{side}_sd"] or 0), limits[0]), limits[1])
        for row in every
        for side in ("first", "second")
        for sign in (-1, 1)
        if row[f"{side}_mean"] is not None
    ]
    if not ends:
        return []
    axis, bottom = Axis(ends), 270
    groups = list(dict.fromkeys(row[column] or "all" for row in every))
    if column == "group":  # empty periods keep their room, so that time runs evenly
        dated = sorted(set(groups) - {UNDATED})
        between = [period for period in PERIODS if dated and dated[0] <= period <= dated[-1]]
        groups = between + [UNDATED] * (UNDATED in groups)
    pitch = (Plot.right - Plot.left) / len(groups)
    places = {group: round(Plot.left + pitch * (at + 0.5), 1) for at, group in enumerate(groups)}
    # A period is named by its first year, which is all that there is room for.
    x_ticks = [
        (x, (group[:4] if group[:4].isdigit() else group)[: max(int(pitch / _CHARACTER), 7)])
        for group, x in places.items()
    ]
    legend = [
        (f"{SIDES[gender]} words", _GENDER_COLOURS[gender], at) for at, gender in enumerate(FEMALE_AND_MALE)
    ]
    x_name = "Category" if column == "category" else "Fifty years from"
    plots = []
    for title, rows in panels.items():
        plot = Plot(title, x_name, y_name, bottom, x_ticks, axis.ticks(bottom, Plot.top), legend)
        for row in rows:
            for at, side in enumerate(("first", "second")):
                if (mean := row[f"{side}_mean"]) is None:
                    continue
                group, sd = row[column] or "all", row[f"{side}_sd"] or 0
                low, y, high = (axis.place(value, bottom, Plot.top) for value in (mean - sd, mean, mean + sd))
                text = f"{group}, {legend[at][0]}: {mean:.3f} from {row[f'{side}_count']:,}, {row['verdict']}"
                x = places[group] + (2 * at - 1) * min(9, pitch / 4)
                style = (*legend[at][1:], row["verdict"] == TOO_FEW)
                plot.points.append(
                    Point(round(x, 1), y, *style, text, contexts.of_finding(row, side), (low, high))
                )
        plots.append(plot)
    return plots


def _labels(plot: Plot, words: Sequence[str]) -> list[Label]:
    """Beside, above or below each point, wherever there is room. A point without one keeps its tooltip."""
    taken = [(point.x - 5, point.y - 5, point.x + 5, point.y + 5) for point in plot.points]
    labels = []
    for point, word in zip(plot.points, words, strict=True):
        width = round(sum(_WIDTHS.get(letter, _CHARACTER) for letter in word), 1)
        offsets = (
            (7, 0),
            (-7 - width, 0),
            (-width / 2, -14),
            (-width / 2, 14),
            (5, -13),
            (5, 13),
            (-5 - width, -13),
            (-5 - width, 13),
        )
        for right, down in offsets:
            x, y = point.x + right, point.y + down - _LINE / 2
            is_free = all(
                x + width + 2 <= a or x - 2 >= c or y + _LINE <= b or y >= d for a, b, c, d in taken
            )
            if (
                is_free
                and plot.left < x < plot.width - width
                and plot.top - _LINE / 2 <= y <= plot.bottom - _LINE / 2
            ):
                taken.append((x, y, x + width, y + _LINE))
                labels.append(Label(round(x, 1), round(y + _LINE - 4, 1), word, width))
                break
    return labels
