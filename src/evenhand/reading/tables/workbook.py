"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from evenhand.reading.package import Package, resolve
from evenhand.reading.source import Source, Unreadable
from evenhand.reading.tables.grid import NumberedCells, from_grid
from evenhand.reading.tables.table import IsExpected, Table

_MERGED = re.compile(rb'mergeCell [^<>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
_LAST_ROW = 1_048_576


def read(source: Source, is_expected: IsExpected) -> list[Table]:
    package = Package(source, "an Excel workbook")
    package.check_markup_size()
    sheets = _sheet_files(package)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and validation rules, which hold no text.
        workbook = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        filled = [sheet for sheet in workbook.worksheets if any(_grid(sheet))]
        tables = []
        for sheet in filled:
            grid = _with_merged_cells(_grid(sheet), _merges(package.read(sheets[sheet.title])))
            tables.append(from_grid(grid, is_expected, sheet.title if len(filled) > 1 else None))
            tables[-1].is_hidden = sheet.sheet_state != "visible"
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


def _grid(sheet: Any) -> Iterator[NumberedCells]:
    sheet.reset_dimensions()  # Many programs state a wrong size, which would cut rows off.
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > _LAST_ROW:
            raise Unreadable(f"has more than {_LAST_ROW:,} rows in a sheet; split it into smaller files")
        texts = [_as_text(cell) for cell in cells]
        if any(texts):
            yield number, texts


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


def _merges(sheet_xml: bytes) -> dict[int, dict[int, int]]:
    """The last row of each merged cell, by its first row and then its column's index."""
    merges: dict[int, dict[int, int]] = {}
    for reference in _MERGED.findall(sheet_xml):
        column, top, _, bottom = (bound or 1 for bound in range_boundaries(reference.decode()))
        merges.setdefault(top, {})[column - 1] = bottom
    return merges


def _with_merged_cells(
    grid: Iterable[NumberedCells], merges: dict[int, dict[int, int]]
) -> Iterator[NumberedCells]:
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
