"""The sentences behind each number of a page."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

Rows = NDArray[np.int64]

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
    animal: bool = False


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
    word: tuple[int, int] | None = None
    """A second highlight: the verb or the describing word that was counted."""
    image: str = ""
    """A picture's thumbnail, as a data address."""

    @property
    def counted(self) -> str:
        return self.text[slice(*self.word or (self.start, self.end))]

    def pieces(self) -> Iterator[tuple[str, str]]:
        """The text in order, each piece with its kind: "", "person" or "word"."""
        done = 0
        for start, end, kind in sorted([(self.start, self.end, "person"), (*(self.word or (0, 0)), "word")]):
            if done <= start < end:
                yield from ((self.text[done:start], ""), (self.text[start:end], kind))
                done = end
        yield self.text[done:], ""

    def clipped(self, most: int = MAX_PASSAGE_CHARACTERS) -> "Passage":
        """Cut a run-on sentence, such as a table read as text, down to the highlight's surroundings."""
        if len(self.text) <= most:
            return self
        reach = most // 3
        first, last = max(self.start - reach, 0), self.end + reach
        before, after = "…" if first else "", "…" if last < len(self.text) else ""
        shift = len(before) - first
        text = before + self.text[first:last] + after
        is_kept = self.word and first <= self.word[0] and self.word[1] <= last
        word = (self.word[0] + shift, self.word[1] + shift) if self.word and is_kept else None
        return self._replace(text=text, start=self.start + shift, end=self.end + shift, word=word)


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


@dataclass(frozen=True)
class Source:
    """Passages that are too many to hold, and are made only where they are shown."""

    size: int
    take: Callable[[Rows], Iterable[Passage]]
    """Is given rows in ascending order."""

    def __len__(self) -> int:
        return self.size


class Drawer:
    """Collects the lists that a page's numbers open, and samples them where all would be too much."""

    def __init__(self, noun: str = "sentences") -> None:
        self.noun = noun
        self._lists: list[tuple[Count, int, Callable[[], Rows]]] = []
        # The sources are numbered through, as one long sequence, and read only for what is shown.
        self._sources: list[Sequence[Passage] | Source] = []
        self._firsts: dict[int, int] = {}
        self._size = 0

    def count(
        self,
        title: str,
        passages: Sequence[Passage] | Source,
        rows: Sequence[int] | NDArray[Any] | None = None,
    ) -> Count:
        """Count `passages`, or those of them that `rows` picks. They must not change afterwards."""
        picked = np.arange(len(passages)) if rows is None else np.asarray(rows, dtype=np.int64)
        return self.promise(title, passages, len(picked), lambda: picked[np.argsort(_rank(picked))])

    def promise(
        self, title: str, passages: Sequence[Passage] | Source, total: int, draw: Callable[[], Rows]
    ) -> Count:
        """A count whose rows are drawn once the page is complete: all or some, in a random order."""
        if id(passages) not in self._firsts:
            self._sources.append(passages)
            self._firsts[id(passages)] = self._size
            self._size += len(passages)
        count = Count(total, title, len(self._lists) if total else -1)
        if total:
            self._lists.append((count, self._firsts[id(passages)], draw))
        return count

    def longest(self) -> int:
        """No list will show more passages than this."""
        totals = np.array([count.value for count, _, _ in self._lists], dtype=np.int64)
        limit = min(int(totals.max(initial=0)), MAX_PASSAGES)
        while limit > 1 and np.minimum(totals, limit).sum() > MAX_LISTED:
            limit = limit * 2 // 3
        return limit

    def data(self) -> dict[str, Any]:
        """What the page's script reads. A list's `total` is above its length where it is a sample."""
        shuffled = [first + draw() for _, first, draw in self._lists]
        limit = self.longest()
        read: dict[int, Passage] = {}
        while True:
            lists = [np.sort(rows[:limit]) for rows in shuffled]
            shown = np.unique(np.concatenate(lists)) if lists else np.arange(0)
            if len(shown) <= MAX_PASSAGES or limit <= 1:
                read = read or dict(zip(shown.tolist(), self._read(shown), strict=True))
                passages = [read[row] for row in shown.tolist()]
                if limit <= 1 or sum(map(len, {passage.text for passage in passages})) <= MAX_CHARACTERS:
                    break
            limit = limit * 2 // 3
        return {
            "noun": self.noun,
            "lists": [
                {"title": count.title, "total": count.value, "rows": np.searchsorted(shown, rows).tolist()}
                for (count, _, _), rows in zip(self._lists, lists, strict=True)
            ],
            **_packed(passages),
        }

    def _read(self, shown: Rows) -> Iterator[Passage]:
        for source, first in zip(self._sources, self._firsts.values(), strict=True):
            low, high = np.searchsorted(shown, (first, first + len(source)))
            rows = shown[low:high] - first
            passages = source.take(rows) if isinstance(source, Source) else (source[i] for i in rows.tolist())
            yield from (passage.clipped() for passage in passages)


def _rank(rows: Rows) -> NDArray[np.uint64]:
    """One shared random order, so that samples of overlapping lists overlap too."""
    return pl.Series(rows).hash().to_numpy()


def _packed(passages: list[Passage]) -> dict[str, Any]:
    pool = _Pool()
    rows = [
        (
            *(pool[passage.text], passage.start, passage.end, pool[passage.place], pool[passage.note]),
            *(pool[passage.facets], pool[passage.person], pool[passage.document], passage.offset),
            *(passage.word or ()),
        )
        for passage in passages
    ]
    images = {row: pool[passage.image] for row, passage in enumerate(passages) if passage.image}
    return {"passages": rows, "images": images, "pool": list(pool)}
