"""Any spreadsheet or JSON file as tables of strings, however it was saved."""

from evenhand.reading.source import OLD_OFFICE, ZIP, Source, Unreadable
from evenhand.reading.tables import delimited, json_records
from evenhand.reading.tables.table import IsExpected, Table

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".tab", ".txt", "")


def tables_of(source: Source, is_expected: IsExpected) -> list[Table]:
    if source.suffix not in (*_WORKBOOKS, *_JSON, *_DELIMITED):
        raise Unreadable("is not a table; save it as CSV, TSV, XLSX, JSON or JSONL")
    is_open_document = source.data.startswith(ZIP) and (
        source.suffix == ".ods" or b"opendoc" in source.data[:99]
    )
    if source.data.startswith(OLD_OFFICE) or is_open_document:
        from evenhand.reading.tables import other_workbooks

        return other_workbooks.read(source, is_expected)
    if source.suffix == ".xls" and source.data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<"):
        raise Unreadable("is a web page or XML under Excel's name; open it in Excel and save it as .xlsx")
    # Many systems export tab-separated text as an .xls.
    if source.data.startswith(ZIP) or source.suffix in (".xlsx", ".xlsm", ".ods"):
        from evenhand.reading.tables import workbook  # Slow to import.

        return workbook.read(source, is_expected)
    read = json_records.read if source.suffix in _JSON else delimited.read
    return read(source, is_expected)
