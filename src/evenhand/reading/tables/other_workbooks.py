"""XLS and ODS workbooks, through calamine."""

import io
from collections.abc import Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from evenhand.reading.blocks import OVER_CELLS, count_words
from evenhand.reading.markup import Element, name_of, text_of
from evenhand.reading.package import Package
from evenhand.reading.source import MAX_CELLS, ZIP, Source, Unreadable
from evenhand.reading.tables import old_drawings
from evenhand.reading.tables.grid import NumberedCells, from_grid
from evenhand.reading.tables.sheets import Merges, as_text, with_merged_cells, without_cells
from evenhand.reading.tables.table import IsExpected, Table

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_LOCKED = "is locked with a password; save a copy without one"


def read(source: Source, is_expected: IsExpected) -> list[Table]:
    is_open_document = source.data.startswith(ZIP)
    merges, over_cells = _open_document(source) if is_open_document else ({}, {})
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    except PasswordError:
        raise Unreadable(_LOCKED) from None
    if not is_open_document:
        words = old_drawings.words_by_sheet(source.data)
        over_cells = {name: words[place] for place, name in enumerate(workbook.sheet_names)}
    sheets = (
        (about, workbook.get_sheet_by_name(about.name, load_merged_cells=not is_open_document))
        for about in workbook.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet
    )
    filled = [(about, sheet) for about, sheet in sheets if sheet.height]
    tables = []
    for about, sheet in filled:
        merged = merges.get(about.name, {}) if is_open_document else _merged_ranges(sheet)
        table = from_grid(
            with_merged_cells(_grid(sheet), merged), is_expected, about.name if len(filled) > 1 else None
        )
        table.is_hidden = about.visible != SheetVisibleEnum.Visible
        table.unread[OVER_CELLS] = over_cells.pop(about.name, 0)
        tables.append(table)
    return tables + without_cells(over_cells)


def _grid(sheet: CalamineSheet) -> Iterator[NumberedCells]:
    for number, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        yield number, list(map(as_text, values))


def _merged_ranges(sheet: CalamineSheet) -> Merges:
    merges: Merges = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merges.setdefault(top + 1, {})[column] = bottom + 1
    return merges


def _open_document(source: Source) -> tuple[dict[str, Merges], dict[str, int]]:
    """Each sheet's merged cells, and the words over its cells, neither of which calamine reads from ODS."""
    package = Package(source, "an OpenDocument spreadsheet")
    package.check_markup_size()
    if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise Unreadable(_LOCKED)
    sheets = {
        sheet.get(f"{_TABLE}name", ""): sheet for sheet in package.xml("content.xml").iter(f"{_TABLE}table")
    }
    over_cells = {name: sum(map(count_words, _over_cells(sheet))) for name, sheet in sheets.items()}
    return {name: _merges(sheet) for name, sheet in sheets.items()}, over_cells


def _over_cells(sheet: Element) -> Iterator[str]:
    for paragraph in sheet.iter("{*}p"):
        if not name_of(next(paragraph.iterancestors())).endswith("tablecell"):
            yield text_of(paragraph)


def _merges(sheet: Element) -> Merges:
    """Also refuses a far-flung sheet, since calamine would hold every empty cell within its bounds."""
    merges: Merges = {}
    number = 1
    height = width = 0
    for row in sheet.iter(f"{_TABLE}table-row"):
        column, repeats = 0, int(row.get(f"{_TABLE}number-rows-repeated", 1))
        for cell in filter(name_of, row):
            if (span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                merges.setdefault(number, {})[column] = number + span - 1
            column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if len(cell) or any(str(name).endswith("value-type") for name in cell.attrib):
                height, width = number + repeats, max(width, column)
        number += repeats
    if height * width > MAX_CELLS:
        raise Unreadable(
            f"spreads its values over more than the limit of {MAX_CELLS:,} cells; save it as .xlsx"
        )
    return merges
