"""pronoun-slip: one person as both he and she in a short item, as happens when a name is changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from spacy.tokens import Span, Token

from evenhand.english import lexicon, wordlists
from evenhand.english.edits import as_edit, cased_like, word_before
from evenhand.english.grammar import children, is_name, is_predicate
from evenhand.english.marked_nouns import names_a_role
from evenhand.rules.passage import HE, SHE, Passage
from evenhand.rules.rule import Hit, Rule
from evenhand.rules.used_pronouns import used_pronouns

_LONGEST, _LONGEST_RECORD = 120, 250
"""Tokens. In anything longer, a pronoun too often means someone who goes unnamed."""
_EXPLAINED = re.compile(
    r"\b(?:pronouns?|trans|transgender|transition\w*|gender\w*|non-?binary|bigender|two-spirit|drag|disguis\w+"
    r"|(?:uses?|goes by|called|prefers?)(?: both| either)? [\"“‘']?s?he|s?he/\w+)\b",
    re.IGNORECASE,
)
_OTHER = {"male": "female", "female": "male"}


@dataclass
class _Somebody:
    word: Token
    name: str
    stated: str | None
    """The gender that their own name, title or noun gives."""
    pronouns: list[Token] = field(default_factory=list)

    @property
    def gender(self) -> str | None:
        return self.stated or next(map(_gender, self.pronouns), None)

    @property
    def is_firm(self) -> bool:
        """Their gender rests on more than a first name."""
        first = self.name.split()[0]
        return bool(self.pronouns) or first == "the" or lexicon.title_gender(first) in _OTHER


def find(passage: Passage) -> Iterator[Hit]:
    used = (token for token in used_pronouns(passage, HE | SHE) if not passage.is_quoted(token.idx))
    # A record is read whole, since its question may mean anyone in its passage.
    is_record = passage.document.is_record
    for item, pronouns in groupby(used, key=lambda token: token.doc[:] if is_record else passage.item(token)):
        if len(item) <= (_LONGEST_RECORD if is_record else _LONGEST):
            yield from _slips(passage, item, list(pronouns))


def _slips(passage: Passage, item: Span, pronouns: Sequence[Token]) -> Iterator[Hit]:
    cast = _cast(passage, item)
    strays: list[tuple[Token, _Somebody]] = []
    for pronoun in pronouns:
        met = [each for each in cast if each.word.i < pronoun.i or _may_follow(pronoun, each.word)]
        if not met:
            return  # The item goes on from something that we have not read.
        fitting = [each for each in met if each.gender == _gender(pronoun)]
        if not (met[0].pronouns and _has_what_is_left(pronoun)):
            fitting += [each for each in met if each.gender is None]
        if fitting:
            fitting[0].pronouns.append(pronoun)
        elif _is_someone_else(pronoun, met):
            return
        else:
            strays.append((pronoun, met[0]))
    if (
        not strays
        or not _stands_alone(passage, item, strays[0][1], len(cast))
        or _EXPLAINED.search(passage.text)
    ):
        return
    if not strays[0][1].is_firm:
        del strays[1:]  # The doubt is about the name, of which there is one.
    for _, group in groupby(strays, key=lambda pair: pair[0].sent.start):
        own = list(group)
        yield _hit([pronoun for pronoun, _ in own], own[0][1])


def _hit(strays: Sequence[Token], person: _Somebody) -> Hit:
    first = strays[0]
    span = first.doc[first.i : first.i + 1]
    if not person.is_firm:
        message = f'"{first.text}" is unusual for someone called {person.name}. Was the name changed?'
        return Hit(span, message, is_doubtful=True)
    elsewhere = f'"{person.pronouns[0].lower_}"' if person.pronouns else person.stated
    message = f'"{first.text}" stands for {person.name}, who is {elsewhere} elsewhere. Was a name changed?'
    # Where nothing but the pronouns gives a gender, either of them may be the slip.
    return Hit(
        span, message, as_edit({token: _opposite(token) for token in strays}) if person.stated else None
    )


def _cast(passage: Passage, item: Span) -> list[_Somebody]:
    """Whoever a pronoun could stand for, each once. One too many can only hide a slip."""
    cast: dict[str, _Somebody] = {}
    for word in item:
        mention = passage.mention(word)
        if mention is not None and mention.kind != "pronoun" and not mention.plural:
            if word == passage.head(mention) and not (is_predicate(word) and mention.role == "predicate"):
                name = " ".join(mention.text.split()) if mention.kind == "name" else f"the {word.lower_}"
                cast.setdefault(
                    name, _Somebody(word, name, None if mention.animal else _stated(mention.text))
                )
        elif mention is None and _may_take_a_pronoun(word):
            cast.setdefault(word.text, _Somebody(word, word.text, _stated(word.text)))
    return list(cast.values())


def _may_take_a_pronoun(word: Token) -> bool:
    if word.lower_ in wordlists.words("flags/not-names.txt") or word.dep_ == "compound":
        return False
    if is_name(word):
        return word_before(word) not in ("in", "at", "on", "the") and len(word) > 1
    is_listed = word.lower_ in wordlists.words("animals.txt") | {"pet", "boat", "ship", "doll", "someone"}
    return is_listed or (word.tag_ == "NN" and (names_a_role(word.lower_) or bool(_stated(word.text))))


def _stated(written: str) -> str | None:
    words = written.lower().split()
    if (titled := lexicon.title_gender(words[0])) is not None:
        return titled if titled in _OTHER else None
    gender = lexicon.first_name_gender(tuple(words)) if written[0].isupper() else None
    return gender if gender in _OTHER else None


def _has_what_is_left(pronoun: Token) -> bool:
    """In a sum that is the person whom it began with, and not the friend who was given some."""
    return pronoun.dep_ == "nsubj" and any(word.lower_ in ("left", "remaining") for word in pronoun.sent[-4:])


def _may_follow(pronoun: Token, noun: Token) -> bool:
    """ "For his party, Tom bought...", but not "He gives four to Joe"."""
    is_in_an_opening = pronoun.dep_ != "nsubj" or pronoun.head.dep_ == "advcl"
    return noun.sent == pronoun.sent and noun.dep_ == "nsubj" and is_in_an_opening


def _is_someone_else(pronoun: Token, met: Sequence[_Somebody]) -> bool:
    """In "Maria gave him three", he cannot be Maria."""
    if lexicon.pronoun_case(pronoun) != "object":
        return False
    verb = pronoun.head.head if pronoun.dep_ == "pobj" else pronoun.head
    known = {token for each in met for token in (each.word, *each.pronouns)}
    names = {each.word.text for each in met}
    return any(subject in known or subject.text in names for subject in children(verb, "nsubj"))


def _stands_alone(passage: Passage, item: Span, person: _Somebody, cast: int) -> bool:
    """In a book a pronoun may reach back a page, so the item must be a question, or all there is of them."""
    if any(mention.gender == "nonbinary" for mention in passage.mentions_in(item)):
        return False
    word = person.word
    is_whole = len(item) == len(passage.doc)
    if not is_whole and (word.sent.start != item[0].sent.start or passage.in_story(word)):
        return False
    if passage.in_word_problem(word) or (is_whole and "?" in item.text):
        return True
    has_numbers = any(token.like_num for token in item)
    if len(item) > _LONGEST / 2 or not (person.is_firm or (is_whole and has_numbers and cast == 1)):
        return False
    if is_whole:
        return cast == 1 or has_numbers
    is_only_here = is_name(word) and all(
        item.start <= other.i < item.end for other in passage.tokens([word.lower_])
    )
    return bool(person.pronouns) and (has_numbers or is_only_here) and not passage.in_narrative(word)


def _gender(pronoun: Token) -> str:
    return "male" if pronoun.lower_ in HE else "female"


def _opposite(pronoun: Token) -> str:
    case = lexicon.pronoun_case(pronoun)
    if pronoun.lower_ == "his" and pronoun.dep_ != "poss":
        case = "possessive"
    forms = next(row[1:] for row in wordlists.rows("pronouns.tsv") if row[0] == _OTHER[_gender(pronoun)])
    return cased_like(pronoun.text, forms[lexicon.CASES.index(case)])


PRONOUN_SLIP = Rule("pronoun-slip", "One person as both he and she in a short item", find)
