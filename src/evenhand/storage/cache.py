"""Results kept by what they were computed from, so that a stopped or changed run repeats no work."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from evenhand.schema.errors import EvenhandError

FILE = "kept.sqlite"
_SECONDS_WORTH_KEEPING = 20


class Kept:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        # A kill still loses nothing. A power cut may damage the file, which costs only time.
        database.execute("PRAGMA synchronous = OFF")
        database.execute("PRAGMA auto_vacuum = FULL")
        database.execute("PRAGMA secure_delete = ON")
        database.execute("CREATE TABLE IF NOT EXISTS kept (scope, key, value, PRIMARY KEY (scope, key))")
        database.execute("CREATE TEMPORARY TABLE wanted (scope, key, PRIMARY KEY (scope, key)) WITHOUT ROWID")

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

    def want(self, scope: str, key: bytes) -> None:
        """Spares a result, present or to come, from `drop_unwanted`."""
        self._database.execute("REPLACE INTO wanted VALUES (?, ?)", (scope, key))

    def drop_unwanted(self) -> None:
        wanted = "SELECT 1 FROM wanted WHERE scope = kept.scope AND key = kept.key"
        with self._database:
            self._database.execute(f"DELETE FROM kept WHERE NOT EXISTS ({wanted})")

    @property
    def is_empty(self) -> bool:
        return not self._database.execute("SELECT 1 FROM kept LIMIT 1").fetchone()

    @contextmanager
    def unless_refused_at_once(self) -> Iterator[None]:
        """A first run that a slip of the keys ends should leave no text behind, nor lose hours of reading."""
        was_empty, started = self.is_empty, time.monotonic()
        try:
            yield
        except EvenhandError:
            if was_empty and time.monotonic() - started < _SECONDS_WORTH_KEEPING:
                with self._database:
                    self._database.execute("DELETE FROM kept")
            raise


@contextmanager
def open_kept(work: Path) -> Iterator[Kept]:
    """A damaged file is started afresh."""
    path = work / FILE
    is_empty = False
    try:
        if path.exists() and not _is_sound(path):
            path.unlink()
        with closing(sqlite3.connect(path)) as database:
            kept = Kept(database)
            try:
                yield kept
            finally:
                is_empty = kept.is_empty
    except sqlite3.DatabaseError as error:
        raise EvenhandError(
            f"cannot keep work in {work}: {error}. Check its permissions and free space."
        ) from error
    finally:
        if is_empty:  # a run that was refused leaves no folder behind
            path.unlink()


def _is_sound(path: Path) -> bool:
    with closing(sqlite3.connect(path)) as database:
        try:
            return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
        except sqlite3.OperationalError:  # a full disk, say, which is no reason to lose the file
            raise
        except sqlite3.DatabaseError:
            return False
