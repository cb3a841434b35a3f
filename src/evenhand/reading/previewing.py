"""What can be told of a file before it is read: how large it may be, and which columns a table has."""

from pathlib import Path
from typing import NamedTuple

from evenhand.reading import columns
from evenhand.reading.files import on_disk
from evenhand.reading.formats import blaming, format_named, format_of
from evenhand.reading.source import Unreadable, suffix_of, within_memory
from evenhand.reading.tables import tables_of
from evenhand.reading.tables.table import IsExpected, Table


class Sheet(NamedTuple):
    table: Table
    text: tuple[str, ...]
    """The columns that an audit would read. None of them, where it would ask."""
    id: str | None


def size_limit(name: str) -> int:
    return format_named(suffix_of(name)).max_bytes


def sheets_of(path: Path, is_expected: IsExpected, encoding: str | None) -> list[Sheet]:
    """None for a file that is not a table. `is_expected` knows headers besides an item bank's."""
    from evenhand.reading.formats.item_bank import text_columns_of

    if format_named(suffix_of(path.name)).module != "item_bank":
        return []
    source = on_disk(path, path.name).open(encoding=encoding)
    with within_memory(path.name), blaming(format_of(source)):
        tables = tables_of(source, lambda name: columns.is_item_column(name) or is_expected(name))
    tables = [table for table in tables if table.rows]
    try:
        texts = text_columns_of(tables, (), True)
    except Unreadable:
        texts = [[] for _ in tables]
    return [
        Sheet(table, tuple(text), columns.layout_of(table, text).id)
        for table, text in zip(tables, texts, strict=True)
        if not table.is_hidden
    ]
