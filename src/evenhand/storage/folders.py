"""Output folders: which may be written to, and how one result replaces another.

A result is written to a hidden folder inside the output folder, and one rename marks it complete.
Only then do its files move into place. If that is cut short, the next read or write finishes it.
`audit.json` lists the files that are ours; any other file is the user's and is never removed.
Another hidden folder holds the lock, and whatever a run keeps so that the next need not do it again.
"""

import errno
import json
import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import storable

FORMAT_VERSION = 1
SUMMARY = "audit.json"
REVIEW = ".evenhand-review"

_OURS = ".evenhand-"
_STAGING = ".evenhand-writing-"
_READY = ".evenhand-ready"
_WORK = ".evenhand-work"
_LOCK = "lock"
_SCRATCH = "scratch"
_LEFT_BY_FILE_MANAGERS = {".DS_Store", "Thumbs.db", "desktop.ini"}
_DESCRIPTIONS = {
    "audit": "an audit",
    "dictionary": "a dictionary audit",
    "comparison": "a comparison",
    "probe": "a probe",
    "revision": "revised files",
    "model": "a fine-tuned model",
}
_ADVICE = {
    errno.ENAMETOOLONG: "Give a shorter name.",
    errno.ELOOP: "Give a folder in place of a link that leads back to itself.",
}
_LONGEST_NAME_BYTES = 255
_LONGEST_WAIT_SECONDS = 120
_held: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())


class InUse(EvenhandError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"another run of Evenhand is using {folder}. Wait for it, or give another folder.")


@contextmanager
def briefly(folder: Path, wait: bool) -> Iterator[None]:
    """`working` for a few seconds, which another run waits out where it would else be refused."""
    if not os.access(folder, os.W_OK):
        yield
        return
    with explained(folder):
        (folder / REVIEW).mkdir(exist_ok=True)
    with _turn(folder, wait), working(folder):
        yield


@contextmanager
def _turn(folder: Path, wait: bool = True) -> Iterator[None]:
    with ExitStack() as stack:
        if (folder / REVIEW).is_dir():
            turn = FileLock(Path(os.path.realpath(folder), REVIEW, "turn.lock"), is_singleton=True)
            with explained(folder):
                try:
                    stack.enter_context(turn.acquire(_LONGEST_WAIT_SECONDS if wait else 0))
                except Timeout:
                    raise InUse(folder) from None
        yield


@contextmanager
def working(folder: Path, kind: str | None = None) -> Iterator[Path]:
    """Takes the output folder for this run alone, and yields a folder in it whose files outlast the run.

    With `kind`, it refuses a folder that holds anything but such a result. A thread may nest these.
    A run that writes nothing leaves nothing, not even the output folder.
    """
    work = usable(folder) / _WORK
    with ExitStack() as stack:
        with explained(folder):
            if work not in _held.get():
                with _turn(folder):
                    stack.enter_context(_lock(folder, work))
            _finish(folder)
            if kind:
                _check_contents(folder, kind)
        yield work


@contextmanager
def _lock(folder: Path, work: Path) -> Iterator[None]:
    missing = list(takewhile(lambda path: not os.path.lexists(path), work.parents))
    if not stat.S_ISDIR((existing := work.parents[len(missing)]).stat().st_mode):
        raise EvenhandError(f"{existing} is a file, not a folder. Give a new or empty folder with -o.")
    with ExitStack() as undo:
        for path in (*reversed(missing), work):
            path.mkdir(exist_ok=True)
            undo.callback(_quietly, path.rmdir)  # one that holds something stays
        try:
            undo.enter_context(FileLock(work / _LOCK).acquire(blocking=False))
        except Timeout:
            raise InUse(folder) from None
        undo.callback(_quietly, (work / _LOCK).unlink)  # Windows removes it on release instead
        shutil.rmtree(work / _SCRATCH, ignore_errors=True)  # what a killed run left
        (work / _SCRATCH).mkdir()
        undo.callback(shutil.rmtree, work / _SCRATCH, ignore_errors=True)
        undo.callback(_held.reset, _held.set(_held.get() | {work}))
        yield


def _quietly(remove: Callable[[], None]) -> None:
    with suppress(OSError):
        remove()


def work_of(folder: Path) -> Path:
    """Where runs in the folder keep their work."""
    return Path(os.path.realpath(folder), _WORK)


def scratch_of(folder: Path) -> Path | None:
    """If this thread is `working` in the folder, a place in it for files that last until it has done."""
    work = work_of(folder)
    return work / _SCRATCH if work in _held.get() else None


def usable(folder: Path) -> Path:
    """The folder's whole path, which must be one that a table can hold and that Polars can open."""
    with explained(folder):
        whole = os.path.realpath(folder)
    if storable(whole) != whole:
        raise EvenhandError(
            f"cannot use {storable(whole)}: that path is not UTF-8. Rename it, or give another folder."
        )
    return Path(whole)


def unused_path(folder: Path, stem: str, ending: str, suffix: str) -> Path:
    """For a file that must replace none: numbered if need be, and with its stem cut to fit a file name."""

    def path(tail: str) -> Path:
        room = _LONGEST_NAME_BYTES - len(tail.encode())
        return folder / (stem.encode()[:room].decode(errors="ignore") + tail)

    paths = (path(f"{ending}{f'-{number}' if number > 1 else ''}{suffix}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def read_summary(folder: Path, kind: str | None = None) -> dict[str, Any]:
    """The folder's audit.json, which must be of a version that we can read, and of `kind` if given."""
    with explained(folder):
        if not folder.is_dir():
            problem = "is a file" if folder.exists() else "does not exist"
            raise EvenhandError(f"{folder} {problem}. Give the folder that `evenhand audit -o` wrote.")
        _finish(folder)
        summary = _summary(folder)
    if summary is None and (folder / _WORK).exists() and not (folder / SUMMARY).exists():
        raise EvenhandError(f"the run that writes {folder} has not finished. If it stopped, run it again.")
    if summary is None and (folder / SUMMARY).exists():
        raise EvenhandError(
            f"{folder / SUMMARY} is damaged, or is not Evenhand's, so the folder was left alone. "
            "Restore that file, or audit again into a new folder."
        )
    if summary is None:
        raise EvenhandError(
            f"{folder} is not an audit: {SUMMARY} is missing. Give the folder that `evenhand audit -o` wrote."
        )
    if summary["format_version"] > FORMAT_VERSION:
        raise EvenhandError(
            f"{folder} was written by a newer Evenhand (format {summary['format_version']}; this one reads "
            f"format {FORMAT_VERSION}). Upgrade Evenhand, or audit again into a new folder."
        )
    if kind and summary["kind"] != kind:
        held = _DESCRIPTIONS.get(summary["kind"], summary["kind"])
        raise EvenhandError(f"{folder} holds {held}, not {_DESCRIPTIONS[kind]}. Give another folder.")
    return summary


@contextmanager
def writing(folder: Path, kind: str, summary: Mapping[str, Any]) -> Iterator[Path]:
    """Yields an empty folder to fill. Its files replace the earlier result unless the block fails."""
    with working(folder, kind), explained(folder):
        for abandoned in folder.glob(f"{_STAGING}*"):
            shutil.rmtree(abandoned)
        with tempfile.TemporaryDirectory(prefix=_STAGING, dir=folder) as scratch:
            staging = Path(scratch, "new")
            staging.mkdir()
            yield staging
            names = _files(staging)
            whole = {"format_version": FORMAT_VERSION, "kind": kind, **summary, "files": names}
            with (staging / SUMMARY).open("w", encoding="utf-8", newline="\n") as file:
                json.dump(whole, file, indent=1, allow_nan=False)
                file.write("\n")
            _set_aside_namesakes(folder, names)
            staging.rename(folder / _READY)
        try:
            _finish(folder)
        except KeyboardInterrupt:
            _finish(folder)
            raise


def _check_contents(folder: Path, kind: str) -> None:
    names = {path.name for path in folder.iterdir() if not path.name.startswith(_OURS)}
    if not names - _LEFT_BY_FILE_MANAGERS:
        return
    if SUMMARY not in names:
        raise EvenhandError(
            f"{folder} is not empty and is not {_DESCRIPTIONS[kind]}, so it was left alone. "
            "Give a new or empty folder with -o."
        )
    read_summary(folder, kind)


def _summary(folder: Path) -> dict[str, Any] | None:
    try:
        summary = json.loads((folder / SUMMARY).read_bytes())
    except (FileNotFoundError, IsADirectoryError, ValueError, RecursionError):
        return None
    if not isinstance(summary, dict) or not isinstance(summary.get("format_version"), int):
        return None
    # Of a newer format we know nothing but its number.
    is_ours = isinstance(summary.get("kind"), str) and isinstance(summary.get("files"), list)
    return summary if is_ours or summary["format_version"] > FORMAT_VERSION else None


def _files(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def our_files(folder: Path) -> set[str]:
    """Only names that really lie in the folder, so that an edited list cannot reach outside it."""
    summary = _summary(folder)
    return {name for name in _files(folder) if name in summary["files"]} if summary else set()


def _set_aside_namesakes(folder: Path, names: list[str]) -> None:
    """A user's file that has the name of one of our new files stays, as "NAME.kept-1.EXT"."""
    for name in set(names) - our_files(folder):
        if (path := folder / name).exists():
            candidates = (path.with_suffix(f".kept-{number}{path.suffix}") for number in count(1))
            path.rename(next(candidate for candidate in candidates if not candidate.exists()))


def _finish(folder: Path) -> None:
    """Move a complete result into place. The folder has no audit.json while it mixes old and new."""
    ready = folder / _READY
    if not ready.exists():
        return
    if summary := _summary(ready):
        for name in our_files(folder) - set(summary["files"]):
            (folder / name).unlink()
            with suppress(OSError):  # the subfolder goes with its last file
                (folder / name).parent.rmdir()
        (folder / SUMMARY).unlink(missing_ok=True)
        for name in sorted(_files(ready), key=lambda name: name == SUMMARY):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (ready / name).replace(folder / name)
    shutil.rmtree(ready)


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turns a failure to read or write in the folder into advice."""
    try:
        yield
    except OSError as error:
        advice = _ADVICE.get(error.errno or 0) or (
            "Check its permissions and free space, and close its files in any other program."
        )
        raise EvenhandError(f"cannot use {folder}: {error.strerror or error}. {advice}") from error
