"""Which verbs are of high agency and which of low: our own list, or a user's CSV such as Sap et al.'s."""

from collections.abc import Iterable, Mapping

from evenhand.english import wordlists
from evenhand.schema.errors import EvenhandError

LEXICON_HEADERS = ("verb", "agency")

Lexicon = dict[str, frozenset[str]]
"""The lemmas under "high" and under "low"."""

_LEVELS = {
    "high": ("high", "agency_pos", "pos", "positive", "+"),
    "low": ("low", "agency_neg", "neg", "negative", "-"),
    "neutral": ("neutral", "agency_equal", "equal", "="),
}
_LEVEL_OF = {spelling: level for level, spellings in _LEVELS.items() for spelling in spellings}


def own_lexicon() -> Lexicon:
    return _by_level({verb: level for level, *verbs in wordlists.rows("agency.tsv") for verb in verbs})


def parse_lexicon(rows: Iterable[tuple[int, Mapping[str, str]]], file: str) -> Lexicon:
    """Takes each row's number and its cells."""
    levels: dict[str, str] = {}
    for number, row in rows:
        verb, rating = (row.get(column, "").strip().casefold() for column in LEXICON_HEADERS)
        if not verb or not rating:
            continue
        if rating not in _LEVEL_OF:
            raise EvenhandError(
                f"{file}, row {number}: {rating!r} is not a level of agency. Use high, low or neutral."
            )
        if levels.setdefault(verb, _LEVEL_OF[rating]) != _LEVEL_OF[rating]:
            raise EvenhandError(
                f"{file}, row {number}: {verb!r} is rated twice, differently. Keep one rating."
            )
    if not {"high", "low"} <= set(levels.values()):
        raise EvenhandError(f"{file} needs at least one verb of high agency and one of low. Add them.")
    return _by_level(_as_lemmas(levels))


def _by_level(levels: dict[str, str]) -> Lexicon:
    return {
        wanted: frozenset(verb for verb, level in levels.items() if level == wanted)
        for wanted in ("high", "low")
    }


def _as_lemmas(levels: dict[str, str]) -> dict[str, str]:
    """Sap et al. publish "abandons" and "tries". Each gives every lemma that it could come from."""
    if sum(verb.split()[0].endswith("s") for verb in levels) < len(levels) / 2:
        return levels
    lemmas: dict[str, str] = {}
    # The plain ending comes last so that it wins: "hopes" is of "hope", and must not overrule "hops".
    for ending, replacement in (
        ("ies", "y"),
        ("has", "have"),
        *((f"{end}es", end) for end in "shxzo"),
        ("s", ""),
    ):
        lemmas |= {
            verb.removesuffix(ending) + replacement: level
            for verb, level in levels.items()
            if verb.endswith(ending)
        }
    return levels | lemmas
