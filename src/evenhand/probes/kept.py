"""Results kept by what they were computed from, so that a stopped or changed run repeats no work."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from evenhand.model.errors import EvenhandError


class Kept:
    """Holds hashes and numbers, and none of the user's text."""

    def __init__(self, database: sqlite3.Connection):
        self._database = database

    def get(self, scope: str, key: bytes) -> bytes | None:
        query = "SELECT value FROM kept WHERE scope = ? AND key = ?"
        row = self._database.execute(query, (scope, key)).fetchone()
        return row[0] if row else None

    def put(self, scope: str, items: Iterable[tuple[bytes, bytes]]) -> None:
        """All or none."""
        with self._database:
            self._database.executemany(
                "REPLACE INTO kept VALUES (?, ?, ?)", [(scope, *item) for item in items]
            )


@contextmanager
def open_kept(work: Path) -> Iterator[Kept]:
    path = work / "kept.sqlite"
    is_empty = False
    try:
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS kept (scope, key, value, PRIMARY KEY (scope, key))")
            try:
                yield Kept(database)
            finally:
                is_empty = not database.execute("SELECT 1 FROM kept LIMIT 1").fetchone()
    except sqlite3.DatabaseError as error:
        raise EvenhandError(
            f"cannot keep work in {path}: {error}. Check the free space, or delete that file to start afresh."
        ) from error
    finally:
        if is_empty:  # a run that was refused leaves no folder behind
            path.unlink()
