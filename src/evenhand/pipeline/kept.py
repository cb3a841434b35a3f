"""The labels of finished parts, kept so that the next run does only what is new or was cut short."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

_FILE = "labels.sqlite"


class KeptLabels:
    """Each result is committed by itself, so a kill loses only those still being worked on."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        # After a power cut the file may then be damaged, which costs time and nothing else.
        database.execute("PRAGMA synchronous = OFF")
        database.execute("PRAGMA auto_vacuum = FULL")
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA temp_store = MEMORY")
        database.execute("CREATE TABLE IF NOT EXISTS labels (key BLOB PRIMARY KEY, packed BLOB, run INTEGER)")
        (self._run,) = database.execute("SELECT coalesce(max(run), 0) + 1 FROM labels").fetchone()

    def get(self, key: bytes) -> bytes | None:
        row = self._database.execute("SELECT packed FROM labels WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def claim(self, key: bytes) -> bool:
        """Whether the labels are there and sound. If so, they outlast `drop_unclaimed`."""
        try:
            zlib.decompress(self.get(key) or b"")
        except zlib.error:
            return False
        self._database.execute("UPDATE labels SET run = ? WHERE key = ?", (self._run, key))
        return True

    def put(self, key: bytes, packed: bytes) -> None:
        self._database.execute("INSERT OR REPLACE INTO labels VALUES (?, ?, ?)", (key, packed, self._run))
        self._database.commit()

    def drop_unclaimed(self) -> None:
        """Names and phrases from a text that has left the corpus must not linger in its folder."""
        self._database.execute("DELETE FROM labels WHERE run < ?", (self._run,))
        self._database.commit()


@contextmanager
def kept_labels(folder: Path) -> Iterator[KeptLabels]:
    """The database's errors come out as OSError, like those of any other file."""
    path = folder / _FILE
    try:
        if path.exists() and not _is_sound(path):
            path.unlink()
        is_new = not path.exists()
        with closing(sqlite3.connect(path)) as database:
            try:
                yield KeptLabels(database)
            finally:
                is_unused = is_new and not database.total_changes
                if is_unused:
                    database.close()
                    path.unlink()
    except sqlite3.Error as error:
        raise OSError(str(error)) from error


def _is_sound(path: Path) -> bool:
    with closing(sqlite3.connect(path)) as database:
        try:
            return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
        except sqlite3.OperationalError:  # a full disk, say, which is no reason to lose the file
            raise
        except sqlite3.DatabaseError:
            return False
