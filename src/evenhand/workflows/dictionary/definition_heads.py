"""Finds the root of a definition: the head noun of its opening phrase, such as *man* in "a man who...".

A parser trained on sentences often takes a participle or a later noun for the root of such a
fragment. So the phrase is cut at its first function word, put in a sentence and tagged. That also
leaves a fraction of the words to tag, as thousands of definitions open alike.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from spacy.tokens import Doc

from evenhand.english.assets import load_parser
from evenhand.workflows.dictionary.senses import spelling
from evenhand.workflows.dictionary.vocabulary import is_person_word, words

LONGEST_OPENING = 16

_ASIDE = re.compile(r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]|(?<!\S)/[^\s/][^/]{0,40}/(?![^\s,;])")
_WORD = re.compile(r"['’]s\b|(?:\w\.){2,}|(?:St|Mr|Mrs|Dr)\.|\w+(?:-\w+|['’](?!s\b)\w+)*|[;:,./—]|--")
_JOINERS = (",", "and", "or", "/")
_CARRIER = ("It", "is")
_FOLLOWS_A_NOUN = ("VBN", "VBD", "VBG", "VBZ", "RB", "RBR", "RBS", "JJ", "JJR", "JJS")


class Word(NamedTuple):
    text: str
    lower: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Opening(NamedTuple):
    phrase: tuple[Word, ...]
    rest: tuple[Word, ...]
    """From the word that ends the phrase to the end of the clause."""
    wrapper: tuple[Word, ...] = ()
    """What comes before the phrase, such as "one of"."""

    @property
    def sentence(self) -> tuple[str, ...]:
        """What the tagger sees. A definition's capital first letter would pass for a name's."""
        texts = [w.lower if w.lower in words("determiners") else w.text for w in self.phrase]
        return (*_CARRIER, *texts, *([self.rest[0].lower, "them"] if self.rest else ["."]))


class Head(NamedTuple):
    word: Word
    modifiers: tuple[Word, ...]
    tag: str


@dataclass(frozen=True)
class Root:
    """`heads` has several in "the wife or widow of..."; it is empty where no noun opens the definition."""

    opening: Opening
    heads: tuple[Head, ...]
    first_tag: str

    @property
    def are_alternatives(self) -> bool:
        """ "A king or ruler" may be either, while a "king and poet" is both."""
        between = (w.lower for w in self.opening.phrase if w.start < self.heads[-1].word.start)
        return "and" not in between or self.heads[0].tag == "NNS"


def without_asides(definition: str) -> str:
    """With spaces in place of a /pronunciation/ and of what is in brackets, so that offsets still hold."""
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), definition)


def words_of(text: str) -> list[Word]:
    return [
        Word(found[0], found[0].lower().replace("’", "'"), found.start()) for found in _WORD.finditer(text)
    ]


def openings(definition: str, headwords: Sequence[str] = ()) -> list[Opening]:
    """One for each clause, past usage labels and wrappers such as "an informal term for"."""
    clauses: list[list[Word]] = [[]]
    for word in words_of(without_asides(definition)):
        if word.text in ";:.—" or word.text == "--":
            if word.text == ":" and len(clauses) == 1 and _is_a_heading(clauses[0]):
                clauses.clear()
            clauses.append([])
        else:
            clauses[-1].append(word)
    found = []
    for clause in clauses:
        if not all(word.lower in words("labels") or not word.text[0].isalpha() for word in clause):
            found.append(_opening(_past_preamble(clause, headwords)))
    return found or [Opening((), ())]


def _is_a_heading(clause: list[Word]) -> bool:
    """ "Law:" and "in Greek folklore:" only say where the definition applies."""
    lowers = [word.lower for word in clause]
    return (
        len(lowers) < 6
        and not any(map(is_person_word, lowers))
        and lowers[:1] not in (["a"], ["an"], ["the"])
    )


def _past_preamble(clause: list[Word], headwords: Sequence[str]) -> list[Word]:
    """Drops "in ancient Rome,", "informal," and "A lawyer is"."""
    lowers = [word.lower for word in clause] + [""]
    if "," in lowers[:8] and lowers[0] in words("scene-setters"):
        return clause[lowers.index(",") + 1 :]
    labels = len(list(takewhile(words("labels").__contains__, lowers)))
    if labels and (
        lowers[labels] in (",", "/") or lowers[labels] in words("determiners") | words("pronoun-roots")
    ):
        return _past_preamble(clause[labels + (lowers[labels] in (",", "/")) :], headwords)
    copula = next((at for at, word in enumerate(lowers[:7]) if word in words("copulas")), None)
    if copula is not None:
        subject = " ".join(word for word in lowers[:copula] if word not in words("determiners"))
        if not subject or subject in map(spelling, headwords):
            return clause[copula + 1 + (lowers[copula + 1 : copula + 2] == ["to"]) :]
    return clause


def _opening(clause: list[Word]) -> Opening:
    start = 0
    for at, word in enumerate(clause):
        before = clause[at - 1].lower if at > start else ""
        if word.lower in words("determiners"):
            ends = bool(before) and before not in _JOINERS and before not in words("determiners")
        elif word.lower in words("before-to"):
            ends = before not in words("determiners") and [w.lower for w in clause[at + 1 : at + 2]] == ["to"]
        else:
            may_open = word.lower in words("labels") or word.lower in words("pronoun-roots")
            ends = word.lower in words("phrase-ends") and (bool(before) or not may_open)
        if ends and _is_wrapper([word.lower for word in clause[start : at + 1]], is_inner=start > 0):
            start = at + 1
        elif ends or at - start == LONGEST_OPENING:
            return Opening(tuple(clause[start:at]), tuple(clause[at:]), tuple(clause[:start]))
    return Opening(tuple(clause[start:]), (), tuple(clause[:start]))


def _is_wrapper(phrase: list[str], is_inner: bool) -> bool:
    """ "One of", "a kind of" and "a title given to" hand the root on to the noun that follows."""
    *before, last = phrase
    if last == "of":
        noun = before[-1] if before else ""
        return noun in words("before-of") or (is_inner and noun in words("groups"))
    if last == "to" and before[-1:] not in (["given"], ["applied"], ["referring"]):
        return False
    return last in ("for", "to") and not words("before-for").isdisjoint(before[-2:])


def find_roots(found: Iterable[Opening]) -> list[Root]:
    found = list(found)
    sentences = list(dict.fromkeys(opening.sentence for opening in found))
    tags = dict(zip(sentences, _tag(sentences), strict=True))
    own_tags = (tags[opening.sentence][len(_CARRIER) :] for opening in found)
    return [Root(opening, _heads(opening, own), own[0]) for opening, own in zip(found, own_tags, strict=True)]


def _tag(sentences: list[tuple[str, ...]]) -> list[list[str]]:
    if not sentences:
        return []
    nlp = load_parser()
    unused = [name for name in nlp.pipe_names if name not in ("tok2vec", "tagger")]
    docs = (Doc(nlp.vocab, words=list(sentence)) for sentence in sentences)
    return [[token.tag_ for token in doc] for doc in nlp.pipe(docs, disable=unused, batch_size=256)]


def _heads(opening: Opening, tags: list[str]) -> tuple[Head, ...]:
    phrase = opening.phrase
    end = next((at for at in range(1, len(phrase)) if _is_past_the_noun(phrase, tags, at)), len(phrase))
    while end and phrase[end - 1].lower in _JOINERS:
        end -= 1
    heads: list[Head] = []
    start = 0
    for at in range(end):
        word = phrase[at]
        if word.lower == "'s":  # "A man's servant" is not a man, and nor is "a king or queen's".
            heads, start = [], at + 1
        elif at == end - 1 or (phrase[at + 1].lower in _JOINERS and _is_noun(word, tags[at])):
            if word.lower not in _JOINERS:
                heads.append(Head(word, phrase[start:at], tags[at]))
            start = at + 1
    return tuple(heads)


def _is_noun(word: Word, tag: str) -> bool:
    return tag.startswith("NN") or word.lower == "one" or (tag != "JJ" and is_person_word(word.lower))


def _is_past_the_noun(phrase: tuple[Word, ...], tags: list[str], at: int) -> bool:
    """Whether this word starts what follows the head, as *skilled* does in "a man skilled in..."."""
    word, before = phrase[at], phrase[at - 1]
    is_last = at == len(phrase) - 1
    if word.lower in (*_JOINERS, "'s") or is_person_word(word.lower):
        return False
    if before.lower in words("pronoun-roots") and (at == 1 or before.lower != "one"):
        return (
            before.lower != "one" or tags[at] in ("VBN", "VBD", "VBG", "RB") or (is_last and tags[at] == "JJ")
        )
    if (
        at == len(phrase) - 2
        and word.lower.endswith("ing")
        and phrase[-1].lower in words("gendered-modifiers")
    ):
        return phrase[-1].lower.endswith("men")  # "A professional dancing girl", but "a person hating women".
    if before.lower == "," and at > 1:
        return tags[at] in ("VBN", "VBG", "RB") and tags[at - 2].startswith("NN")
    if before.text.islower() and is_person_word(before.lower):
        is_participle = word.lower.endswith(("ed", "ing")) or tags[at] == "VBN"
        if is_participle or (tags[at] in _FOLLOWS_A_NOUN and tags[at - 1] != "JJ"):
            return True
    if tags[at] not in _FOLLOWS_A_NOUN or not tags[at - 1].startswith("NN"):
        return False
    # In "United States professional golfer" the head is still to come.
    return is_last or (before.text.islower() and tags[at] != "JJ") or tags[at] in ("VBN", "VBD", "RB")
