"""Excel workbooks."""

import io
import re
import warnings
from datetime import datetime, time
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from evenhand.reading.package import Package, resolve
from evenhand.reading.source import Source, Unreadable
from evenhand.reading.tables.table import IsExpected, NumberedCells, Table, from_grid

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell [^<>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
_LAST_ROW = 1_048_576


def read(source: Source, is_expected: IsExpected) -> list[Table]:
    package = Package(source, "an Excel workbook")
    package.check_markup_size()
    sheets = _sheet_files(package)
    grids: dict[str, list[NumberedCells]] = {}
    hidden = set()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and validation rules, which hold no text.
        workbook = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            if grid := _grid(sheet):
                _fill_merged_cells(grid, package.read(sheets[sheet.title]))
                grids[sheet.title] = grid
                if sheet.sheet_state != "visible":
                    hidden.add(sheet.title)
    tables = [from_grid(grid, is_expected, name if len(grids) > 1 else None) for name, grid in grids.items()]
    for name, table in zip(grids, tables, strict=True):
        table.is_hidden = name in hidden
    return tables


def _sheet_files(package: Package) -> dict[str, str]:
    book = next((name for name in package.members if name.endswith("workbook.xml")), "xl/workbook.xml")
    links = package.xml(resolve(book, "_rels/workbook.xml.rels"))
    targets = {link.get("Id"): resolve(book, link.get("Target", "")) for link in links}
    return {
        sheet.get("name", ""): targets[str(value)]
        for sheet in package.xml(book).iter("{*}sheet")
        for key, value in sheet.items()
        if str(key).endswith("}id")
    }


def _grid(sheet: Any) -> list[NumberedCells]:
    sheet.reset_dimensions()  # Many programs state a wrong size, which would cut rows off.
    grid = []
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > _LAST_ROW:
            raise Unreadable(f"has more than {_LAST_ROW:,} rows in a sheet; split it into smaller files")
        texts = [_as_text(cell) for cell in cells]
        if any(texts):
            grid.append((number, texts))
    return grid


def _as_text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return unescape(str(value)).replace("\r\n", "\n").replace("\r", "\n")


def _fill_merged_cells(grid: list[NumberedCells], sheet_xml: bytes) -> None:
    """A grade or a passage merged down several rows belongs to each of them."""
    rows = dict(grid)
    for reference in _MERGED.findall(sheet_xml):
        column, top, _, bottom = (bound or 1 for bound in range_boundaries(reference.decode()))
        for number in range(top + 1, min(bottom, grid[-1][0]) + 1):
            if number in rows and len(rows.get(top, ())) >= column:
                rows[number] += [""] * (column - len(rows[number]))
                rows[number][column - 1] = rows[top][column - 1]
