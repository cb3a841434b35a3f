"""Whether each example sentence speaks of men, of women or of both."""

import re
from collections.abc import Iterable
from functools import cache

import polars as pl

from evenhand.english import lexicon
from evenhand.english.plurals import pluralise
from evenhand.schema.dictionary import EXAMPLES
from evenhand.workflows.dictionary.senses import Sense, spelling
from evenhand.workflows.dictionary.vocabulary import stated_gender, words

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def examples_table(senses: Iterable[Sense]) -> pl.DataFrame:
    rows = []
    for sense in senses:
        for number, text in enumerate(sense.examples, 1):
            if found := _gendered_words(text, sense):
                genders = {_gender(word[0]) for word in found}
                gender = genders.pop() if len(genders) == 1 else "mixed"
                entry = sense.entry(sense.headwords[0])
                rows.append((f"{sense.id}#{number}", entry, text, gender, *found[0].span()))
    return pl.DataFrame(rows, schema=EXAMPLES, orient="row")


def _gendered_words(text: str, sense: Sense) -> list[re.Match[str]]:
    """The headword is left out, as the writer of an example for "king" had no choice about it."""
    found = [word for word in _WORD.finditer(text) if _gender(word[0])]
    own = {part for headword in sense.headwords for part in spelling(headword).split()} if found else set()
    own |= {pluralise(part) for part in own if len(part) > 1}
    return [word for word in found if word[0].lower() not in own]


@cache
def _gender(word: str) -> str | None:
    lower = word.lower()
    if lower in words("not-in-examples"):
        return None
    if lower in lexicon.pronouns():
        gender = lexicon.pronouns()[lower][0]
        return None if gender == "unknown" else gender
    if word.istitle() and lower in lexicon.HONORIFICS - {"miss"}:
        return lexicon.title_gender(lower)
    return stated_gender(lower)
