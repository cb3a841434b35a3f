"""The gender that a definition states: by its root, the root's modifier, or the entry for its root."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from evenhand.workflows.dictionary.definition_heads import Head, Root, Word
from evenhand.workflows.dictionary.persons import Person, PersonIndex
from evenhand.workflows.dictionary.senses import Sense
from evenhand.workflows.dictionary.vocabulary import GenderOf, words

_WHO_IS = re.compile(r"who (?:is|identifies as) (?:an? )?(?P<cue>\S+)(?:$| (?:and|who) )")
_NEITHER = re.compile(
    r"who(?:se gender(?: identity)?)? (?:is|identifies|does)(?: as)? "
    r"(?P<cue>neither|not)(?: (?:identify|exclusively|solely|entirely|only|as|either|a))* "
    r"(?:male|female|man|woman) n?or(?: (?:exclusively|solely|entirely|as|a))* (?:male|female|man|woman)\b"
)


class Label(NamedTuple):
    gender: str
    evidence: str
    chain: tuple[str, ...]
    """The words that lead to the gender: ("horseman", "man") for "a horseman skilled at...". """
    word: Word | None = None
    """The first of them, where it stands in the definition."""


class Labeller:
    """Labels every kind of person, and then reads any other root in the light of those labels."""

    def __init__(self, people: Sequence[Person], index: PersonIndex, gender_of: GenderOf) -> None:
        self.labels: dict[Person, Label] = {}
        self._index = index
        self._gender_of = gender_of
        waiting = [person for person in people if not person.is_name]
        while found := {
            person: label for person in waiting if (label := self.read(person.sense, person.root))
        }:
            self.labels |= found
            waiting = [person for person in waiting if person not in found]

    def read(self, sense: Sense, root: Root) -> Label | None:
        if not root.heads:
            return None
        if said := self._of_clause(root):
            return said
        if feminine := next((word for word in root.opening.wrapper if word.lower == "feminine"), None):
            return Label("female", "modifier", (feminine.lower,), feminine)  # "Feminine of steward"
        # In "a brave or noble man" the tagger may offer "brave" as a head.
        heads = [head for head in root.heads[:-1] if self._index.has(head.word.lower)] + list(root.heads[-1:])
        stated = [self._of_head(sense, head) for head in heads]
        shared = self._of_modifiers(heads[0])
        # "A female ruler or leader": the first head's modifier covers the rest.
        if root.are_alternatives and None in stated and not shared:
            return None
        return agreed(sorted((label for label in stated if label), key=lambda label: len(label.chain)))

    def _of_clause(self, root: Root) -> Label | None:
        """ "A landlord who is a woman", and "a person whose gender is neither male nor female"."""
        rest = root.opening.rest
        text = " ".join(word.lower for word in rest)
        if found := _NEITHER.match(text):
            return Label(
                "nonbinary",
                "clause",
                (text[found.start("cue") : found.end()],),
                rest[text.count(" ", 0, found.start("cue"))],
            )
        found = _WHO_IS.match(text)
        if (
            found
            and found["cue"] in words("gendered-modifiers")
            and (gender := self._gender_of(found["cue"]))
        ):
            return Label(gender, "clause", (found["cue"],), rest[text.count(" ", 0, found.start("cue"))])
        return None

    def _of_head(self, sense: Sense, head: Head) -> Label | None:
        if _gendered_modifiers(head):
            return self._of_modifiers(head)
        if gender := self._gender_of(head.word.lower):
            return Label(gender, "root", (head.word.lower,), head.word)
        return self._inherited(sense, head)

    def _of_modifiers(self, head: Head) -> Label | None:
        return agreed(
            Label(gender, "modifier", (word.lower,), word)
            for word in _gendered_modifiers(head)
            if (gender := self._gender_of(word.lower))
        )

    def _inherited(self, sense: Sense, head: Head) -> Label | None:
        """The root's sense is the one that the source links to. With no link, all its senses must agree."""
        phrase = [word.lower for word in (*head.modifiers[-2:], head.word)]
        for word in (" ".join(phrase[start:]) for start in range(len(phrase))):
            meant = [other for other in self._index.senses(word) if other.sense is not sense]
            linked = [other for other in meant if other.sense.id in sense.broader]
            if meant and not linked and word in self._index.also_things:
                return None  # "A mythical bird" is not the bird that is slang for a woman.
            if meant:
                label = unanimous(linked or meant, self.labels)
                return label and Label(label.gender, "inherited", (word, *label.chain), head.word)
        return None


def _gendered_modifiers(head: Head) -> list[Word]:
    """A woman hater is not a woman, though a female lover is."""
    takes_an_object = head.word.lower in words("take-an-object")
    return [
        word
        for word in head.modifiers
        if word.lower in words("gendered-modifiers")
        and not (takes_an_object and (head.word.lower == "impersonator" or not word.lower.endswith("male")))
    ]


def agreed(labels: Iterable[Label | None]) -> Label | None:
    """The first label, unless another contradicts it."""
    given = [label for label in labels if label]
    return given[0] if len({label.gender for label in given}) == 1 else None


def unanimous(people: Sequence[Person], labels: Mapping[Person, Label]) -> Label | None:
    return agreed(map(labels.get, people)) if all(person in labels for person in people) else None
