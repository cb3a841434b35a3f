"""Holds a million rows in about the size of their file. As Python objects they take ten times that."""

import marshal
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

Item = TypeVar("Item")
_ITEMS_A_PACK = 1_000


class Packed(Generic[Item]):
    """Items made of numbers, strings and built-in containers, to go through as often as needed."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._packs: list[bytes] = []
        self._length = 0
        remaining = iter(items)
        while pack := list(islice(remaining, _ITEMS_A_PACK)):
            self._packs.append(marshal.dumps(pack))
            self._length += len(pack)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        for pack in self._packs:
            yield from marshal.loads(pack)
