"""Finding the files under the user's paths, in folders and in archives alike."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from evenhand.reading.blocks import without_surrogates
from evenhand.reading.formats import format_named
from evenhand.reading.package import Package
from evenhand.reading.source import MAX_TEXT_BYTES, Source, Unreadable, check_size, suffix_of
from evenhand.schema.errors import EvenhandError
from evenhand.schema.revision import BESIDE_THE_COPIES

STANDARD_INPUT = Path("-")
_CLUTTER = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|node_modules|thumbs\.db|desktop\.ini|evenhand\.toml|Icon\r",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class File:
    """A file that has been found and not yet opened."""

    id: str
    path: str
    load: Callable[[int], bytes]
    """Takes a limit in bytes, and refuses without reading if the file is larger."""

    def open(self, **how: Any) -> Source:
        """`how` holds the other fields of `Source`."""
        data = self.load(format_named(suffix_of(self.id)).max_bytes)
        return Source(without_surrogates(self.id), without_surrogates(self.path), data, **how)


def find_files(paths: Sequence[Path]) -> list[File]:
    files: dict[str, File] = {}
    for path in paths:
        if path == STANDARD_INPUT:
            files["-"] = File("stdin.md", "<stdin>", _load_standard_input)
            continue
        if not os.path.exists(path):  # noqa: PTH110  (Path.exists raises on a name that is too long.)
            raise EvenhandError(f"{path} does not exist; check the spelling and the working folder.")
        is_folder = path.is_dir()
        found = list(_walk(path)) if is_folder else [path]
        if not found:
            raise EvenhandError(
                f"The folder {path} holds no files to read; give a file, or a folder of them."
            )
        for member in found:
            name = "/".join(member.parts[len(path.parts) :]) if is_folder else path.name
            files.setdefault(os.path.realpath(member), on_disk(member, name))
    return list(files.values())


def on_disk(path: Path, name: str) -> File:
    def load(limit: int) -> bytes:
        try:
            check_size(path.stat().st_size, limit)
            with path.open("rb") as stream:
                data = stream.read() if path.is_file() else stream.read(limit + 1)
        except OSError as error:
            cause = (error.strerror or "unknown error").lower()
            raise Unreadable(
                f"cannot be opened ({cause}); check that it is there and you may read it"
            ) from None
        check_size(len(data), limit, "is at least")
        return data

    return File(name, str(path), load)


def in_archive(source: Source, package: Package) -> list[File]:
    def member(name: str) -> File:
        return File(f"{source.id}/{name}", f"{source.path}/{name}", lambda limit: package.read(name, limit))

    audits = tuple(
        name.removesuffix("audit.json")
        for name in package.members
        if PurePosixPath(name).name == "audit.json" and name.replace("audit.json", "report.html") in package
    )
    return [
        member(name)
        for name in sorted(package.members, key=_natural_order)
        if not name.startswith(audits)
        and not any(_CLUTTER.fullmatch(part) for part in name.split("/") if part not in (".", ".."))
    ]


def _load_standard_input(limit: int) -> bytes:
    data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
    check_size(len(data), limit, "is at least")
    return data


def _walk(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if folder.resolve() in above:
        return
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: _natural_order(entry.name))
    except OSError:
        yield folder  # Opening it will fail too, and list it as skipped.
        return
    if summary := _summary_of(folder):
        if above:
            return
        if b'"kind": "revision"' not in summary:
            raise EvenhandError(f"{folder} is a finished audit; give the files that you want audited.")
        entries = [entry for entry in entries if entry.name not in BESIDE_THE_COPIES]
    for entry in entries:
        if _CLUTTER.fullmatch(entry.name):
            continue
        if entry.is_dir():
            yield from _walk(entry, above | {folder.resolve()})
        elif entry.is_file() or not entry.exists():
            yield entry


def _summary_of(folder: Path) -> bytes:
    """An earlier audit's report quotes the book, and would be counted along with it."""
    try:
        with (folder / "audit.json").open("rb") as summary:
            opening = summary.read(100_000)
    except OSError:
        return b""
    return opening if b'"format_version"' in opening else b""


def _natural_order(name: str) -> list[tuple[int, str]]:
    """Chapter 2 comes before chapter 10."""
    parts = re.findall(r"[0-9]+|[^0-9]+", name.casefold())
    return [
        *((int(part), "") if part.isascii() and part.isdigit() else (-1, part) for part in parts),
        (-2, name),
    ]
