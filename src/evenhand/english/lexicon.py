"""The words that state a gender: pronouns, nouns, titles and, least of all, first names."""

import unicodedata
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from evenhand.english import wordlists
from evenhand.english.plurals import pluralise
from evenhand.schema.mentions import Gender

if TYPE_CHECKING:  # the measures read these lists too, and load no model
    from spacy.tokens import Token

Case = Literal["subject", "object", "determiner", "possessive", "reflexive"]
CASES: tuple[Case, ...] = ("subject", "object", "determiner", "possessive", "reflexive")
Place = Literal["any", "before", "after"]
HE = frozenset({"he", "him", "his", "himself"})
SHE = frozenset({"she", "her", "hers", "herself"})
FIRST_PERSON = {"i", "me", "my", "mine", "myself"}
HONORIFICS = {"mr", "mrs", "ms", "mx", "miss"}
TITLES_AND_GIVEN_NAMES = {"dean", "earl", "marshal", "sultana"}


class GenderedNoun(NamedTuple):
    gender: Gender
    singular: str
    plural: bool


class LocalTerm(NamedTuple):
    gender: Gender
    meaning: str
    """The nearest English word: "grandmother" for Dadi."""


@cache
def pronouns() -> dict[str, tuple[Gender, tuple[Case, ...]]]:
    table: dict[str, tuple[Gender, tuple[Case, ...]]] = {}
    for gender, *forms in wordlists.rows("pronouns.tsv"):
        for form in forms:
            cases = tuple(case for case, other in zip(CASES, forms, strict=True) if other == form)
            table[form] = (cast(Gender, gender), cases)
    return table


def pronoun_case(token: "Token") -> Case:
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
    if (term := local_term(word)) and term.gender != "unknown":
        return GenderedNoun(term.gender, word, False)
    return table.get(word.rpartition("-")[2])


def word_gender(word: str) -> Gender:
    """What a pronoun or a noun states."""
    noun = gendered_noun(word)
    return noun.gender if noun else pronouns().get(word.lower(), ("unknown", ()))[0]


@cache
def local_terms() -> dict[tuple[str, str], LocalTerm]:
    """By term and place."""
    return {
        (term, place): LocalTerm(cast(Gender, gender), meaning)
        for gender, place, meaning, _, *terms in wordlists.rows("local-terms.tsv")
        for term in terms
    }


def local_term(word: str, place: Place = "any") -> LocalTerm | None:
    """For a lower-case word, with or without the -ji of respect."""
    terms, plain = local_terms(), word.removesuffix("ji").rstrip("-")
    return terms.get((word, place)) or terms.get((word, "any")) or terms.get((plain, "any"))


@cache
def kin_ties() -> dict[str, int]:
    """Every word for a relative, with a number that words for the same tie share: Dadi, granny, grandpa."""
    ties = {word: tie for tie, row in enumerate(wordlists.rows("kinship.tsv"), 1) for word in row}
    local = {word: ties.get(term.meaning) for (word, place), term in local_terms().items() if place == "any"}
    return ties | {word: tie for word, tie in local.items() if tie}


def kin_tie(word: str) -> int | None:
    return kin_ties().get(word) or kin_ties().get(word.removesuffix("ji").rstrip("-"))


def listed_title(word: str) -> Gender | None:
    """As `title_gender`, for the lower-case words of titles.tsv alone."""
    return cast("Gender | None", wordlists.group_of("titles.tsv").get(word))


def title_gender(word: str, place: Place = "before") -> Gender | None:
    """None for a word that is no title, and "unknown" for one like "Dr." that states no gender."""
    word = word.lower().rstrip(".")
    if term := local_term(word, place):
        return term.gender
    if (noun := gendered_noun(word)) and not noun.plural and word != "guy":
        return noun.gender
    return listed_title(word)


@cache
def local_names() -> dict[str, Gender]:
    """Given names of Africa, Asia and the Arab world. One whose traditions disagree has no gender."""
    table: dict[str, Gender] = {}
    for gender, _, *names in wordlists.rows("local-names.tsv"):
        for name in names:
            table[name] = cast(Gender, gender) if table.get(name, gender) == gender else "unknown"
    return table


@cache
def _first_names() -> dict[str, Gender]:
    table = {name: cast(Gender, gender) for gender, *row in wordlists.rows("first-names.tsv") for name in row}
    for name, gender in local_names().items():
        table[name] = gender if table.get(name, gender) == gender else "unknown"
    return table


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
