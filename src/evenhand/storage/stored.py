"""The two kinds of file that a result is stored as: audit.json and tables. Damage is found and named here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import polars as pl
from pydantic import TypeAdapter, ValidationError

from evenhand.schema.chunks import streamed
from evenhand.schema.errors import EvenhandError
from evenhand.storage import folders
from evenhand.storage.scratch import scan, sink

Summary = TypeVar("Summary")


@dataclass(frozen=True)
class Layout:
    """The columns that a stored table must have, and what an older folder may lack."""

    schema: Mapping[str, Any]
    added_after: str | None = None
    """The table's last column when it was first released. Those after it are filled in where missing."""
    defaults: Mapping[str, pl.Expr] = field(default_factory=dict)
    """For a later column, wherever it stands, what it is filled with if not null."""
    is_optional: bool = False
    """A folder saved without the table gives an empty one."""

    def completed(self, table: pl.LazyFrame) -> pl.LazyFrame:
        found, names = table.collect_schema(), list(self.schema)
        added = names[names.index(self.added_after) + 1 :] if self.added_after else []
        missing = [name for name in (*added, *self.defaults) if name not in found]
        if wrong := [name for name in names if name not in missing and found.get(name) != self.schema[name]]:
            raise pl.exceptions.SchemaError(wrong[0])
        filled = {name: self.defaults.get(name, pl.lit(None)).cast(self.schema[name]) for name in missing}
        return table.with_columns(**filled).select(*names, pl.exclude(names)) if filled else table


def dump_summary(summary: object) -> dict[str, Any]:
    """A dataclass as audit.json holds it."""
    return dict(TypeAdapter(type(summary)).dump_python(summary, mode="json"))


def read_summary(folder: Path, kind: str, shape: type[Summary]) -> Summary:
    """audit.json as a dataclass. Keys that it lacks are passed over, so a format may gain some."""
    try:
        return TypeAdapter(shape).validate_python(folders.read_summary(folder, kind))
    except ValidationError as error:
        raise damaged_summary(folder, ".".join(map(str, error.errors()[0]["loc"]))) from error


def damaged_summary(folder: Path, key: str) -> EvenhandError:
    return EvenhandError(
        f"{folder / folders.SUMMARY} is damaged at {key}. Restore it, or run the audit again."
    )


def write_table(folder: Path, name: str, table: pl.DataFrame | pl.LazyFrame) -> None:
    sink(table.lazy(), folder / f"{name}.parquet")


def read_table(folder: Path, name: str, layout: Layout) -> pl.DataFrame:
    return open_table(folder, name, layout).collect()


def open_table(
    folder: Path, name: str, layout: Layout, copy: Callable[[Path], Path] | None = None
) -> pl.LazyFrame:
    """Read into memory or, with `copy`, left on disk in the copy that it makes."""
    path = folder / f"{name}.parquet"
    if layout.is_optional and path.name not in folders.read_summary(folder)["files"]:
        return pl.LazyFrame(schema=layout.schema)
    with _damage_explained(path):
        if copy is None:
            return layout.completed(pl.read_parquet(path.read_bytes()).lazy())
        path.stat()
        table = scan(copy(path))
        # Reads every page, so that damage shows here and not in the middle of a report.
        streamed(table.select(pl.all().null_count()))
        return layout.completed(table)


def damaged_table(path: Path) -> EvenhandError:
    return EvenhandError(
        f"{path} is missing or damaged, or is another table. Restore it, or run the audit again."
    )


@contextmanager
def _damage_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise damaged_table(path) from error
