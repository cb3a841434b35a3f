"""Which flags were fixed and which are new. Offsets and ids shift between editions, so words are matched."""

import re
from collections import defaultdict, deque
from typing import Any

import polars as pl

from evenhand.english.plurals import pluralise
from evenhand.schema.comparison import COMPARED_FLAGS, Edition

_CONTEXT_WORDS = 4
_FEWEST_CONTEXT_WORDS = 2


def compare_flags(first: Edition, later: Edition) -> pl.DataFrame:
    old, new = (_comparable(edition, first, later) for edition in (first, later))
    old_keys, new_keys = ([_keys(flag) for flag in flags.iter_rows(named=True)] for flags in (old, new))
    fixed, added = set(range(old.height)), set(range(new.height))
    for old_column, new_column in zip(zip(*old_keys, strict=True), zip(*new_keys, strict=True), strict=False):
        waiting: dict[int | None, deque[int]] = defaultdict(deque)
        for index in sorted(fixed):
            waiting[old_column[index]].append(index)
        for index in sorted(added):
            if new_column[index] and waiting[new_column[index]]:
                fixed.remove(waiting[new_column[index]].popleft())
                added.remove(index)
    remaining = set(range(new.height)) - added
    parts = (
        flags[sorted(rows)]
        .with_columns(audit=pl.lit(later.name), status=pl.lit(status))
        .select(COMPARED_FLAGS.names())
        for status, flags, rows in (("fixed", old, fixed), ("new", new, added), ("remaining", new, remaining))
    )
    return pl.concat(parts).cast(COMPARED_FLAGS)


def _comparable(edition: Edition, first: Edition, later: Edition) -> pl.DataFrame:
    """Without the flags that only one audit looked for: switching a rule off fixes nothing."""

    def in_one(setting: str) -> set[str]:
        values = [item.settings.get(setting) for item in (first, later)]
        old, new = (
            {word.casefold() for word in value} if isinstance(value, list) else set() for value in values
        )
        return old ^ new

    allowed = in_one("allow")
    forms = allowed | set(map(pluralise, allowed))
    return edition.flags.filter(
        ~pl.col("rule").is_in(in_one("enable") | in_one("disable")),
        ~pl.col("text").str.to_lowercase().is_in(forms),
    )


def _keys(flag: dict[str, Any]) -> list[int | None]:
    """From strict to loose. The loose ones find a flag whose sentence was edited on one side of it.

    They are hashes, since a library has too many flags to keep the words of each.
    """
    sentence = flag["sentence"]
    before, after = _words(sentence[: flag["start"]]), _words(sentence[flag["end"] :])
    same = (flag["rule"], _words(flag["text"]), flag["headword"])
    sides = (("before", before[-_CONTEXT_WORDS:]), ("after", after[:_CONTEXT_WORDS]))
    return [
        hash((*same, before, after, flag["document"])),
        hash((*same, before, after)),
        *(
            hash((*same, side, words)) if len(words) >= _FEWEST_CONTEXT_WORDS else None
            for side, words in sides
        ),
    ]


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", text.casefold()))
