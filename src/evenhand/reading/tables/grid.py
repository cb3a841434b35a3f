"""Finding a table, and its header, in the rows that a spreadsheet holds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, count, islice, pairwise, zip_longest

from evenhand.reading.blocks import SENTENCE_END, clean, count_words
from evenhand.reading.tables.packed import Packed
from evenhand.reading.tables.table import IsExpected, Rows, Table
from evenhand.schema.documents import field_name

NumberedCells = tuple[int, list[str]]

HEADER_SEARCH_ROWS = 30


def from_grid(grid: Iterable[NumberedCells], is_expected: IsExpected, name: str | None = None) -> Table:
    rows = ((number, cells) for number, cells in grid if any(map(_is_filled, cells)))
    top = list(islice(rows, HEADER_SEARCH_ROWS + 1))
    top_cells = [cells for _, cells in top]
    index = find_header(top_cells[:HEADER_SEARCH_ROWS], is_expected) if top else None
    header, start = ([], 0) if index is None else _whole_header(top_cells, index)
    repeated_header = None if index is None else top_cells[index]
    used = {position for position, cell in enumerate(header) if cell.strip()}

    def body() -> Iterator[NumberedCells]:
        for number, cells in chain(top[start:], rows):
            if cells != repeated_header:
                stripped = list(map(str.strip, cells))
                used.update(compress(count(), stripped))
                yield number, stripped

    records = Packed(body())
    columns = _name_columns(header, sorted(used))

    def cells_of(cells: list[str]) -> dict[str, str]:
        return {column: cells[at] if at < len(cells) else "" for at, column in columns.items()}

    table = Table(name, tuple(columns.values()), Rows(records, f"{name}, row" if name else "row", cells_of))
    above = top_cells[: index - _groups_columns(top_cells[index - 1], top_cells[index])] if index else []
    table.unread["rows above the header"] = sum(count_words(cell) for cells in above for cell in cells)
    return table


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
    labelled = (
        i for i in range(first, -1, -1) if widths[i] > usual / 2 and not _is_data(*[*rows, []][i : i + 2])
    )
    return next(labelled, None)


def _is_data(cells: Sequence[str], below: Sequence[str]) -> bool:
    """An item need not end in a full stop, so a row is also known by its likeness to the next."""
    ids = [re.sub(r"\d+", "0", row[0].strip()) for row in (cells, below) if row]
    is_numbered = len(ids) == 2 and ids[0] == ids[1] and "0" in ids[0]
    is_wordy = any(
        count_words(cell) > 4 and _is_prose(under) for cell, under in zip(cells, below, strict=False)
    )
    return is_numbered or is_wordy or any(map(_is_prose, cells))


def count_expected(cells: Sequence[str], is_expected: IsExpected) -> int:
    if any(map(_is_prose, cells)) and sum(map(_is_filled, cells)) < 4:
        return 0
    names = {field_name(cell) for cell in cells if 0 < len(cell) < 60 and not SENTENCE_END.search(cell[-1])}
    return sum(map(is_expected, names))


def _whole_header(rows: Sequence[list[str]], index: int) -> tuple[list[str], int]:
    """The header with what the rows above and below add to it, and the index of the first row of data."""
    header = rows[index]
    if index and _groups_columns(rows[index - 1], header):
        header = [below.strip() or above for below, above in zip(header, rows[index - 1], strict=True)]
    if index + 1 < len(rows) and _completes(header, rows[index + 1]):
        return _join_header_rows(header, rows[index + 1]), index + 2
    return header, index + 1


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
        written = header[position] if position < len(header) else ""
        name = field_name(clean(written)) or f"column_{position + 1}"
        seen[name] += 1
        names[position] = name if seen[name] == 1 else f"{name}_{seen[name]}"
    return names


def _is_filled(cell: str) -> bool:
    """A row of dashes is a ruled line."""
    text = cell.strip()
    return bool(text.strip("-=_")) or 0 < len(text) < 3


def _is_prose(cell: str) -> bool:
    words = count_words(cell)
    return words > 7 or (words > 2 and bool(SENTENCE_END.search(cell.strip())))
