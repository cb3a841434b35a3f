"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from evenhand.reading.blocks import lines_of
from evenhand.reading.source import MAX_TABLE_BYTES, Source, Unreadable
from evenhand.reading.tables.grid import (
    HEADER_SEARCH_ROWS,
    NumberedCells,
    count_expected,
    find_header,
    from_grid,
)
from evenhand.reading.tables.table import IsExpected, Table

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


class _StrayQuote(Unreadable):
    def __init__(self, row: int) -> None:
        super().__init__(
            f'has a stray or unclosed quotation mark in row {row}; close it, or write "" for a mark inside '
            "a quoted cell"
        )


def read(source: Source, is_expected: IsExpected) -> list[Table]:
    text = source.text()
    csv.field_size_limit(MAX_TABLE_BYTES)
    if stated := _SEPARATOR_LINE.match(text):
        text, separator = text[stated.end() :], stated[1]
    else:
        candidates = "\t,;|" if source.suffix in (".tsv", ".tab") else ",;\t|"
        separator = max(candidates, key=lambda candidate: _fitness(text[:200_000], candidate, is_expected))
    try:
        return _tables(_grid(text, separator), separator, is_expected)
    except _StrayQuote:
        if separator != "\t":
            raise
    # Many programs write tab-separated text with no quoting at all.
    unquoted = (line.removesuffix("\n").split("\t") for line in lines_of(text))
    return _tables(enumerate(unquoted, 1), separator, is_expected)


def _tables(grid: Iterable[NumberedCells], separator: str, is_expected: IsExpected) -> list[Table]:
    rows = ((number, cells) for number, cells in grid if any(map(str.strip, cells)))
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not top:
        return []
    index = find_header([cells for _, cells in top], is_expected)
    if index is None:
        return [from_grid(chain(top, rows), is_expected)]
    width, body = len(top[index][1]), chain(top[index:], rows)
    if width == 1:  # With one column, nobody quotes a sentence for the sake of its commas.
        whole = ((number, [_rejoin(cells, separator)]) for number, cells in chain(top[:index], body))
        return [from_grid(whole, is_expected)]
    problems: list[str] = []
    table = from_grid(chain(top[:index], _unshifted(body, width, separator, problems)), is_expected)
    table.problems = problems
    return [table]


def _unshifted(
    rows: Iterable[NumberedCells], width: int, separator: str, problems: list[str]
) -> Iterator[NumberedCells]:
    """A cell beyond the header means that a sentence was split at a comma, and the row has shifted."""
    for number, cells in rows:
        if len(cells) > width and any(map(str.strip, cells[width:])):
            problems.append(
                f"row {number} has more cells than the header; "
                f"put quotes around text that holds {separator!r}"
            )
        else:
            yield number, cells


def _rejoin(cells: list[str], separator: str) -> str:
    return f"{separator} ".join(cell for cell in cells if cell.strip())


def _rows(lines: Iterable[str], separator: str, is_strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=is_strict)


def _grid(text: str, separator: str) -> Iterator[NumberedCells]:
    # Spaces after a closing quote are harmless, but the strict parser refuses them.
    padded = re.compile(rf'"(?<!"") +(?=$|{re.escape(separator)})')
    lines = (padded.sub('"', line) for line in lines_of(text))
    number = 0
    try:
        for number, cells in enumerate(_rows(lines, separator, is_strict=True), 1):
            yield number, cells
    except csv.Error:
        raise _StrayQuote(number + 1) from None


def _fitness(sample: str, separator: str, is_expected: IsExpected) -> tuple[int, float]:
    """The right separator reveals the expected header, and gives every row the same few cells."""
    rows = list(islice(filter(any, _rows(lines_of(sample), separator)), HEADER_SEARCH_ROWS))
    unsplit = re.compile(r"[,;\t|]")
    known = (
        count_expected([cell for cell in cells if not unsplit.search(cell)], is_expected) for cells in rows
    )
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(known, default=0), max(widths.values(), default=0)
