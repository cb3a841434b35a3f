"""Spreadsheets and JSON, in which a row is a document and its other columns are metadata."""

from collections.abc import Iterator, Sequence

from evenhand.reading import columns
from evenhand.reading.blocks import Block
from evenhand.reading.cells import as_label, read_cell
from evenhand.reading.compose import Result, listed
from evenhand.reading.records import Cell, Passages, record
from evenhand.reading.source import Source, Unreadable
from evenhand.reading.tables import tables_of
from evenhand.reading.tables.table import Row, Table
from evenhand.schema.documents import LeftOut, Skipped, Slot, field_name
from evenhand.schema.settings import Settings

_MOST_PROBLEMS_LISTED = 5
_MOST_GROUPS = 20_000
"""A column with more values than this does not group items, and remembering them all would fill memory."""


def read(source: Source, settings: Settings) -> Iterator[Result]:
    chosen = {field_name(name) for name in settings.text_columns}
    tables = tables_of(source, lambda name: name in chosen or columns.is_item_column(name))
    filled = [table for table in tables if table.rows]
    try:
        text_columns = text_columns_of(filled, settings.text_columns, source.is_alone)
    except Unreadable as error:
        raise Unreadable(
            next((table.problems[0] for table in tables if table.problems), str(error))
        ) from None
    wanted = settings.id_column
    if wanted and source.is_alone and filled and not any(table.find(wanted) for table in filled):
        raise Unreadable(
            f"has no column {wanted!r}; give --id-column one of {columns.list_columns(filled[0])}"
        )
    for table in tables:
        yield from (Skipped(source.path, problem) for problem in table.problems[:_MOST_PROBLEMS_LISTED])
        if (more := len(table.problems) - _MOST_PROBLEMS_LISTED) > 0:
            yield Skipped(source.path, f"{more:,} more rows cannot be read; correct them in the same way")
    passages = Passages()
    for table, text in zip(filled, text_columns, strict=True):
        if text and not table.is_hidden:
            yield from _items(source, table, columns.layout_of(table, text, settings.id_column), passages)
        else:
            words = sum(column.total for column in table.words.values())
            yield LeftOut(source.path, "hidden sheet" if table.is_hidden else "sheet", table.name, words)
    for table in tables:
        yield from (
            LeftOut(source.path, kind, table.name, words) for kind, words in table.unread.items() if words
        )


def text_columns_of(tables: Sequence[Table], chosen: Sequence[str], is_alone: bool) -> list[list[str]]:
    """Each table's text columns. A sheet of notes or codes has none."""
    missing = [name for name in chosen if not any(table.find(name) for table in tables)]
    # Among several files, a missing name may be meant for another.
    if tables and missing and (is_alone or len(missing) == len(chosen)):
        listed = columns.list_columns(max(tables, key=lambda table: len(table.columns)))
        raise Unreadable(f"has no column {missing[0]!r}; give --text-column one of {listed}")
    named = [columns.named_text_columns(table, chosen) for table in tables]
    if chosen or not tables:
        return named
    if any(named):
        return [
            text or columns.columns_of_another_sheet(table) for table, text in zip(tables, named, strict=True)
        ]
    main = max(tables, key=lambda table: len(table.rows) * len(columns.prose_columns(table)))
    sole = columns.sole_prose_column(main)
    shared = ([name for name in sole if name in table.columns] for table in tables)
    return [
        text or columns.columns_of_another_sheet(table) for table, text in zip(tables, shared, strict=True)
    ]


def _items(source: Source, table: Table, layout: columns.Layout, passages: Passages) -> Iterator[Result]:
    others = [name for name in table.columns if name not in layout.text]
    sheet = {"sheet": table.name} if table.name else {}
    spellings: dict[str, dict[str, str]] = {name: {} for name in others}
    prefix = f"{source.id}:{table.name}" if table.name else source.id
    unread: list[Block] = []
    for rows in _rows_by_item(table, layout):
        first = rows[0]
        try:
            cells = [
                cell for row in rows for cell in _cells(row, layout, table.is_verbatim, row is first, unread)
            ]
        except Unreadable as error:
            yield Skipped(source.path, f"{first.place} {error}")
            continue
        cells.sort(key=lambda cell: cell.kind == "feedback")
        shared = [cell.text for cell in cells if layout.roles.get(cell.column) == "passage"]
        own = [cell for cell in cells if cell.text not in shared or not passages.earlier(cell.text)]
        if not own:
            continue
        metadata = dict(sheet)
        for name in others:
            if value := "; ".join(dict.fromkeys(filter(None, (as_label(row.cells[name]) for row in rows)))):
                # "Maths" and "maths" are one subject, but "q1" and "Q1" may be two items.
                metadata[name] = value if name == layout.id else _first_spelling(value, spellings[name])
        identifier = (layout.id and metadata.get(layout.id)) or f"{prefix}:{first.number}"
        yield passages.link(record(identifier, source.path, own, table.name or source.id, metadata), shared)
    yield from listed(source.path, unread)
    for name in others:
        if table.words[name].most > 2:  # The shorter ones are labels, which the items keep as metadata.
            yield LeftOut(source.path, "column", name, table.words[name].total)


def _first_spelling(value: str, seen: dict[str, str]) -> str:
    remember = seen.setdefault if len(seen) < _MOST_GROUPS else seen.get
    return remember(value.lower(), value)


def _rows_by_item(table: Table, layout: columns.Layout) -> Iterator[list[Row]]:
    """A bank with one column of options may give each option a row, and repeat the stem or leave it blank."""
    is_long = sum(role == "option" for role in layout.roles.values()) == 1 and not layout.option_lists
    repeated = [name for name in table.columns if name == layout.id or layout.is_asked(name)]
    rows: list[Row] = []
    for row in table.rows:
        if rows and not (is_long and all(row.cells[name] in ("", rows[0].cells[name]) for name in repeated)):
            yield rows
            rows = []
        rows.append(row)
    yield rows


def _cells(
    row: Row, layout: columns.Layout, is_verbatim: bool, is_first: bool, unread: list[Block]
) -> Iterator[Cell]:
    for name in layout.text:
        if not row.cells[name].strip() or (not is_first and layout.is_asked(name)):
            continue
        role = layout.roles.get(name)
        if is_verbatim and name == "text":
            text, slots = row.cells[name], [Slot(0, len(row.cells[name]), role)] if role else []
        else:
            text, slots = read_cell(row.cells[name], role, is_verbatim, name in layout.option_lists, unread)
        if text.strip():
            yield Cell(text, slots, name, row.place, "feedback" if role == "feedback" else "body")
