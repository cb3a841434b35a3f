"""Paths as the public functions take them."""

import os
from collections.abc import Iterable

PathLike = str | os.PathLike[str]


def listed(given: PathLike | Iterable[PathLike]) -> list[str]:
    """One or several."""
    return [os.fspath(item) for item in ([given] if isinstance(given, str | os.PathLike) else given)]
