"""Paths as the public functions take them."""

import os
from collections.abc import Iterable
from pathlib import Path

from evenhand.schema.errors import EvenhandError

PathLike = str | os.PathLike[str]


def as_path(given: PathLike) -> Path:
    """With "~" as the home folder. It refuses "", which `Path` takes for the working folder."""
    name = os.fspath(given) if isinstance(given, os.PathLike) else given
    try:
        if isinstance(name, str) and name and b"\0" not in os.fsencode(name):
            return Path(os.path.expanduser(name))  # noqa: PTH111  (Path's raises for Word's "~$book.docx".)
    except UnicodeEncodeError:
        pass
    raise EvenhandError(f"{given!r:.80} is not a path. Give the name of a file or a folder.")


def one_or_several(given: PathLike | Iterable[PathLike]) -> list[PathLike]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]


def as_paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    return [as_path(item) for item in one_or_several(given)]


def whereabouts(audited: str, base: str, moved: Path | None) -> Path:
    """Where an audited file should be now. `moved` is the file itself, or a folder that holds it."""
    if moved is None:
        return Path(base, audited)
    if moved.is_file():
        return moved
    parts = Path(audited).relative_to(Path(audited).anchor).parts
    endings = [moved.joinpath(*parts[index:]) for index in range(len(parts))]
    return next((path for path in endings if path.is_file()), endings[-1])


def storable(text: str) -> str:
    """Half of a surrogate pair, or a file name's byte that is not UTF-8, becomes one "?", so offsets hold."""
    return text.encode(errors="replace").decode()
