"""Which nouns state a gender, and the neutral words for those that need not."""

from dataclasses import dataclass
from functools import cache

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.plurals import pluralise


@dataclass(frozen=True)
class MarkedNoun:
    singular: str
    plural: bool
    neutral: str
    """In the same number as the marked form."""


def states_gender(noun: Token) -> bool:
    """True for "mother" and "policewoman", but not for "chairman", which is used of anyone."""
    gendered = wordlists.words("gendered-nouns.tsv")
    return (
        noun.lower_ in gendered or noun.lemma_.lower() in gendered or noun.lower_.endswith(("woman", "women"))
    )


def is_of_one_sex(noun: Token) -> bool:
    """Also true for a word that is not marked, but is only used of one sex: "pope", "groom"."""
    return states_gender(noun) or noun.lemma_.lower() in wordlists.words("flags/one-sex.txt")


def names_a_job(word: str) -> bool:
    """For a singular in lower case. Not a word that states a gender, such as "queen"."""
    listed = word in wordlists.words("flags/jobs.txt") or word in wordlists.words("occupations.tsv")
    is_job = listed or word in marked_nouns() or word.endswith(("ologist", "ician"))
    return is_job and word not in wordlists.words("gendered-nouns.tsv")


def names_a_role(word: str) -> bool:
    """A job, or another part that anyone may play, such as "tenant"."""
    return names_a_job(word) or any(
        word in wordlists.words(f"flags/{name}.txt") for name in ("roles", "parties")
    )


@cache
def marked_nouns() -> dict[str, MarkedNoun]:
    """Every form of every listed noun, in lower case."""
    forms = {}
    for term, neutral, *irregular in wordlists.rows("flags/marked-nouns.tsv"):
        has_twin = term.endswith("man") and not term.endswith("woman")
        for singular in (term, term.removesuffix("man") + "woman") if has_twin else (term,):
            forms[singular] = MarkedNoun(singular, False, neutral)
            forms[pluralise(singular)] = MarkedNoun(
                singular, True, irregular[0] if irregular else pluralise(neutral)
            )
    return forms
