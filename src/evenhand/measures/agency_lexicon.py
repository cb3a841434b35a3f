"""Which verbs are of high agency and which of low: our own list, or a user's CSV such as Sap et al.'s."""

import csv
from pathlib import Path

from bs4 import UnicodeDammit

from evenhand import wordlists
from evenhand.model.documents import field_name
from evenhand.model.errors import EvenhandError

Lexicon = dict[str, frozenset[str]]

_LEVELS = {
    "high": ("high", "agency_pos", "pos", "positive", "+"),
    "low": ("low", "agency_neg", "neg", "negative", "-"),
    "neutral": ("neutral", "agency_equal", "equal", "=", ""),
}
_LEVEL_OF = {spelling: level for level, spellings in _LEVELS.items() for spelling in spellings}
_LARGEST_BYTES = 5_000_000
_FIX = "Give a CSV file with the columns verb and agency (high, low or neutral)."


def load_lexicon(path: str | None) -> Lexicon:
    """The lemmas under "high" and under "low"."""
    if path is None:
        levels = {verb: level for level, *verbs in wordlists.rows("agency.tsv") for verb in verbs}
    else:
        levels = _as_lemmas(_read(Path(path)))
    return {
        wanted: frozenset(verb for verb, level in levels.items() if level == wanted)
        for wanted in ("high", "low")
    }


def _read(path: Path) -> dict[str, str]:
    levels: dict[str, str] = {}
    for line, verb, rating in _ratings(path):
        level = _LEVEL_OF.get(rating)
        if level is None:
            raise EvenhandError(
                f"{path}, line {line}: {rating!r} is not a level of agency. Use high, low or neutral."
            )
        if rating and levels.setdefault(verb, level) != level:
            raise EvenhandError(
                f"{path}, line {line}: {verb!r} is rated twice, differently. Keep one rating."
            )
    if not {"high", "low"} <= set(levels.values()):
        raise EvenhandError(f"{path} needs at least one verb of high agency and one of low. {_FIX}")
    return levels


def _ratings(path: Path) -> list[tuple[int, str, str]]:
    try:
        if path.stat().st_size > _LARGEST_BYTES:
            raise EvenhandError(
                f"{path} is over {_LARGEST_BYTES // 10**6} MB, too large for a list of verbs. {_FIX}"
            )
        decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"])
        lines = (decoded.unicode_markup or "").splitlines()
        for separator in ",;\t|":
            rows = [
                [cell.strip().casefold() for cell in row] for row in csv.reader(lines, delimiter=separator)
            ]
            for index, header in enumerate([field_name(cell) for cell in row] for row in rows):
                if "verb" in header and "agency" in header:
                    records = (dict(zip(header, row, strict=False)) for row in rows[index + 1 :])
                    return [
                        (line, record["verb"], record.get("agency", ""))
                        for line, record in enumerate(records, index + 2)
                        if record.get("verb")
                    ]
    except (OSError, csv.Error) as error:
        reason = getattr(error, "strerror", error)
        raise EvenhandError(f"cannot read the agency lexicon {path}: {reason}. {_FIX}") from error
    raise EvenhandError(f"{path} has no header row with verb and agency. {_FIX}")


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
