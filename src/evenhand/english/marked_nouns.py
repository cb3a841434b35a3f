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


@cache
def marked_nouns() -> dict[str, MarkedNoun]:
    """Every form of every listed noun, in lower case."""
    forms = {}
    for term, neutral, *irregular in wordlists.rows("flags/marked-nouns.tsv"):
        has_twin = term.endswith("man") and not term.endswith("woman")
        for singular in (term, term.removesuffix("man") + "woman") if has_twin else (term,):
            forms[singular] = MarkedNoun(singular, False, neutral)
            forms[pluralise(singular)] = MarkedNoun(
                singular, True, irregular[0] if irregular else neutral + "s"
            )
    return forms
