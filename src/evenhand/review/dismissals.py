"""The flags that corrections dismiss, or withdraw because they rested on a wrong label."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

import polars as pl

from evenhand.schema.chunks import Row, streamed


class StandingFlags:
    def __init__(self, flags: pl.LazyFrame, documents: Collection[str]) -> None:
        """Flags can be withdrawn only in `documents`."""
        self._flags = flags.with_row_index("row")
        self._dropped: set[int] = set()
        self._decided: dict[int, Row] = {}
        self._at: dict[tuple[str, int], list[Row]] = defaultdict(list)
        near = self._flags.filter(pl.col("document").is_in(documents))
        columns = ("row", "document", "start", "end", "text", "rule", "sentence_start")
        for flag in streamed(near.select(columns)).iter_rows(named=True):
            for place in _places(flag):
                self._at[place].append(flag)

    def dismiss(self, rows: Iterable[int]) -> None:
        self._dropped.update(rows)

    def decide(self, flags: Iterable[Row]) -> None:
        """These take the place of the flags of their rows, even of one that an earlier row dismissed."""
        for flag in flags:
            self._decided[flag["row"]] = flag
            self._dropped.discard(flag["row"])

    def withdraw(self, mentions: Iterable[Row], rests_on: Callable[[Row, Row], bool]) -> int:
        """Drops the flags that rest on one of these mentions, and says how many were still standing."""
        before = len(self._dropped)
        self.dismiss(
            flag["row"]
            for mention in mentions
            for place in _places(mention)
            for flag in self._at.get(place, ())
            if rests_on(flag, mention)
        )
        return len(self._dropped) - before

    def table(self) -> pl.LazyFrame:
        flags = self._flags
        if self._decided:
            decided = pl.LazyFrame(list(self._decided.values()), schema=flags.collect_schema())
            flags = flags.update(decided, on="row", maintain_order="left")
        return flags.filter(~pl.col("row").is_in(self._dropped)).drop("row")


def _overlaps(flag: Row, mention: Row) -> bool:
    return bool(flag["start"] < mention["end"] and mention["start"] < flag["end"])


def needs_no_name(flag: Row, mention: Row) -> bool:
    """A named person is not anyone at all, nor only a relative, and may truly be "the chairman"."""
    is_own_word = flag["rule"] == "marked-term" and mention["marked"]
    is_for_the_nameless = flag["rule"] in ("generic-he", "generic-she", "defined-by-relation")
    return _overlaps(flag, mention) and (is_own_word or is_for_the_nameless)


def needs_a_person(flag: Row, mention: Row) -> bool:
    """The flag is on the mention, or on its relative: "daughter" in "Venus's daughter"."""
    is_relative = (
        flag["rule"] == "defined-by-relation"
        and flag["sentence_start"] == mention["sentence_start"]
        and flag["text"] == mention["possession"]
    )
    return is_relative or _overlaps(flag, mention)


def _places(span: Row) -> set[tuple[str, int]]:
    """A flag and a mention share one of these if they overlap or are in one sentence."""
    return {(span["document"], at) for at in (span["sentence_start"], *range(span["start"], span["end"]))}
