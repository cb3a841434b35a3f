"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from evenhand.reading.source import MAX_TABLE_BYTES, Source, Unreadable
from evenhand.reading.tables.table import (
    HEADER_SEARCH_ROWS,
    IsExpected,
    NumberedCells,
    Table,
    count_expected,
    find_header,
    from_grid,
)

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


def read(source: Source, is_expected: IsExpected) -> list[Table]:
    text = source.text()
    csv.field_size_limit(MAX_TABLE_BYTES)
    if stated := _SEPARATOR_LINE.match(text):
        text, separator = text[stated.end() :], stated[1]
    else:
        candidates = "\t,;|" if source.suffix in (".tsv", ".tab") else ",;\t|"
        separator = max(candidates, key=lambda candidate: _fitness(text[:200_000], candidate, is_expected))
    grid = [(number, cells) for number, cells in _grid(text, separator) if any(map(str.strip, cells))]
    if not grid:
        return []
    index = find_header([cells for _, cells in grid[:HEADER_SEARCH_ROWS]], is_expected)
    if index is None:
        return [from_grid(grid, is_expected)]
    header_number, header = grid[index]
    if len(header) == 1:  # With one column, nobody quotes a sentence for the sake of its commas.
        return [from_grid([(n, [_rejoin(cells, separator)]) for n, cells in grid[index:]], is_expected)]
    # A cell beyond the header means that a sentence was split at a comma, and the row has shifted.
    overlong = {n for n, cells in grid if n > header_number and any(map(str.strip, cells[len(header) :]))}
    table = from_grid([row for row in grid if row[0] not in overlong], is_expected)
    table.problems = [
        f"row {number} has more cells than the header; put quotes around text that holds {separator!r}"
        for number in sorted(overlong)
    ]
    return [table]


def _rejoin(cells: list[str], separator: str) -> str:
    return f"{separator} ".join(cell for cell in cells if cell.strip())


def _rows(text: str, separator: str, is_strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=is_strict)


def _grid(text: str, separator: str) -> list[NumberedCells]:
    grid: list[NumberedCells] = []
    # Spaces after a closing quote are harmless, but the strict parser refuses them.
    padded = re.compile(rf'(?<=[^"]") +(?=$|{re.escape(separator)})', re.MULTILINE)
    try:
        for cells in _rows(padded.sub("", text), separator, is_strict=True):
            grid.append((len(grid) + 1, cells))
    except csv.Error:
        if separator == "\t":  # Many programs write tab-separated text with no quoting at all.
            return [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1)]
        raise Unreadable(
            f'has a stray or unclosed quotation mark in row {len(grid) + 1}; close it, or write "" for a '
            "mark inside a quoted cell"
        ) from None
    return grid


def _fitness(sample: str, separator: str, is_expected: IsExpected) -> tuple[int, float]:
    """The right separator reveals the expected header, and gives every row the same few cells."""
    rows = list(islice((cells for cells in _rows(sample, separator) if any(cells)), HEADER_SEARCH_ROWS))
    unsplit = re.compile(r"[,;\t|]")
    known = (
        count_expected([cell for cell in cells if not unsplit.search(cell)], is_expected) for cells in rows
    )
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(known, default=0), max(widths.values(), default=0)
