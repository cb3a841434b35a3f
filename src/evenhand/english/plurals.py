"""More than one: a noun's plural, alone or after a number, and a list that is too long to give whole."""

import re
from collections.abc import Sequence
from typing import SupportsInt

_ENDINGS = (
    (r"-in-law$", "s-in-law"),
    (r"(?<!\bhu)man$", "men"),
    (r"wife$", "wives"),
    (r"child$", "children"),
    (r"person$", "people"),
    (r"trix$", "trices"),
    (r"(?<=[^aeou])y$", "ies"),
    (r"(s|x|sh|(?<!ar)(?<!u)ch)$", r"\1es"),  # but "monarchs" and "eunuchs"
)
_RULES = [(re.compile(ending), replacement) for ending, replacement in _ENDINGS]


def pluralise(noun: str) -> str:
    return next((ending.sub(new, noun) for ending, new in _RULES if ending.search(noun)), noun + "s")


def plural(number: SupportsInt, one: str, many: str | None = None) -> str:
    """ "1 entry", "1,200 entries". `many` is for a phrase whose last word is not the one to change."""
    return f"{int(number):,} {one if int(number) == 1 else many or pluralise(one)}"


def first_few(items: Sequence[str], most: int, separator: str = ", ") -> str:
    """ "a, b and 3 more"."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + more
