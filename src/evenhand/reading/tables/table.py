"""A table of strings, and how to find one in the rows that a spreadsheet holds."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from evenhand.model.documents import field_name
from evenhand.reading.blocks import SENTENCE_END, clean, count_words

IsExpected = Callable[[str], bool]
"""Tells whether a column of this name is one that the caller is looking for."""
NumberedCells = tuple[int, list[str]]

HEADER_SEARCH_ROWS = 30


@dataclass(frozen=True)
class Row:
    number: int
    """As the user's spreadsheet or editor shows it."""
    place: str
    cells: dict[str, str]


@dataclass
class Table:
    name: str | None
    """The sheet's name, in a workbook that has several."""
    columns: tuple[str, ...]
    rows: list[Row]
    problems: list[str] = field(default_factory=list)
    """A line for each row that could not be read."""
    is_verbatim: bool = False
    """Cells are a program's strings, in which every character counts, and not a person's typing."""
    is_hidden: bool = False

    def find(self, *names: str) -> str | None:
        """The first of these columns that the table has, however its header is spaced or cased."""
        columns = {column.replace("_", ""): column for column in self.columns}
        wanted = (field_name(name).replace("_", "") for name in names)
        return next((columns[name] for name in wanted if name in columns), None)


def from_grid(grid: Sequence[NumberedCells], is_expected: IsExpected, name: str | None = None) -> Table:
    rows = [(number, cells) for number, cells in grid if any(map(_is_filled, cells))]
    if not rows:
        return Table(name, (), [])
    index = find_header([cells for _, cells in rows[:HEADER_SEARCH_ROWS]], is_expected)
    header = [] if index is None else rows[index][1]
    body = rows if index is None else rows[index + 1 :]
    if index and _groups_columns(rows[index - 1][1], header):
        header = [below.strip() or above for below, above in zip(header, rows[index - 1][1], strict=False)]
    if index is not None and body and _completes(header, body[0][1]):
        header, body = _join_header_rows(header, body[0][1]), body[1:]
    used = {position for _, cells in body for position, cell in enumerate(cells) if cell.strip()}
    used |= {position for position, cell in enumerate(header) if cell.strip()}
    columns = _name_columns(header, sorted(used))
    prefix = f"{name}, " if name else ""
    return Table(
        name,
        tuple(columns.values()),
        [
            Row(number, f"{prefix}row {number}", {column: _at(cells, at) for at, column in columns.items()})
            for number, cells in body
            if index is None or cells != rows[index][1]
        ],
    )


def find_header(rows: Sequence[list[str]], is_expected: IsExpected) -> int | None:
    """The header's index, past any title above it; None if the table starts straight with its data."""
    widths = [sum(map(_is_filled, cells)) for cells in rows]
    usual = max(Counter(widths).items(), key=lambda pair: (pair[1] * pair[0], pair[0]))[0]
    # One cell alone is a title, unless the text starts right below it.
    heads_text = [len(cells) == 1 and _is_prose(" ".join(below)) for cells, below in pairwise([*rows, []])]
    scores = [
        (count_expected(cells, is_expected), min(width, usual)) if width >= min(2, usual) or heads else (0, 0)
        for cells, width, heads in zip(rows, widths, heads_text, strict=True)
    ]
    if max(scores)[0]:
        return scores.index(max(scores))
    first = next(index for index, width in enumerate(widths) if width >= usual)
    labelled = (i for i in range(first, -1, -1) if widths[i] > usual / 2 and not any(map(_is_prose, rows[i])))
    return next(labelled, None)


def count_expected(cells: Sequence[str], is_expected: IsExpected) -> int:
    if any(map(_is_prose, cells)) and sum(map(_is_filled, cells)) < 4:
        return 0
    names = {field_name(cell) for cell in cells if 0 < len(cell) < 60 and not SENTENCE_END.search(cell[-1])}
    return sum(map(is_expected, names))


def _groups_columns(above: list[str], header: list[str]) -> bool:
    """The upper row of a two-row header names the columns that the lower row leaves blank."""
    return len(above) == len(header) and sum(map(_is_filled, above)) > 1 and not any(map(_is_prose, above))


def _completes(header: list[str], below: list[str]) -> bool:
    """Whether the next row holds A, B and C under one wide "Options", and nothing under the other names."""
    pairs = [(bool(a.strip()), bool(b.strip())) for a, b in zip_longest(header, below, fillvalue="")]
    repeats = sum(a == b != "" for a, b in zip(header, below, strict=False))  # Cells merged down both rows.
    is_short = all(len(cell) < 25 and not _is_prose(cell) for cell in below)
    return (
        is_short and (False, True) in pairs and (repeats > 0 or not pairs[pairs.index((False, True)) - 2][1])
    )


def _join_header_rows(upper: list[str], lower: list[str]) -> list[str]:
    names, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above.strip() or group
        names.append(f"{group} {below}" if below.strip() and below != above else above)
    return names


def _name_columns(header: Sequence[str], positions: Sequence[int]) -> dict[int, str]:
    names: dict[int, str] = {}
    seen: Counter[str] = Counter()
    for position in positions:
        name = field_name(clean(_at(header, position))) or f"column_{position + 1}"
        seen[name] += 1
        names[position] = name if seen[name] == 1 else f"{name}_{seen[name]}"
    return names


def _at(cells: Sequence[str], position: int) -> str:
    return cells[position].strip() if position < len(cells) else ""


def _is_filled(cell: str) -> bool:
    """A row of dashes is a ruled line."""
    text = cell.strip()
    return bool(text.strip("-=_")) or 0 < len(text) < 3


def _is_prose(cell: str) -> bool:
    words = count_words(cell)
    return words > 7 or (words > 2 and bool(SENTENCE_END.search(cell.strip())))
