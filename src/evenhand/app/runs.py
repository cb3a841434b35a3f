"""An audit's run, in a process of its own so that it can be stopped at once and the pages stay quick."""

import os
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from evenhand import EvenhandError

Record = TypeVar("Record")


@dataclass
class Upload:
    path: str
    """Below the folder of sources."""
    size: int


@dataclass
class Order:
    """What the reviewer gave and chose."""

    files: list[Upload]
    refused: list[str] = field(default_factory=list)
    """Why each of the other files was not taken."""
    is_glossary: bool = False
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass
class Progress:
    step: str = "Starting"
    done: int = 0
    total: int | None = None
    seconds_left: float | None = None
    error: str | None = None


class Run:
    def __init__(self, audit: Path, own: Path) -> None:
        """`own` is the app's folder inside the audit's."""
        self.audit, self.own, self.sources = audit, own, own / "sources"
        self._process: subprocess.Popen[bytes] | None = None
        self._mutex = threading.Lock()

    @property
    def order(self) -> Order | None:
        """None for an audit that a command made."""
        return _read(self.own / "order.json", Order)

    @property
    def progress(self) -> Progress | None:
        """None before the run, and once it has succeeded."""
        return _read(self.own / "progress.json", Progress)

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def place(self, order: Order) -> None:
        _write(self.own / "order.json", order)

    def note(self, progress: Progress | None) -> None:
        if progress:
            _write(self.own / "progress.json", progress)
        else:
            (self.own / "progress.json").unlink(missing_ok=True)

    def start(self) -> None:
        with self._mutex:
            if self.is_running:
                return
            self._reap()
            self.note(Progress())
            # It works among the user's files, and none of those may be imported as a module.
            found = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path if entry)
            self._process = subprocess.Popen(
                [sys.executable, "-m", f"{__package__}.worker", str(self.audit), str(self.own)],
                env=os.environ | {"PYTHONSAFEPATH": "1", "PYTHONPATH": found},
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )

    def cancel(self) -> None:
        """What is finished is kept in the folder, however a run ends."""
        with self._mutex:
            self._reap()

    def _reap(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.communicate()
            self._process = None


def _read(path: Path, shape: type[Record]) -> Record | None:
    try:
        return TypeAdapter(shape).validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise EvenhandError(
            f"{path} is damaged. Delete it, or start a new audit of the same files."
        ) from None


def _write(path: Path, record: object) -> None:
    path.with_suffix(".new").write_bytes(TypeAdapter(type(record)).dump_json(record))
    path.with_suffix(".new").replace(path)
