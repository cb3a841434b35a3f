"""The folder that audits are kept in, and the audits in it."""

import json
import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from evenhand import EvenhandError
from evenhand.app.desk import APP_FOLDER, Desk
from evenhand.app.uploads import safe_name


@dataclass(frozen=True)
class Listed:
    name: str
    kind: str | None
    """None until its first run has finished."""
    changed: datetime
    words: int | None = None


def holds_audit(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in ("audit.json", APP_FOLDER))  # noqa: PTH110


class Shelf:
    def __init__(self, folder: Path, opened: str | None) -> None:
        """`opened` names the audit to show first."""
        self.folder, self.opened = folder, opened
        self._desks: dict[str, Desk] = {}
        self._mutex = threading.Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise EvenhandError(f"cannot keep audits in {folder}: {cause}. Give another folder.") from error

    def recent(self) -> list[Listed]:
        found = []
        for folder in filter(holds_audit, self.folder.iterdir()):
            with suppress(OSError, ValueError, LookupError, TypeError):  # another program's audit.json
                found.append(_listed(folder))
        return sorted(found, key=lambda audit: audit.changed, reverse=True)

    def desk(self, name: str) -> Desk | None:
        """The name is looked up among the folder's own, and is never taken for a path."""
        if name not in os.listdir(self.folder) or not holds_audit(self.folder / name):  # noqa: PTH208
            return None
        with self._mutex:
            return self._desks.setdefault(name, Desk(self.folder / name))

    def new(self, title: str) -> Desk:
        stem = safe_name(title)[:60].strip(". ") or "Audit"
        for number in count(1):
            folder = self.folder / (stem if number == 1 else f"{stem} {number}")
            with suppress(FileExistsError):
                folder.mkdir(mode=0o700)
                break
        (folder / APP_FOLDER).mkdir()
        with self._mutex:
            self._desks[folder.name] = Desk(folder)
            return self._desks[folder.name]

    def close(self) -> None:
        for desk in list(self._desks.values()):
            desk.close()


def _listed(folder: Path) -> Listed:
    changed = datetime.fromtimestamp(folder.stat().st_mtime)
    if not (folder / "audit.json").exists():
        return Listed(folder.name, None, changed)
    summary = json.loads((folder / "audit.json").read_bytes())
    words = summary["corpus"][0]["words"] if summary["kind"] == "audit" else None
    return Listed(folder.name, summary["kind"], changed, words)
