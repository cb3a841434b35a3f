"""Decides which senses are people, and which of those are proper names, where the source does not say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evenhand.english import wordlists
from evenhand.workflows.dictionary.definition_heads import Head, Opening, Root, find_roots, openings
from evenhand.workflows.dictionary.senses import Sense, spelling
from evenhand.workflows.dictionary.vocabulary import is_person_word, words

MOSTLY_PEOPLE = 0.75
"""The share of a word's senses that must be people for it to mean a person in other definitions."""

MOSTLY_CAPITALISED = 0.8
"""Past this share of headwords, a capital letter is the house style and does not mark a name."""

_LIFE = re.compile(
    r"\((?:c\.|ca\.|circa)? ?\??\d{1,4}s?\??(?: ?B\.?C\.?E?)? ?[-–] ?\??\d{0,4}\??[ A-E.]*\)"
    r"|\b(?:born|died)(?: \w+){0,4} \d{3,4}\b"
)
_FROM_A_STORY = re.compile(r"^\([^)]*(?:mythology|Testament|legend)\)")
_RESTATED = re.compile(r"; (?:someone|somebody|an? (?:person|man|woman)|one) who\b")


@dataclass(frozen=True, eq=False)
class Person:
    """A sense that means a person."""

    sense: Sense
    root: Root
    is_name: bool
    is_particular: bool
    """A name, or worded like one although the source does not say so."""


class PersonIndex:
    """The senses of each headword that mean a kind of person."""

    def __init__(self, people: Iterable[Person], senses: Iterable[Sense]) -> None:
        self.by_word: defaultdict[str, list[Person]] = defaultdict(list)
        of_people = set()
        for person in people:
            of_people.add(person.sense)
            for word in () if person.is_name else dict.fromkeys(map(spelling, person.sense.headwords)):
                self.by_word[word].append(person)
        things = (
            sense for sense in senses if sense not in of_people and sense.part_of_speech in (None, "noun")
        )
        self.also_things = self.by_word.keys() & (
            word.lower() for sense in things for word in sense.headwords
        )

    def senses(self, word: str) -> list[Person]:
        return self.by_word.get(word, [])

    def has(self, word: str) -> bool:
        return is_person_word(word) or word in self.by_word


def find_people(senses: Sequence[Sense]) -> list[Person]:
    """In the dictionary's order."""
    stated = [sense for sense in senses if sense.is_person]
    roots = dict(zip(stated, find_roots(map(_first_opening, stated)), strict=True)) | _infer(senses)
    capitals = sum(sense.headwords[0][:1].isupper() for sense in senses)
    capitals_tell = capitals < MOSTLY_CAPITALISED * len(senses)
    people = []
    for sense in filter(roots.__contains__, senses):
        is_like_a_name = _is_like_a_name(sense, roots[sense], capitals_tell)
        is_name = is_like_a_name if sense.is_name is None else sense.is_name
        people.append(Person(sense, roots[sense], is_name, is_name or is_like_a_name))
    return people


def _first_opening(sense: Sense) -> Opening:
    return openings(sense.definition, sense.headwords)[0]


def _infer(senses: Sequence[Sense]) -> dict[Sense, Root]:
    """A word that this dictionary mostly defines as a person makes people of the senses that it defines."""
    nouns = [sense for sense in senses if sense.part_of_speech in (None, "noun")]
    waiting = {sense: _first_opening(sense) for sense in nouns if sense.is_person is None}
    if not waiting:
        return {}
    all_senses = Counter(spelling(word) for sense in nouns for word in sense.headwords)
    as_people = Counter(spelling(word) for sense in nouns if sense.is_person for word in sense.headwords)
    roots: dict[Sense, Root] = {}
    found: dict[Sense, Root] = {}
    while True:
        learnt = {word for word, count in as_people.items() if count >= MOSTLY_PEOPLE * all_senses[word]}
        learnt -= words("not-people")
        # Most openings hold no word for a person, and so are never tagged.
        hopeful = [sense for sense, opening in waiting.items() if _may_be_a_person(sense, opening, learnt)]
        roots.update(zip(hopeful, find_roots(map(waiting.pop, hopeful)), strict=True))
        new = [s for s, root in roots.items() if s not in found and _is_person(s, root, learnt)]
        if not new:
            return found
        found.update((sense, roots[sense]) for sense in new)
        kinds = (sense for sense in new if not _is_like_a_name(sense, roots[sense], capitals_tell=False))
        as_people.update(spelling(word) for sense in kinds for word in sense.headwords)


def _may_be_a_person(sense: Sense, opening: Opening, learnt: set[str]) -> bool:
    lowers = (word.lower for word in opening.phrase)
    return (
        any(word in learnt or word in words("pronoun-roots") or is_person_word(word) for word in lowers)
        or _next_word(opening) in ("who", "whom")
        or _has_a_life(sense)
        or bool(_RESTATED.search(sense.definition))
    )


def _is_person(sense: Sense, root: Root, learnt: set[str]) -> bool:
    if _RESTATED.search(sense.definition):
        return True
    if not root.heads:
        return False
    opening, head = root.opening, root.heads[-1]
    has_article = opening.phrase[0].lower in words("determiners")
    if head.word.lower in words("pronoun-roots"):  # Not the verb's object in "help someone who...".
        is_alone = len(opening.phrase) == 1 and _next_word(opening) not in ("who", "whose", "whom")
        return not head.modifiers[has_article:] and not (head.word.lower in ("one", "he", "she") and is_alone)
    if _has_a_life(sense) and not has_article:
        return True
    if _is_a_group(sense, root) or not (has_article or _is_a_bare_noun_phrase(root)):
        return False
    following = _next_word(opening)
    if following in ("who", "whom"):
        return True
    is_a_species = any(word.lower in ("genus", "species") for word in opening.rest[:5])
    return not is_a_species and any(_means_a_person(head, following, learnt) for head in root.heads)


def _is_a_group(sense: Sense, root: Root) -> bool:
    """ "Muckrakers: journalists who..." is the plural of a person, while "press: journalists" is not."""
    head = root.heads[-1]
    is_plural = head.tag in ("NNS", "NNPS") and root.opening.phrase[0].lower not in ("a", "an")
    if is_plural and _next_word(root.opening) == "who" and sense.headwords[0].endswith(("s", "men")):
        return False
    is_collective = head.word.lower in wordlists.words("collective-nouns.txt") | words("groups")
    return (is_collective or is_plural) and not root.opening.wrapper


def _is_a_bare_noun_phrase(root: Root) -> bool:
    """ "English poet" and "wife of Zeus" are; "cook slowly" and "make official" are not."""
    opening, first = root.opening, root.heads[0]
    if opening.wrapper or _next_word(opening) in ("who", "whose", "of"):
        return True
    if first.word == opening.phrase[0]:
        return is_person_word(first.word.lower) and first.word.lower not in words("also-verbs")
    return root.heads[-1].tag.startswith("NN") and not root.first_tag.startswith(("VB", "RB", "IN"))


def _means_a_person(head: Head, following: str, learnt: set[str]) -> bool:
    word = head.word.lower
    if word in ("male", "female") and following in ("of", "is"):  # "The female of the lion"
        return False
    if is_person_word(word) or any(modifier.lower in ("woman", "man") for modifier in head.modifiers[-1:]):
        return True
    return word in learnt and following not in ("that", "which")


def _next_word(opening: Opening) -> str:
    return opening.rest[0].lower if opening.rest else ""


def _has_a_life(sense: Sense) -> bool:
    return sense.headwords[0][:1].isupper() and bool(_LIFE.search(sense.definition))


def _is_like_a_name(sense: Sense, root: Root, capitals_tell: bool) -> bool:
    """ "An English poet (1608-1674)" and "the Greek god of war" are names; "a native of Kent" is not."""
    if not any(word[:1].isupper() for word in sense.headwords) or not root.heads:
        return False
    first = root.opening.phrase[0]
    is_a_kind = first.lower in words("pronoun-roots") or root.heads[0].word.lower in words("kinds-of-people")
    is_indefinite = first.lower in ("a", "an", "any", "those") or root.heads[0].tag in ("NNS", "NNPS")
    if is_a_kind and (is_indefinite or first == root.heads[0].word):
        return False
    if _LIFE.search(sense.definition) or (
        _FROM_A_STORY.search(sense.definition) and (capitals_tell or not is_indefinite)
    ):
        return True
    if is_a_kind or is_indefinite:
        return False
    # Where every headword has a capital, only a name in the definition tells "Hera" from "Chairman".
    return capitals_tell or any(
        word.text[0].isupper() for word in (*root.opening.phrase, *root.opening.rest)[1:]
    )
