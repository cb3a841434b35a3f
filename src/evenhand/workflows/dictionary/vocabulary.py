"""The word lists of a dictionary audit."""

from collections.abc import Callable
from functools import cache

from evenhand.english import lexicon, wordlists
from evenhand.english.plurals import pluralise

GenderOf = Callable[[str], str | None]


def listed(name: str, file: str = "grammar.tsv") -> tuple[str, ...]:
    """The words of every row that starts with `name`."""
    return wordlists.groups(f"dictionary/{file}")[name]


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(listed(name))


def stated_gender(word: str) -> str | None:
    noun = lexicon.gendered_noun(word)
    return noun.gender if noun else _with_plurals("dictionary/gendered-nouns.tsv").get(word)


def gender_in_paper(word: str) -> str | None:
    return _with_plurals("paper/gendered-nouns.tsv").get(word)


@cache
def _with_plurals(file: str) -> dict[str, str]:
    return {
        form: gender
        for noun, gender in wordlists.group_of(file).items()
        if gender != "neutral"
        for form in (noun, pluralise(noun))
    }


@cache
def _person_words() -> frozenset[str]:
    singulars = wordlists.words("dictionary/person-words.txt")
    return singulars | set(map(pluralise, singulars))


@cache
def is_person_word(word: str) -> bool:
    """Whether a noun, in lower case, mostly means a person."""
    word = word if word in _person_words() else word.rpartition("-")[2]
    if word in words("not-people"):
        return False
    if word in _person_words() or stated_gender(word):
        return True
    singular = word.removesuffix("s")
    return len(singular) > 5 and singular.endswith(listed("person-endings"))
