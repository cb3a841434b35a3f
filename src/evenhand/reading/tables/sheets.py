"""What the sheets of every kind of workbook have in common."""

from collections.abc import Iterable, Iterator
from datetime import datetime, time

from evenhand.reading.tables.grid import NumberedCells

Merges = dict[int, dict[int, int]]
"""The last row of each merged cell, by its first row and then its column's index."""


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value).replace("\r\n", "\n").replace("\r", "\n")


def with_merged_cells(grid: Iterable[NumberedCells], merges: Merges) -> Iterator[NumberedCells]:
    """A grade or a passage merged down several rows belongs to each of them."""
    carried: dict[int, tuple[int, str]] = {}
    for number, cells in grid:
        for column, (bottom, text) in carried.items():
            if number <= bottom:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        for column, bottom in merges.get(number, {}).items():
            if column < len(cells):
                carried[column] = bottom, cells[column]
        yield number, cells
