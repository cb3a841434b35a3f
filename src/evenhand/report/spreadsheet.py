"""Tables as an Excel workbook in which text is never read as a formula, a number or a link."""

from collections.abc import Mapping
from datetime import datetime
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from evenhand.report.filters import label, writable

MAX_ROWS = 100_000


class Beginning(NamedTuple):
    """The first rows of a table, the number of all, and the file that holds those."""

    table: pl.DataFrame
    total: int
    file: str


def write_workbook(path: Path, sheets: Mapping[str, pl.DataFrame | Beginning]) -> None:
    """Write a sheet for each table. One with over MAX_ROWS rows is cut there, and says so."""
    # Rows wait beside the workbook and not in the system's temporary folder, since they may be secret.
    with TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as rows:
        packed = BytesIO()
        workbook = Workbook(packed, {"constant_memory": True, "tmpdir": rows})
        # A fixed date, so that the same results give the same bytes.
        workbook.set_properties({"author": "Evenhand", "created": datetime(2000, 1, 1)})
        heading = workbook.add_format({"bold": True, "bg_color": "#efece4", "bottom": 1})
        for name, sheet in sheets.items():
            if isinstance(sheet, pl.DataFrame):
                sheet = Beginning(sheet, sheet.height, "A Parquet table beside this file")
            _write_sheet(workbook.add_worksheet(name), sheet, heading)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError, which callers explain.
        path.write_bytes(packed.getvalue())


def _write_sheet(sheet: Any, beginning: Beginning, heading: Any) -> None:
    table = beginning.table.head(MAX_ROWS)
    writers, columns = [], []
    for x, column in enumerate(table):
        values = column.to_list()
        if column.dtype == pl.Boolean:
            writers.append(sheet.write_boolean)
        elif column.dtype.is_numeric():
            writers.append(sheet.write_number)
        else:
            # `write` would take "=1+1" and "{=1+1}" for formulas.
            writers.append(sheet.write_string)
            values = [as_text(value) for value in values]
        columns.append(values)
        sheet.write_string(0, x, label(column.name), heading)
        longest = max((len(value) for value in values[:200] if isinstance(value, str)), default=0)
        sheet.set_column(x, x, min(max(longest + 2, len(column.name) + 4), 70))
    for y, row in enumerate(zip(*columns, strict=True), start=1):
        for x, value in enumerate(row):
            if value is not None:
                writers[x](y, x, value)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, table.height, max(table.width - 1, 0))
    if beginning.total > table.height:
        note = f"The first {table.height:,} of {beginning.total:,} rows. {beginning.file} holds all."
        sheet.write_string(table.height + 2, 0, note)


def as_text(value: object) -> str | None:
    if value is None or value == "":
        return None
    text = writable(", ".join(map(str, value)) if isinstance(value, list) else str(value))
    # XlsxWriter takes a string of this shape for its own rich text, and writes it unescaped.
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
