"""Which flags were fixed and which are new. Offsets and ids shift between editions, so words are matched."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import product
from typing import Any

import polars as pl

from evenhand.english.plurals import pluralise
from evenhand.schema.comparison import COMPARED_FLAGS, Edition

_CONTEXT_WORDS = 4
_FEWEST_CONTEXT_WORDS = 2
_NEIGHBOUR_WORDS = 5
_ALIKE = 0.5
"""Two sentences are one, reworded, when they share this much of their longer words."""
_MOST_PAIRS = 250_000
"""Of one flagged word. Only unrelated libraries leave more unmatched, and those hold no rewordings."""

_Flag = dict[str, Any]
_ByWord = dict[tuple[object, ...], list[tuple[int, set[str]]]]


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
    for before, after in _reworded(_by_word(old, fixed), _by_word(new, added)):
        if before in fixed and after in added:
            fixed.remove(before)
            added.remove(after)
    remaining = set(range(new.height)) - added
    dismissed = set(new["dismissed"].arg_true())
    statuses = (
        ("fixed", old, fixed - set(old["dismissed"].arg_true())),
        ("new", new, added - dismissed),
        ("remaining", new, remaining - dismissed),
        ("dismissed", new, dismissed),
    )
    parts = (
        flags[sorted(rows)]
        .with_columns(audit=pl.lit(later.name), status=pl.lit(status))
        .select(COMPARED_FLAGS.names())
        for status, flags, rows in statuses
    )
    return pl.concat(parts).cast(COMPARED_FLAGS)


def _by_word(flags: pl.DataFrame, rows: set[int]) -> _ByWord:
    """Each row with the other longer words of its sentence, under what it flags."""
    found = defaultdict(list)
    for row, flag in zip(sorted(rows), flags[sorted(rows)].iter_rows(named=True), strict=True):
        words = {word for word in _words(flag["sentence"]) if len(word) > 3} - set(_words(flag["text"]))
        found[_flagged(flag)].append((row, words))
    return found


def _reworded(old: _ByWord, new: _ByWord) -> Iterator[tuple[int, int]]:
    """Pairs of rows that flag one word in like sentences, the most alike first."""
    for word, befores in old.items():
        afters = new.get(word, [])
        if len(befores) * len(afters) <= _MOST_PAIRS:
            pairs = (
                (-2 * len(one & other) / max(len(one) + len(other), 1), before, after)
                for (before, one), (after, other) in product(befores, afters)
            )
            yield from (pair[1:] for pair in sorted(pair for pair in pairs if -pair[0] >= _ALIKE))


def _flagged(flag: _Flag) -> tuple[object, ...]:
    return flag["rule"], _words(flag["text"]), flag["headword"]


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


def _keys(flag: _Flag) -> list[int | None]:
    """From strict to loose. The loose ones find a sentence that was edited on one side, or kept its place.

    They are hashes, since a library has too many flags to keep the words of each.
    """
    sentence = flag["sentence"]
    before, after = _words(sentence[: flag["start"]]), _words(sentence[flag["end"] :])
    same = _flagged(flag)
    sides = (
        ("before", before[-_CONTEXT_WORDS:]),
        ("after", after[:_CONTEXT_WORDS]),
        ("follows", _words(flag["text_before"])[-_NEIGHBOUR_WORDS:]),
        ("precedes", _words(flag["text_after"])[:_NEIGHBOUR_WORDS]),
    )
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
