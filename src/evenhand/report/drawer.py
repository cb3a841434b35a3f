"""The sentences behind each number of a page."""

import random
from bisect import bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_PASSAGES = 50_000
MAX_LISTED = 500_000
"""Entries of all lists together; a passage is in many."""
MAX_CHARACTERS = 6_000_000
MAX_PASSAGE_CHARACTERS = 700


class Person(NamedTuple):
    """Whom a passage is about, on a page that takes corrections."""

    id: str
    name: str | None
    gender: str
    mentions: int


class Passage(NamedTuple):
    """A text with the code points from `start` to `end` highlighted."""

    text: str
    start: int
    end: int
    place: str = ""
    note: str = ""
    facets: tuple[tuple[str, str], ...] = ()
    """Pairs of a filter's name and this passage's value for it."""
    person: Person | None = None
    document: str = ""
    offset: int = 0
    """Of the highlight in its document."""

    def clipped(self) -> "Passage":
        """Cut a run-on sentence, such as a table read as text, down to the highlight's surroundings."""
        if len(self.text) <= MAX_PASSAGE_CHARACTERS:
            return self
        reach = MAX_PASSAGE_CHARACTERS // 3
        first, last = max(self.start - reach, 0), self.end + reach
        before, after = "…" if first else "", "…" if last < len(self.text) else ""
        shift = len(before) - first
        text = before + self.text[first:last] + after
        return self._replace(text=text, start=self.start + shift, end=self.end + shift)


@dataclass(frozen=True)
class Count:
    """A number that opens the passages it counts."""

    value: int
    title: str
    key: int

    def __int__(self) -> int:
        return self.value


class _Pool(dict[Hashable, int]):
    """Numbers each distinct value, so that the page holds it once."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


class Drawer:
    """Collects the lists that a page's numbers open, and samples them where all would be too much."""

    def __init__(self, noun: str = "sentences") -> None:
        self.noun = noun
        self._titles: list[str] = []
        self._lists: list[NDArray[np.int64]] = []
        # The sources are numbered through, as one long sequence, and read only for what is shown.
        self._sources: list[Sequence[Passage]] = []
        self._firsts: dict[int, int] = {}
        self._size = 0

    def count(
        self, title: str, passages: Sequence[Passage], rows: Sequence[int] | NDArray[Any] | None = None
    ) -> Count:
        """Count `passages`, or those of them that `rows` picks. They must not change afterwards."""
        if id(passages) not in self._firsts:
            self._sources.append(passages)
            self._firsts[id(passages)] = self._size
            self._size += len(passages)
        picked = np.arange(len(passages)) if rows is None else np.asarray(rows, dtype=np.int64)
        if len(picked):
            self._titles.append(title)
            self._lists.append(picked + self._firsts[id(passages)])
        return Count(len(picked), title, len(self._lists) - 1)

    def data(self) -> dict[str, Any]:
        """What the page's script reads. A list's `total` is above its length where it is a sample."""
        shuffled = self._shuffled()
        limit = max(map(len, shuffled), default=0)
        while True:
            lists = [np.sort(rows[:limit]) for rows in shuffled]
            shown = np.unique(np.concatenate(lists)) if lists else np.arange(0)
            fits = len(shown) <= MAX_PASSAGES and sum(map(len, lists)) <= MAX_LISTED
            if fits or limit <= 1:
                passages = self._read(shown.tolist())
                if limit <= 1 or sum(map(len, {passage.text for passage in passages})) <= MAX_CHARACTERS:
                    break
            limit = limit * 2 // 3
        return {
            "noun": self.noun,
            "lists": [
                {"title": title, "total": len(whole), "rows": np.searchsorted(shown, rows).tolist()}
                for title, whole, rows in zip(self._titles, self._lists, lists, strict=True)
            ],
            **_packed(passages),
        }

    def _shuffled(self) -> list[NDArray[np.int64]]:
        """Every list in one shared random order, so that samples of overlapping lists overlap too."""
        rank = np.frombuffer(random.Random(0).randbytes(4 * self._size), dtype="<u4")
        return [rows[np.argsort(rank[rows], kind="stable")] for rows in self._lists]

    def _read(self, rows: list[int]) -> list[Passage]:
        firsts = list(self._firsts.values())
        sources = (bisect_right(firsts, row) - 1 for row in rows)
        return [
            self._sources[source][row - firsts[source]].clipped()
            for row, source in zip(rows, sources, strict=True)
        ]


def _packed(passages: list[Passage]) -> dict[str, Any]:
    pool = _Pool()
    rows = [
        (
            *(pool[passage.text], passage.start, passage.end, pool[passage.place], pool[passage.note]),
            *(pool[passage.facets], pool[passage.person], pool[passage.document], passage.offset),
        )
        for passage in passages
    ]
    return {"passages": rows, "pool": list(pool)}
