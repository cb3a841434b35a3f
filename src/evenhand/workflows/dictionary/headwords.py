"""Whether a headword is marked for a sex, belongs to one, or is anyone's, and what to use instead."""

import re
from functools import cache

from evenhand.english import wordlists
from evenhand.english.marked_nouns import marked_nouns, names_a_role
from evenhand.workflows.dictionary.markers import marked
from evenhand.workflows.dictionary.persons import PersonIndex
from evenhand.workflows.dictionary.senses import Sense, spelling
from evenhand.workflows.dictionary.vocabulary import is_person_word, listed, stated_gender, words


@cache
def neutral_wordings() -> dict[str, str]:
    """For each term that the marked-term rule lists."""
    phrases = {row[0]: row[1] for row in wordlists.rows("flags/marked-phrases.tsv")}
    return phrases | {term: noun.neutral for term, noun in marked_nouns().items()}


def has_a_marker(headword: str) -> bool:
    """It ends in -man or -woman."""
    return (mark := marked(headword)) is not None and mark.marker != "person"


def is_gendered(headword: str) -> bool:
    word = spelling(headword)
    one_sex = wordlists.words("flags/one-sex.txt")
    return (
        has_a_marker(headword)
        or word in neutral_wordings()
        or word.endswith(listed("gendered-endings"))
        or any(stated_gender(part) or part in one_sex for part in (word, *re.split("[ -]", word)))
    )


def is_for_anyone(headword: str) -> bool:
    """A job, a role or a doer. A word that we do not know may well be of one sex, like "wench"."""
    word = spelling(headword)
    last = re.split("[ -]", word)[-1]
    is_known = names_a_role(word) or names_a_role(last) or is_person_word(last) or last in words("anyones")
    return (is_known or last.endswith(listed("doer-endings"))) and not is_gendered(headword)


def word_to_point_to(headword: str, sense: Sense, index: PersonIndex) -> str | None:
    """A synonym comes first, as our list cannot tell a fireman from a ship's fireman.

    Only one that we know as a plain word is offered, since synonyms include "flatfoot" and "lunatic".
    """
    if _disparages(sense):
        return None
    usual = neutral_wordings().get(spelling(headword))
    if usual in sense.headwords:
        return usual
    plain = [word for word in sense.headwords if _is_plain(word) and not _may_offend(word, index)]
    return min(plain, key=lambda word: not word.endswith("person"), default=usual)


def _is_plain(synonym: str) -> bool:
    word = spelling(synonym)
    is_known = names_a_role(word) or names_a_role(word.split()[-1]) or word.endswith("person")
    return is_known and not is_gendered(synonym)


def _disparages(sense: Sense) -> bool:
    """It is labelled so, or names people by something that they are insulted for."""
    said = re.findall(r"\w+", " ".join((sense.definition, *sense.headwords)).lower())
    return not (words("disparaging") | words("offensive")).isdisjoint(said)


def _may_offend(synonym: str, index: PersonIndex) -> bool:
    """In any of its senses, since a reader may take it in another."""
    return any(_disparages(person.sense) for person in index.senses(spelling(synonym)))
