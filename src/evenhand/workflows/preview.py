"""A look at a file before it is audited."""

from itertools import islice
from typing import Any

from evenhand import reading
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_path
from evenhand.workflows.dictionary.vocabulary import listed


def size_limit(name: str) -> int:
    """The most bytes that a file of this name may have. Raises if its format cannot be read."""
    try:
        return reading.size_limit(name)
    except reading.Unreadable as error:
        raise EvenhandError(f"{name} {error}.") from error


def preview(file: PathLike, *, rows: int = 5, encoding: str | None = None) -> list[dict[str, Any]]:
    """A mapping for each sheet of a spreadsheet or JSON file, and none for a file of another kind.

    It holds the `sheet`'s name, its `columns`, its `length` and its first `rows`, with the columns that
    would be taken by default: `text` and `id` by `audit`, `headword` and `definition` by `audit_dictionary`.
    """
    path = as_path(file)
    headers = {field: listed(field, "columns.tsv") for field in ("headword", "definition")}
    try:
        sheets = reading.sheets_of(path, lambda name: any(name in it for it in headers.values()), encoding)
    except reading.Unreadable as error:
        raise EvenhandError(f"{path.name} {error}.") from error
    return [
        {
            "sheet": table.name,
            "columns": list(table.columns),
            "length": len(table.rows),
            "rows": [row.cells for row in islice(table.rows, rows)],
            "text": list(text),
            "id": identifier,
            **{field: table.find(*names) for field, names in headers.items()},
        }
        for table, text, identifier in sheets
    ]
