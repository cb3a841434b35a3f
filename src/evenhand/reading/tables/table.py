"""A table of strings, whatever kind of file it came from."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from evenhand.reading.blocks import count_words
from evenhand.reading.tables.packed import Packed
from evenhand.schema.documents import field_name

IsExpected = Callable[[str], bool]
"""Tells whether a column of this name is one that the caller is looking for."""


class Row(NamedTuple):
    number: int
    """As the user's spreadsheet or editor shows it."""
    place: str
    cells: dict[str, str]


@dataclass(frozen=True)
class Rows:
    """Each row is made when it is asked for, since only the end of a file settles its columns."""

    records: Packed[tuple[int, Any]]
    label: str
    """What stands before a row's number in its place: "row", "line", "Maths, row"."""
    cells_of: Callable[[Any], dict[str, str]]

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[Row]:
        return (Row(number, f"{self.label} {number}", self.cells_of(raw)) for number, raw in self.records)


@dataclass(slots=True)
class Wordiness:
    """How many words a column holds."""

    total: int = 0
    most: int = 0
    filled_cells: int = 0

    @property
    def mean(self) -> float:
        return self.total / max(self.filled_cells, 1)


@dataclass
class Table:
    name: str | None
    """The sheet's name, in a workbook that has several."""
    columns: tuple[str, ...]
    rows: Rows
    problems: list[str] = field(default_factory=list)
    """A line for each row that could not be read."""
    is_verbatim: bool = False
    """Cells are a program's strings, in which every character counts, and not a person's typing."""
    is_hidden: bool = False
    unread: Counter[str] = field(default_factory=Counter)
    """How many words the file holds outside the rows, by what they are."""

    def find(self, *names: str) -> str | None:
        """The first of these columns that the table has, however its header is spaced or cased."""
        columns = {column.replace("_", ""): column for column in self.columns}
        wanted = (field_name(name).replace("_", "") for name in names)
        return next((columns[name] for name in wanted if name in columns), None)

    @cached_property
    def words(self) -> dict[str, Wordiness]:
        found = {column: Wordiness() for column in self.columns}
        for row in self.rows:
            for column, cell in row.cells.items():
                if words := count_words(cell):
                    counted = found[column]
                    counted.total += words
                    counted.filled_cells += 1
                    if words > counted.most:
                        counted.most = words
        return found
