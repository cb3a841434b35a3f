"""Headwords that end in -man, -woman or -person, and which of those forms each stem has."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from evenhand.english import wordlists
from evenhand.schema.dictionary import VARIANTS
from evenhand.workflows.dictionary.senses import spelling
from evenhand.workflows.dictionary.vocabulary import words

MARKERS = ("man", "woman", "person")
_MARKED = re.compile(r"(?P<stem>.*?)(?:(?P<woman>wom[ae]n)|(?P<man>m[ae]n)|(?P<person>persons?|people))")


class Marked(NamedTuple):
    marker: str
    stem: str
    """Without spaces or hyphens, so that "stunt man" and "stuntwoman" share it."""


def is_false_marker(word: str) -> bool:
    """ "Brahman", "East German" and "witness" only look marked."""
    false = wordlists.words("false-markers.txt") | words("false-markers")
    return word in false or re.split("[ -]", word)[-1] in false or word.endswith("human")


def marked(headword: str, keep_false: bool = False) -> Marked | None:
    word = spelling(headword)
    found = _MARKED.fullmatch(word)
    if not found or (is_false_marker(word) and not keep_false):
        return None
    stem = re.sub("[ -]", "", found["stem"])
    return Marked(str(found.lastgroup), stem) if stem else None


def variants_table(entries: Iterable[tuple[str, str, str]]) -> pl.DataFrame:
    """From the stem, marker and headword of each marked entry."""
    forms: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for stem, marker, headword in entries:
        forms[stem].setdefault(marker, headword)
    rows = [
        (stem, "+".join(marker for marker in MARKERS if marker in found), *map(found.get, MARKERS))
        for stem, found in sorted(forms.items())
    ]
    return pl.DataFrame(rows, schema=VARIANTS, orient="row")
