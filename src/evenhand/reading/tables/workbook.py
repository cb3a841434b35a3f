"""Excel workbooks. Calamine is faster than openpyxl, but cannot tell that the id 7 is shown as 007."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.escape import unescape

from evenhand.reading.blocks import OVER_CELLS, count_words
from evenhand.reading.office import OfficeFile
from evenhand.reading.source import Source, Unreadable
from evenhand.reading.tables.grid import NumberedCells, from_grid
from evenhand.reading.tables.sheets import Merges, as_text, with_merged_cells, without_cells
from evenhand.reading.tables.table import IsExpected, Table

_MERGED = re.compile(rb'mergeCell [^<>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
_CELL = rb"<(?:\w+:)?c(?=[ >])(?:[^<>]*? r=.([A-Z]{1,3})(\d+))?"
_FILLED = re.compile(_CELL + rb"[^<>]*+(?<!/)>(?!</)")
_UNCALCULATED = re.compile(
    rb'r="([A-Z]+)(\d+)"(?![^<>]*t="str")[^<>]*+><(?:\w+:)?f\b[^<>]*+>'
    rb"(?:[^<]*+</[\w:]+>)??(?:<v ?/>|<v></v>)?</(?:\w+:)?c>"
)
_LAST_ROW = 1_048_576
_WIDEST_PADDED = 256


def read(source: Source, is_expected: IsExpected) -> list[Table]:
    file = OfficeFile(source, "an Excel workbook")
    parts = _sheet_parts(file)
    tables = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and validation rules, which hold no text.
        workbook = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        extents = {sheet.title: _extent(file.read(parts[sheet.title])) for sheet in workbook.worksheets}
        filled = [sheet for sheet in workbook.worksheets if extents[sheet.title] != (0, 0)]
        over_cells = {
            name: sum(count_words(block.text) for block in file.unread_beside(part))
            for name, part in parts.items()
        }
        for sheet in filled:
            markup = file.read(parts[sheet.title])
            grid = with_merged_cells(_grid(sheet, *extents[sheet.title]), _merges(markup))
            table = from_grid(grid, is_expected, sheet.title if len(filled) > 1 else None)
            table.is_hidden = sheet.sheet_state != "visible"
            table.problems = [
                f"{table.rows.label} {int(row)} has a formula with no saved value in "
                f"column {column.decode()}; open the file in a spreadsheet and save it again"
                for column, row in _UNCALCULATED.findall(markup)
            ]
            table.unread[OVER_CELLS] = over_cells.pop(sheet.title)
            tables.append(table)
    return tables + without_cells(over_cells)


def _sheet_parts(file: OfficeFile) -> dict[str, str]:
    links = file.links(file.main)
    return {
        sheet.get("name", ""): links[str(value)].part
        for sheet in file.xml(file.main).iter("{*}sheet")
        for key, value in sheet.items()
        if str(key).endswith("}id") and value in links
    }


def _extent(markup: bytes) -> tuple[int | None, int | None]:
    """The last row and column with a value, if cells say where they are. Styles may reach further."""
    last_row, columns = b"0", set()
    for cell in _FILLED.finditer(markup):
        if not cell[1]:
            return None, None
        columns.add(cell[1])
        last_row = cell[2]
    return int(last_row), max((column_index_from_string(column.decode()) for column in columns), default=0)


def _grid(sheet: Any, height: int | None, width: int | None) -> Iterator[NumberedCells]:
    sheet.reset_dimensions()  # Many programs state a wrong size, which would cut rows off.
    if height and height > _LAST_ROW:
        raise Unreadable(f"has more than {_LAST_ROW:,} rows in a sheet; split it into smaller files")
    # Given a width, openpyxl pads every row to it; given none, each row to its own last cell.
    rows = sheet.iter_rows(max_row=height, max_col=width if width and width <= _WIDEST_PADDED else None)
    for number, cells in enumerate(rows, 1):
        texts = [_as_text(cell) for cell in cells]
        if any(texts):
            yield number, texts


def _as_text(cell: Any) -> str:
    if cell.value is None or cell.data_type == "e":
        return ""
    if type(cell.value) is int and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return as_text(unescape(cell.value) if isinstance(cell.value, str) else cell.value)


def _merges(markup: bytes) -> Merges:
    merges: Merges = {}
    for reference in _MERGED.findall(markup):
        column, top, _, bottom = (bound or 1 for bound in range_boundaries(reference.decode()))
        merges.setdefault(top, {})[column - 1] = bottom
    return merges
