"""The words that state a gender: pronouns, nouns, titles and, least of all, first names."""

import unicodedata
from functools import cache
from typing import Literal, NamedTuple, cast

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.plurals import pluralise
from evenhand.schema.mentions import Gender

Case = Literal["subject", "object", "determiner", "possessive", "reflexive"]
CASES: tuple[Case, ...] = ("subject", "object", "determiner", "possessive", "reflexive")
HONORIFICS = {"mr", "mrs", "ms", "mx", "miss"}
TITLES_AND_GIVEN_NAMES = {"dean", "earl", "marshal", "sultana"}


class GenderedNoun(NamedTuple):
    gender: Gender
    singular: str
    plural: bool


@cache
def pronouns() -> dict[str, tuple[Gender, tuple[Case, ...]]]:
    table: dict[str, tuple[Gender, tuple[Case, ...]]] = {}
    for gender, *forms in wordlists.rows("pronouns.tsv"):
        for form in forms:
            cases = tuple(case for case, other in zip(CASES, forms, strict=True) if other == form)
            table[form] = (cast(Gender, gender), cases)
    return table


def pronoun_case(token: Token) -> Case:
    cases = pronouns()[token.lower_][1]
    if len(cases) == 1:
        return cases[0]
    if "object" in cases:  # "her"
        owns = token.dep_ == "poss" or (token.tag_ == "PRP$" and token.head.i > token.i)
        return "determiner" if owns else "object"
    return "determiner"


def noun_pairs() -> list[tuple[str, str]]:
    """Male and female counterparts. A word in brackets states no gender."""
    return [(male, female) for male, female in wordlists.rows("gendered-nouns.tsv")]


@cache
def _gendered_nouns() -> dict[str, GenderedNoun]:
    table = {}
    for pair in noun_pairs():
        for gender, noun in zip(("male", "female"), pair, strict=True):
            if not noun.startswith("("):
                table[noun] = GenderedNoun(cast(Gender, gender), noun, False)
                table[pluralise(noun)] = GenderedNoun(cast(Gender, gender), noun, True)
                if noun.endswith("man"):  # "womens", its apostrophe lost
                    table[pluralise(noun) + "s"] = table[pluralise(noun)]
    return table


def gendered_noun(word: str) -> GenderedNoun | None:
    word = word.lower().replace("’", "'")
    table = _gendered_nouns()
    if word in table:
        return table[word]
    if word.endswith(("woman", "women")):
        return GenderedNoun("female", word[:-2] + "an", word.endswith("en"))
    return table.get(word.rpartition("-")[2])


@cache
def _titles() -> dict[str, Gender]:
    return {title: cast(Gender, gender) for gender, *row in wordlists.rows("titles.tsv") for title in row}


def title_gender(word: str) -> Gender | None:
    """None for a word that is no title, and "unknown" for one like "Dr." that states no gender."""
    word = word.lower().rstrip(".")
    if (noun := gendered_noun(word)) and not noun.plural and word != "guy":
        return noun.gender
    return _titles().get(word)


@cache
def _first_names() -> dict[str, Gender]:
    return {name: cast(Gender, gender) for gender, *row in wordlists.rows("first-names.tsv") for name in row}


def first_name_gender(parts: tuple[str, ...]) -> Gender:
    """What the given name among a name's lower-case `parts` says, where it is clear across countries."""
    if len(parts) > 2 and len(parts[0]) == 1:  # J. Edgar Hoover
        return first_name_gender(parts[1:])
    if not parts or parts[0] in wordlists.words("family-names-first.txt"):
        return "unknown"
    if len(parts) == 1 and any(parts[0] in wordlists.words(name) for name in ("surnames.txt", "places.txt")):
        return "unknown"
    given = parts[0].partition("-")[0]
    plain = unicodedata.normalize("NFKD", given).encode("ascii", "ignore").decode()
    return _first_names().get(plain, "unknown") if len(plain) > 1 else "unknown"
