"""What the sheets of every kind of workbook have in common."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, time

from evenhand.reading.blocks import OVER_CELLS
from evenhand.reading.tables.grid import NumberedCells, from_grid
from evenhand.reading.tables.table import Table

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


def without_cells(over_cells: Mapping[str, int]) -> list[Table]:
    """A sheet may hold nothing but a passage in a text box. Its empty table has that listed."""
    tables = []
    for name, words in over_cells.items():
        if words:
            tables.append(from_grid((), lambda _: False, name))
            tables[-1].unread[OVER_CELLS] = words
    return tables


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
