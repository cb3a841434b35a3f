"""A name of the other gender from the same naming tradition."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from evenhand.english import lexicon, wordlists

_USUAL = 14
"""How many of a tradition's names are given out, where its list begins with the usual ones."""


class Names:
    def __init__(self, in_use: Iterable[str]) -> None:
        """Anita is of several traditions, and is taken to be of the one that the bank draws on most."""
        self._use = Counter(tradition for name in in_use for tradition in _traditions().get(name.lower(), ()))

    def other(self, name: str, gender: str, seed: str, *avoided: Collection[str]) -> str | None:
        """It is in none of `avoided` if it can be, and never in the first. It keeps the initial if it can."""
        tradition = max(_traditions()[name.lower()], key=self._use.__getitem__)
        free = [it.title() for it in _offered().get((tradition, gender), ()) if it not in avoided[0]]

        def rank(new: str) -> tuple[bool, bool, int]:
            is_used = any(new.lower() in names for names in avoided)
            return is_used, new[0] != name[0], zlib.crc32(f"{seed} {name} {new}".encode())

        return min(free, key=rank, default=None)


def listed_gender(name: str) -> str | None:
    """None for a name of no tradition that we know, and "unknown" for one that both sexes bear."""
    genders = set(_traditions().get(name.lower(), {}).values())
    return None if not genders else genders.pop() if len(genders) == 1 else "unknown"


@cache
def _traditions() -> dict[str, dict[str, str]]:
    table: dict[str, dict[str, str]] = defaultdict(dict)
    for gender, tradition, *names in (*wordlists.rows("swaps/names.tsv"), *wordlists.rows("local-names.tsv")):
        for name in names:
            table[name][tradition.removesuffix(", rarer")] = gender
    return dict(table)


@cache
def _offered() -> dict[tuple[str, str], list[str]]:
    """Only names that a second audit will take for that gender."""
    own: dict[tuple[str, str], list[str]] = defaultdict(list)
    local: dict[tuple[str, str], list[str]] = defaultdict(list)
    for table, file in ((own, "swaps/names.tsv"), (local, "local-names.tsv")):
        for gender, tradition, *names in wordlists.rows(file):
            clear = (it for it in names if lexicon.first_name_gender((it,)) == listed_gender(it) == gender)
            table[tradition, gender] += [name for name in clear if not lexicon.title_gender(name)]
    return {key: names[:_USUAL] for key, names in local.items()} | own
