"""Parquet files that are written and read as streams, and a place for the tables between two steps."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Literal

import polars as pl

from evenhand.schema.chunks import streamed
from evenhand.storage import folders

_GROUP_ROWS = 50_000
_GROUP_IMAGES = 200
_GROUP_WORDS = 2_000_000


def scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)


def sink(table: pl.LazyFrame, path: Path, compression: Literal["zstd", "lz4"] = "zstd") -> None:
    """A full disk is an OSError."""
    try:
        table.sink_parquet(
            path.absolute(), compression=compression, statistics=False, row_group_size=_group_rows(table)
        )
    except (pl.exceptions.ComputeError, OSError) as error:
        if not (code := re.search(r"\(os error (\d+)\)", str(error))):
            raise
        raise OSError(int(code[1]), os.strerror(int(code[1]))) from error


class Scratch:
    """Keeps tables in memory for a small audit, and else in files under `folder`.

    The caller clears `folder`. Without one, the files are temporary and last as long as this object.
    """

    def __init__(self, folder: Path | None = None, in_memory: bool = False) -> None:
        self._parent, self._in_memory = folder, in_memory
        self._numbers = count()

    def keep(self, table: pl.LazyFrame | pl.DataFrame) -> pl.LazyFrame:
        """The same rows, worked out once and quick to slice."""
        if self._in_memory:
            return table.lazy() if isinstance(table, pl.DataFrame) else table.collect().lazy()
        with folders.explained(self._parent or Path(tempfile.gettempdir())):
            path = self.new_path()
            sink(table.lazy(), path, "lz4")
        return scan(path)

    def joined(self, pieces: Iterable[pl.DataFrame]) -> pl.LazyFrame:
        """One table of all the pieces, of which only one is in memory at a time."""
        return self.keep(pl.concat([self.keep(piece) for piece in pieces]))

    def copy(self, file: Path) -> Path:
        """Inside an output folder a link will do, since our files are replaced and never written over."""
        with folders.explained(self._parent or Path(tempfile.gettempdir())):
            path = self.new_path()
            if self._parent:
                with suppress(OSError):
                    path.hardlink_to(file)
            return path if path.exists() else shutil.copyfile(file, path)

    def new_path(self) -> Path:
        return self._folder / f"{next(self._numbers)}.parquet"

    @cached_property
    def _folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="evenhand-", dir=self._parent)).absolute()
        if not self._parent:
            weakref.finalize(self, _remove, folder, os.getpid())
        return folder


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        shutil.rmtree(folder, ignore_errors=True)


def _group_rows(table: pl.LazyFrame) -> int:
    """A row group is read whole, so it takes many exam items but few books."""
    if pl.Binary in table.collect_schema().dtypes():
        return _GROUP_IMAGES
    if not {"is_record", "text", "words"} <= set(table.collect_schema()):
        return _GROUP_ROWS
    words = streamed(table.select(pl.col("words").cum_sum()))["words"]
    rows = _GROUP_ROWS
    while rows > 1 and ((words - words.shift(rows, fill_value=0)) > _GROUP_WORDS).any():
        rows //= 2
    return rows
