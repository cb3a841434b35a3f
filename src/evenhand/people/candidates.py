"""The words that could be a person, by a test far cheaper than the encoder, which need read nothing else."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Token

from evenhand.english import lexicon, wordlists
from evenhand.people.encoding import WORDS_REMEMBERED, word_pieces

Flags = NDArray[np.bool_]
_SPEAKING = {"say", "ask", "reply", "answer", "cry", "shout", "laugh", "think"}
_NOUNS_A_NAME = 3
_LABEL = re.compile(
    r"(?:fig(?:ure)?|table|activity|example|step|page|chapter|unit|eq)s?\W{0,2}\(?\d", re.IGNORECASE
)
_SYMBOL = re.compile(r"i[ivx]+|vi+|[a-z]{1,2}[A-Z\d]\.?")
_OF_THINGS = (
    "tion",
    "sion",
    "ment",
    "ness",
    "ity",
    "ism",
    "ance",
    "ence",
    "sis",
    "ogy",
    "ide",
    "ium",
    "ship",
)


def could_be_people(doc: Doc, speakers: Iterable[tuple[int, int]] = ()) -> Flags:
    """For each token. `speakers` are the offsets of a script's labels."""
    tokens = list(doc)
    labels = {token.i for token in tokens if _is_a_label(token)}
    nouns = Counter(token.lower_ for token in tokens if token.pos_ == "NOUN" and token.is_lower)
    names = Counter(token.lower_ for token in tokens if token.pos_ == "PROPN" and token.i not in labels)
    # A story may give anything a voice or a name, but one "Water" in a heading makes no character of water.
    cast = {word for word, uses in names.items() if uses * _NOUNS_A_NAME >= nouns[word]}
    cast |= {token.lower_ for token in tokens if token.dep_ == "nsubj" and token.head.lemma_ in _SPEAKING}
    fitting = (_could_be_one(t) or (t.pos_ == "NOUN" and t.lower_ in cast) for t in tokens)
    possible = np.array([fits and index not in labels for index, fits in enumerate(fitting)], bool)
    possible[np.isin(doc.to_array("IDX"), [start for start, _ in speakers])] = True
    return possible


def with_their_joints(doc: Doc, flags: Flags) -> Flags:
    """Also what may lie inside a mention: the "van" and the "J." of a name, and the halves of "co-worker"."""
    words = [token.text for token in doc]
    near = np.pad(np.array([word[0].isupper() for word in words], bool), 2)
    is_inside = (near[:-4] | near[1:-3]) & (near[3:-1] | near[4:])
    hyphens = np.pad(np.array([word == "-" for word in words], bool), 1)
    wanted: Flags = flags | near[2:-2] | is_inside | hyphens[:-2] | hyphens[1:-1] | hyphens[2:]
    return wanted


def in_peopled_sentences(doc: Doc, flags: Flags) -> Flags:
    starts = [sentence.start for sentence in doc.sents]
    return np.repeat(np.logical_or.reduceat(flags, starts), np.diff([*starts, len(doc)])) if starts else flags


def _could_be_one(token: Token) -> bool:
    if (is_one := _by_spelling(token.lower_)) is not None:
        return is_one
    if token.pos_ == "PROPN" or (not token.is_lower and not _opens_plainly(token)):
        return True
    is_listed = _is_a_word_for_people(token.lower_, token.lemma_, token.pos_ == "NOUN")
    return is_listed and _could_be_a_noun(token)


@lru_cache(WORDS_REMEMBERED)
def _by_spelling(word: str) -> bool | None:
    """None for a word that depends on its use."""
    if len(word) < 2 or not any(map(str.isalpha, word)):
        return False
    is_known = lexicon.title_gender(word) or lexicon.gendered_noun(word) or lexicon.kin_tie(word)
    return True if is_known or word in lexicon.pronouns() else None


def _is_a_label(token: Token) -> bool:
    """As in "Fig. 3", "(iii)" and "5 mL"."""
    if token.is_title:
        return bool(_LABEL.match(token.doc[token.i : token.i + 4].text))
    return bool(_SYMBOL.fullmatch(token.text))


def _could_be_a_noun(token: Token) -> bool:
    """The parser takes "the cook" for a verb now and then, and only guesses at a word alone in a cell."""
    before, after = token.doc[max(token.i - 1, 0) : token.i].text, token.doc[token.i + 1 : token.i + 2].text
    is_alone = not before.strip() and not after.strip()
    return token.pos_ in ("NOUN", "ADJ") or before.lower() in ("a", "an", "the") or is_alone


def _opens_plainly(token: Token) -> bool:
    """A common word, which has its capital only because it comes first."""
    is_first = token.i == 0 or not token.nbor(-1).is_alpha
    is_a_name = (
        lexicon.first_name_gender((token.lower_,)) != "unknown" or token.lower_ in lexicon.local_names()
    )
    return is_first and (token.is_stop or not is_a_name) and len(word_pieces(token.lower_)) == 1


@lru_cache(WORDS_REMEMBERED)
def _is_a_word_for_people(word: str, lemma: str, is_a_noun: bool) -> bool:
    """Whatever the encoder's vocabulary lacks could be, if it is a noun and has no ending of a thing's."""
    forms = {word, lemma.lower()}
    if forms & wordlists.words("person-words.txt") or forms & wordlists.words("animals.txt"):
        return True
    return is_a_noun and all(len(word_pieces(form)) > 1 for form in forms) and not lemma.endswith(_OF_THINGS)
