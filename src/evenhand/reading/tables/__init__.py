"""Any spreadsheet or JSON file as tables of strings, however it was saved."""

from evenhand.reading.source import Source, Unreadable
from evenhand.reading.tables import delimited, json_records
from evenhand.reading.tables.table import IsExpected, Table


def tables_of(source: Source, is_expected: IsExpected) -> list[Table]:
    if source.data.startswith(b"PK\x03\x04") or source.suffix in (".xlsx", ".xlsm"):
        from evenhand.reading.tables import workbook  # Slow to import.

        return workbook.read(source, is_expected)
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return json_records.read(source, is_expected)
    if source.suffix in (".csv", ".tsv", ".tab", ".txt", ""):
        return delimited.read(source, is_expected)
    raise Unreadable("is not a table; save it as CSV, TSV, XLSX, JSON or JSONL")
