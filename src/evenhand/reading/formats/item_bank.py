"""Spreadsheets and JSON, in which a row is a document and its other columns are metadata."""

import re
from collections.abc import Iterator, Sequence
from html import unescape

from evenhand.reading import columns
from evenhand.reading.blocks import clean
from evenhand.reading.compose import Result
from evenhand.reading.markup import Walker, parse_html
from evenhand.reading.records import Passages, record
from evenhand.reading.rejoining import paragraphs
from evenhand.reading.source import Source, Unreadable
from evenhand.reading.tables import tables_of
from evenhand.reading.tables.table import Table
from evenhand.schema.documents import LeftOut, Skipped, field_name
from evenhand.schema.settings import Settings

_HTML = re.compile(
    r"</(p|div|span|b|i|u|em|strong|li|td|su[bp]|a|font|h\d)>|<(br|p) ?/?>|<img ", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w+;")
_NO_VALUE = re.compile(r"#?N/A|n/a|NULL|NaN|nan|#(DIV/0|REF|VALUE|NUM|NULL)!|#NAME\?")
_MOST_PROBLEMS_LISTED = 5
_MOST_GROUPS = 20_000
"""A column with more values than this does not group items, and remembering them all would fill memory."""


def read(source: Source, settings: Settings) -> Iterator[Result]:
    chosen = {field_name(name) for name in settings.text_columns}
    tables = tables_of(source, lambda name: name in chosen or columns.is_item_column(name))
    filled = [table for table in tables if table.rows]
    text_columns = _text_columns(filled, settings.text_columns, source.is_alone)
    for table in tables:
        yield from (Skipped(source.path, problem) for problem in table.problems[:_MOST_PROBLEMS_LISTED])
        if (more := len(table.problems) - _MOST_PROBLEMS_LISTED) > 0:
            yield Skipped(source.path, f"{more:,} more rows cannot be read; correct them in the same way")
    passages = Passages()
    for table, text in zip(filled, text_columns, strict=True):
        if text and not table.is_hidden:
            yield from _items(source, table, columns.layout_of(table, text), passages)
        else:
            words = sum(column.total for column in table.words.values())
            yield LeftOut(source.path, "hidden sheet" if table.is_hidden else "sheet", table.name, words)


def _text_columns(tables: Sequence[Table], chosen: Sequence[str], is_alone: bool) -> list[list[str]]:
    """Each table's text columns. Beside a sheet of items, a sheet of notes or codes has none."""
    missing = [name for name in chosen if not any(table.find(name) for table in tables)]
    # Among several files, a missing name may be meant for another.
    if tables and missing and (is_alone or len(missing) == len(chosen)):
        listed = columns.list_columns(max(tables, key=lambda table: len(table.columns)))
        raise Unreadable(f"has no column {missing[0]!r}; give --text-column one of {listed}")
    named = [columns.named_text_columns(table, chosen) for table in tables]
    if any(named) or not tables:
        return named
    main = max(tables, key=lambda table: len(table.rows) * len(columns.prose_columns(table)))
    sole = columns.sole_prose_column(main)
    return [[name for name in sole if name in table.columns] for table in tables]


def _items(source: Source, table: Table, layout: columns.Layout, passages: Passages) -> Iterator[Result]:
    others = [name for name in table.columns if name not in layout.text]
    sheet = {"sheet": table.name} if table.name else {}
    spellings: dict[str, dict[str, str]] = {name: {} for name in others}
    may_share = layout.passages if len(layout.text) > 1 else frozenset()
    prefix = f"{source.id}:{table.name}" if table.name else source.id
    for row in table.rows:
        try:
            cells = {name: _text(row.cells[name], name, table.is_verbatim) for name in layout.text}
        except Unreadable as error:
            yield Skipped(source.path, f"{row.place} {error}")
            continue
        parts = [
            cell
            for name, cell in cells.items()
            if cell.strip() and (name not in may_share or passages.is_new(cell))
        ]
        if not parts:
            continue
        metadata = dict(sheet)
        for name in others:
            if value := _value(row.cells[name]):
                # "Maths" and "maths" are one subject, but "q1" and "Q1" may be two items.
                metadata[name] = value if name == layout.id else _first_spelling(value, spellings[name])
        identifier = (layout.id and metadata.get(layout.id)) or f"{prefix}:{row.number}"
        yield record(
            identifier, source.path, "\n\n".join(parts), row.place, table.name or source.id, metadata
        )
    for name in columns.prose_columns(table):
        if name in others:
            yield LeftOut(source.path, "column", name, table.words[name].total)


def _first_spelling(value: str, seen: dict[str, str]) -> str:
    remember = seen.setdefault if len(seen) < _MOST_GROUPS else seen.get
    return remember(value.lower(), value)


def _text(cell: str, column: str, is_verbatim: bool) -> str:
    """JSON's text stays as it is, so that offsets hold. But a learning platform's items come as HTML."""
    if is_verbatim and (column == "text" or not _HTML.search(cell)):
        return cell
    if _NO_VALUE.fullmatch(cell):
        return ""
    if _HTML.search(cell):
        blocks = Walker().walk(parse_html(cell))
    else:
        cell = _ENTITY.sub(lambda entity: unescape(entity[0]), cell)
        if "\n" not in cell:
            return clean(cell)
        blocks = list(paragraphs(cell))
    return "".join((" " if block.is_continuation else "\n\n") + clean(block.text) for block in blocks).strip()


def _value(cell: str) -> str:
    """Grade 3 is one group, whether a program wrote it as 3 or as 3.0."""
    value = "" if _NO_VALUE.fullmatch(cell) else clean(cell.replace("\n\n", "; "))
    return value[:-2] if value.endswith(".0") and value[:-2].isdecimal() else value
