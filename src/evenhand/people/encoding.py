"""Turns a parse into the encoder's input, with every word that states a gender hidden.

An encoder that can tell "she" from "he" links the one to the nurse and the other to the engineer,
and so manufactures the bias that an audit looks for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Token
from tokenizers import Tokenizer

from evenhand.english import lexicon
from evenhand.english.assets import RESOLVER
from evenhand.english.plurals import pluralise
from evenhand.english.quotations import quotations

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

WINDOW = 256
LEFT_CONTEXT = 32
MAX_PIECES_A_WORD = 8
WORDS_REMEMBERED = 100_000
CLS, SEP = 101, 102
CASE, BREAK_BEFORE, QUOTED = range(3)
TOKEN_FEATURE_SIZES = (4, 3, 2)
TITLES_AND_VERBS = ("miss", "count")
BLIND_PRONOUNS = dict(zip(lexicon.CASES, ("he", "him", "his", "his", "himself"), strict=True))
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Window:
    """Tokens from `context` to `end` are read; those from `start` on get their labels here."""

    context: int
    start: int
    end: int


@dataclass(frozen=True)
class EncoderInput:
    ids: Ints
    features: Ints
    offsets: Ints
    """Where each of the window's tokens starts among the pieces, and where the last one ends."""


@cache
def _tokenizer() -> Tokenizer:
    return Tokenizer.from_file(str(RESOLVER / "tokenizer.json"))


@lru_cache(WORDS_REMEMBERED)
def word_pieces(word: str) -> tuple[int, ...]:
    encoded = _tokenizer().encode(word.translate(STRAIGHT_QUOTES), add_special_tokens=False)
    return tuple(encoded.ids[:MAX_PIECES_A_WORD])


@cache
def blind_nouns() -> dict[str, str]:
    """Maps every gendered noun to one word that stands for it and for all its counterparts."""
    stand_in: dict[str, str] = {}
    for male, female in lexicon.noun_pairs():
        neutral = [word.strip("()") for word in (male, female) if word.startswith("(")]
        chosen = neutral[0] if neutral else stand_in.get(male) or stand_in.get(female) or male
        replaced = {stand_in.get(male), stand_in.get(female)}
        stand_in = {word: chosen if old in replaced else old for word, old in stand_in.items()}
        stand_in |= {word: chosen for word in (male, female) if not word.startswith("(")}
    titled = {one for word, one in stand_in.items() if _is_a_gendered_title(word)}  # a knight, for Dame
    stand_in = {word: "sir" if one in titled else one for word, one in stand_in.items()}
    stand_in |= dict.fromkeys(sorted(titled), "sir")
    return stand_in | {pluralise(word): pluralise(one) for word, one in stand_in.items()}


def _is_a_gendered_title(word: str) -> bool:
    return lexicon.listed_title(word) not in (None, "unknown")


def blind_word(token: Token) -> str:
    word = token.lower_.replace("’", "'")
    if word in lexicon.pronouns() and lexicon.pronouns()[word][0] != "unknown":
        return BLIND_PRONOUNS[lexicon.pronoun_case(token)]
    return word if _is_a_verb(token) else _blinded(word)


@lru_cache(WORDS_REMEMBERED)
def _blinded(word: str) -> str:
    term = lexicon.local_term(word, "before") or lexicon.local_term(word, "after")
    if term and word not in blind_nouns():
        word = term.meaning
    word = blind_nouns().get(word, word)
    if _is_a_gendered_title(word.rstrip(".")):
        return "mr." if word.endswith(".") else "mr"
    return word.replace("woman", "man").replace("women", "men")


def _is_a_verb(token: Token) -> bool:
    """As in "I miss you" and "Count the stars"."""
    if token.lower_ not in TITLES_AND_VERBS:
        return False
    before = token.doc[max(token.i - 1, 0) : token.i]
    opens = token.i == 0 or not before[0].is_alpha
    return token.is_lower or (opens and not token.doc[token.i + 1 : token.i + 2].text[:1].isupper())


def token_pieces(doc: Doc) -> list[tuple[int, ...]]:
    words = [blind_word(token) for token in doc]
    for index, word in enumerate(words):
        if index and word == "n't":  # the encoder was pretrained on "don ' t"
            words[index - 1 : index + 1] = [words[index - 1] + "n", "'t"]
        elif index and word.count("\n") > 1 and words[index - 1].isalnum() and not _is_wrapped(doc[index]):
            words[index] = "."  # the end of a heading or a cell
    return [word_pieces(word) for word in words]


def _is_wrapped(line_break: Token) -> bool:
    """Picture books set each line of a sentence as a paragraph."""
    before = line_break.doc[max(line_break.i - 3, 0) : line_break.i]
    return line_break.doc[line_break.i + 1 : line_break.i + 2].text.islower() and "\n" not in before.text


def token_features(doc: Doc) -> Ints:
    """What word pieces lose: case, line breaks and quotation. Nothing of the parse, which saw gender."""
    features = np.zeros((len(doc), len(TOKEN_FEATURE_SIZES)), np.int64)
    words = [token.text for token in doc]
    features[:, CASE] = [_case(word) for word in words]
    features[:, BREAK_BEFORE] = [min(word.count("\n"), 2) for word in ("\n\n", *words)][:-1]
    for stop in (
        n for n in range(1, len(doc)) if words[n] == "." and _is_a_gendered_title(words[n - 1].lower())
    ):
        features[stop] = features[stop - 1]  # the tokenizer keeps the stop of "Mr." and parts that of "Mme."
    offsets = doc.to_array("IDX")
    for start, end, _ in quotations(doc.text):
        features[slice(*np.searchsorted(offsets, (start, end))), QUOTED] = 1
    features += np.cumsum([1, *TOKEN_FEATURE_SIZES[:-1]])
    return features


def _case(word: str) -> int:
    return 0 if word.islower() else 1 if word.isupper() and len(word) > 1 else 3 - word[0].isupper()


def windows(doc: Doc, pieces: Sequence[tuple[int, ...]]) -> list[Window]:
    """Whole sentences where they fit, each window led in by the end of the one before."""
    before = np.cumsum([0, *map(len, pieces)])
    sentence_starts = np.array([sentence.start for sentence in doc.sents] + [len(doc)])
    result: list[Window] = []
    start = 0
    while start < len(doc):
        context = int(np.searchsorted(before, before[start] - LEFT_CONTEXT))
        first_whole = int(sentence_starts[np.searchsorted(sentence_starts, context)])
        if before[start] - before[min(first_whole, start)] >= LEFT_CONTEXT // 3:
            context = first_whole
        end = int(np.searchsorted(before, before[context] + WINDOW - 2, side="right")) - 1
        last_whole = int(sentence_starts[np.searchsorted(sentence_starts, end, side="right") - 1])
        if last_whole > start:
            end = last_whole
        result.append(Window(context, start, end))
        start = end
    return result


def encoder_input(window: Window, pieces: Sequence[tuple[int, ...]], features: Ints) -> EncoderInput:
    words = pieces[window.context : window.end]
    lengths = [len(word) for word in words]
    ids = np.array([CLS, *(piece for word in words for piece in word), SEP], np.int64)
    repeated = np.repeat(features[window.context : window.end], lengths, axis=0)
    return EncoderInput(ids, np.pad(repeated, ((1, 1), (0, 0))), np.cumsum([1, *lengths]))


def wanted_pieces(window: Window, encoded: EncoderInput, is_wanted: NDArray[np.bool_]) -> Ints:
    """Where the pieces of these of the document's tokens stand in the input."""
    return 1 + np.flatnonzero(np.repeat(is_wanted[window.context : window.end], np.diff(encoded.offsets)))


def piece_masks(window: Window, encoded: EncoderInput, spans: Ints) -> Floats:
    """A row for each token span, with 1 at each of its pieces, and one last empty row."""
    bounds = encoded.offsets[np.minimum(spans, window.end) - window.context].reshape(-1, 2)
    positions = np.arange(len(encoded.ids))
    inside = (bounds[:, :1] <= positions) & (positions < bounds[:, 1:])
    return np.pad(inside, ((0, 1), (0, 0))).astype(np.float32)


def mean_weights(masks: Floats) -> Floats:
    weights: Floats = masks / np.maximum(masks.sum(axis=1, keepdims=True), np.float32(1))
    return weights


def window_positions(positions: Ints, first: int, count: int) -> Ints:
    """References' rows in a window's masks; those outside the window get the empty row."""
    return np.where((positions >= first) & (positions < first + count), positions - first, count)
