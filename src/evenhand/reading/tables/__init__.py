"""Any spreadsheet or JSON file as tables of strings, however it was saved."""

from evenhand.reading.source import Source, Unreadable
from evenhand.reading.tables import delimited, json_records
from evenhand.reading.tables.table import IsExpected, Table

_WORKBOOKS = (".xlsx", ".xlsm")
_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".tab", ".txt", "")


def tables_of(source: Source, is_expected: IsExpected) -> list[Table]:
    if source.suffix not in (*_WORKBOOKS, *_JSON, *_DELIMITED):
        raise Unreadable("is not a table; save it as CSV, TSV, XLSX, JSON or JSONL")
    if source.data.startswith(b"PK\x03\x04") or source.suffix in _WORKBOOKS:
        from evenhand.reading.tables import workbook  # Slow to import.

        return workbook.read(source, is_expected)
    read = json_records.read if source.suffix in _JSON else delimited.read
    return read(source, is_expected)
