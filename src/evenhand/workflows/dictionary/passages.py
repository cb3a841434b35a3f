"""Shows each definition to the rules as a parsed passage with its people.

The dictionary's own words say who those are. The resolver, which learnt on running text, is not asked.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import cast

from spacy.tokens import Doc, Span, Token

from evenhand import rules
from evenhand.english import lexicon, wordlists
from evenhand.english.assets import load_parser
from evenhand.english.edits import word_after, word_before
from evenhand.english.grammar import children
from evenhand.english.marked_nouns import is_of_one_sex, names_a_role
from evenhand.schema.documents import DEFINITION, Document, Section
from evenhand.schema.flags import Flag
from evenhand.schema.mentions import Gender, Mention
from evenhand.schema.settings import Settings
from evenhand.workflows.dictionary.defined_gender import Label
from evenhand.workflows.dictionary.persons import Person, PersonIndex
from evenhand.workflows.dictionary.senses import Sense, spelling
from evenhand.workflows.dictionary.vocabulary import is_person_word, stated_gender, words

LONGEST_DEFINITION = 2_000
"""Characters that are parsed. Past that, an entry is an article."""

_ABOUT_SOMEONE = re.compile(r"(?<=[.:;] )(?:He|She|His|Her)\b[^.]*")
_LABEL = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])")


class Definitions:
    """Flags the definitions of one dictionary."""

    def __init__(
        self, people: Sequence[Person], index: PersonIndex, labels: Mapping[Person, Label], settings: Settings
    ) -> None:
        self._people = {person.sense: person for person in people}
        self._labels = labels
        # The measures count generic pronouns even where their rules are off, so nothing is left out yet.
        self._settings = Settings(enable=settings.enable)
        self._roles = {
            word
            for word, meant in index.by_word.items()
            # "Trustee", but not "dog" for its one human sense.
            if (word not in index.also_things or word.endswith(("er", "or", "ee")))
            and not any(person in labels for person in meant)
        }

    def flags(self, senses: Iterable[Sense]) -> dict[Sense, list[Flag]]:
        """In any definition but that of somebody in particular."""
        cues = rules.definition_cues(self._settings)
        chosen = [
            sense
            for sense in senses
            if not cues.isdisjoint(re.findall(r"[a-z]+", sense.definition.lower()))
            and not (self._people[sense].is_particular if sense in self._people else sense.is_name)
        ]
        docs = load_parser().pipe((_wording(sense, sense.definition) for sense in chosen), batch_size=64)
        return {
            sense: found
            for sense, doc in zip(chosen, docs, strict=True)
            if (found := self._flags(sense, doc, self._stated_gender(sense)))
        }

    def flags_if_reworded(self, sense: Sense, definition: str) -> list[Flag]:
        """Those of a new definition, which no longer states a gender."""
        return self._flags(sense, load_parser()(_wording(sense, definition)), None)

    def _flags(self, sense: Sense, doc: Doc, gender: str | None) -> list[Flag]:
        document = Document(sense.id, "", doc.text, (Section(0, len(doc.text), kind=DEFINITION),))
        mentions = list(self._mentions(doc))
        if gender or sense in self._people:  # The entry's own person comes before all that it mentions.
            mentions.insert(0, _mention(0, "", gender))
        return rules.find_flags(document, doc, mentions, self._settings)

    def _stated_gender(self, sense: Sense) -> str | None:
        label = self._labels.get(self._people[sense]) if sense in self._people else None
        is_stated = label and label.evidence != "inherited"
        return label.gender if label and is_stated else stated_gender(spelling(sense.headwords[0]))

    def _mentions(self, doc: Doc) -> Iterator[Mention]:
        label = _LABEL.match(doc.text)
        tokens = (token for token in doc if label is None or token.idx >= label.end())
        for is_capitalised, group in groupby(tokens, key=_is_capitalised):
            run = list(group)
            if is_capitalised and _is_a_name(name := doc[run[0].i : run[-1].i + 1]):
                yield Mention("", name.start_char, name.end_char, name.text, "name", person=name.text)
            else:
                yield from filter(None, map(self._noun, run))

    def _noun(self, token: Token) -> Mention | None:
        word = token.lower_
        if word in words("pronoun-roots") and word not in lexicon.pronouns():
            return (
                _mention(token.idx, token.text, None) if word != "one" or word_after(token) == "who" else None
            )
        if token.tag_ in ("NNS", "NNPS") or token.dep_ in ("compound", "amod"):
            return None
        modifiers = (other.lower_ for other in children(token, "amod", "compound"))
        said = (word, *(other for other in modifiers if other in words("gendered-modifiers")))
        gender = "male" if word in words("particular") else next(filter(None, map(stated_gender, said)), None)
        if gender or is_of_one_sex(token):
            return _mention(token.idx, token.text, gender or "unknown")
        if token.pos_ not in ("NOUN", "PROPN"):
            return None
        if word in wordlists.words("animals.txt") or word == "animal":
            return _mention(token.idx, token.text, None, animal=True)
        is_anyone = is_person_word(word) or names_a_role(word) or word in self._roles
        return _mention(token.idx, token.text, None) if is_anyone else None


def _wording(sense: Sense, definition: str) -> str:
    """Up to an example without quotation marks, as in "to move fast. He runs to school"."""
    definition = definition.replace("`", "‘")  # WordNet's opening quotation mark
    stems = tuple(
        word[: max(len(word) - 1, 3)] for each in sense.headwords for word in spelling(each).split()[:1]
    )
    for found in _ABOUT_SOMEONE.finditer(definition):
        if any(word.startswith(stems) for word in found[0].lower().split()[1:]):
            return definition[: min(found.start(), LONGEST_DEFINITION)]
    return definition[:LONGEST_DEFINITION]


def _mention(start: int, text: str, gender: str | None, animal: bool = False) -> Mention:
    """A noun with any `gender` is marked, even where it does not say which."""
    return Mention(
        *("", start, start + len(text), text, "noun"),
        person=f"{start}:{text}",
        gender=cast(Gender, gender or "unknown"),
        word=text.lower(),
        marked=gender is not None,
        animal=animal,
    )


def _is_capitalised(token: Token) -> bool:
    if token.is_sent_start and lexicon.first_name_gender((token.lower_,)) == "unknown":
        return False
    return token.text[0].isupper() and token.lower_ not in (*lexicon.pronouns(), *words("labels"))


def _is_a_name(run: Span) -> bool:
    """Not "a Muslim", "in Rome" or "English law"."""
    after = run.doc[run.end : run.end + 2]
    if after.text.lower() in ("and his", "or his", "and her", "or her") or word_after(run[-1]) in (
        "'s",
        "’s",
        "'",
    ):
        return word_before(run[0]) not in ("a", "an")
    if word_before(run[0]) in (*words("determiners"), "in", "at", "from"):
        return False
    return run[-1].dep_ not in ("amod", "compound") or word_after(run[-1]) in ("de", "von", "the")
