"""Takes in the reviewer's files, below one folder and within the readers' limits."""

import re
import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO

import evenhand
from evenhand import EvenhandError
from evenhand.app.runs import Order, Upload

MOST_FILES = 10_000
_DEEPEST = 8
_LONGEST_STEM_BYTES = 100
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)")
_CLUTTER = re.compile(r"(?i)\.[^.].*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini")


def safe_name(written: str) -> str:
    """One plain, visible file name on any system, as like the given one as it can be."""
    name = PurePosixPath(_UNSAFE.sub("_", written).strip(". ") or "_")
    stem = name.stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return ("_" if _DEVICE.match(name.name) else "") + stem + name.suffix[:20]


def plan(offered: Sequence[tuple[str, int]], room: int) -> tuple[Order, list[int | None]]:
    """From each file's name and size: the order, and each one's place in it unless it is not taken."""
    if len(offered) > MOST_FILES:
        raise EvenhandError(f"that is over the limit of {MOST_FILES:,} files. Zip the folder, and drop that.")
    order, taken = Order([]), set[str]()
    places: list[int | None] = []
    for written, size in offered:
        parts = [part for part in re.split(r"[/\\]", written) if part.strip(". ")] or ["_"]
        places.append(None)
        if any(map(_CLUTTER.fullmatch, parts)):
            continue
        path = PurePosixPath(*map(safe_name, parts[-_DEEPEST:]))
        if refusal := _refusal(path, size):
            order.refused.append(refusal)
            continue
        places[-1] = len(order.files)
        order.files.append(Upload(_unused(path, taken), size))
    if not order.files:
        raise EvenhandError(
            " ".join(order.refused[:3]) or "there is no file in that. Choose a book or a bank."
        )
    if (size := sum(upload.size for upload in order.files)) > room:
        raise EvenhandError(
            f"the disk is too full: these files take {_megabytes(size)}, and {_megabytes(room)} is free. "
            "Make room, and drop them again."
        )
    return order, places


def receive(stream: IO[bytes], upload: Upload, sources: Path) -> None:
    """A file is there whole or not at all. The stream must end by itself at the file's size."""
    path = sources / upload.path
    partial = path.with_name(f".{path.name}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("wb") as file:
            shutil.copyfileobj(stream, file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _refusal(path: PurePosixPath, size: int) -> str | None:
    try:
        limit = evenhand.size_limit(path.name)
    except EvenhandError as error:
        if len(path.parts) == 1:
            return str(error)
        limit = evenhand.size_limit("any.zip")  # A folder's pictures and styles belong to its pages.
    if size > limit:
        return f"{path} is {_megabytes(size)}, over the limit of {_megabytes(limit)}; split it up."
    return None


def _unused(path: PurePosixPath, taken: set[str]) -> str:
    names = (str(path if number == 1 else path.with_stem(f"{path.stem} {number}")) for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB".replace(".0 ", " ")
