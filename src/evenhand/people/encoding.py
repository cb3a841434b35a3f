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

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

WINDOW = 256
LEFT_CONTEXT = 64
MAX_PIECES_A_WORD = 8
CLS, SEP = 101, 102
LABEL_SLOTS = 1021
TOKEN_FEATURE_SLOTS = 2 * LABEL_SLOTS + 16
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


@lru_cache(maxsize=200_000)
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
    return stand_in | {pluralise(word): pluralise(one) for word, one in stand_in.items()}


def blind_word(token: Token) -> str:
    word = token.lower_
    if word in lexicon.pronouns() and lexicon.pronouns()[word][0] != "unknown":
        return BLIND_PRONOUNS[lexicon.pronoun_case(token)]
    if word.rstrip(".") in lexicon.HONORIFICS and (word != "miss" or not token.is_lower):
        return "mr." if word.endswith(".") else "mr"
    return blind_nouns().get(word) or word.replace("woman", "man").replace("women", "men")


def token_pieces(doc: Doc) -> list[tuple[int, ...]]:
    words = [blind_word(token) for token in doc]
    for index, word in enumerate(words):
        if index and word in ("n't", "n’t"):  # the encoder was pretrained on "don ' t"
            words[index - 1 : index + 1] = [words[index - 1] + "n", "'t"]
        elif index and word.count("\n") > 1 and words[index - 1].isalnum():  # the end of a heading
            words[index] = "."
    return [word_pieces(word) for word in words]


def token_features(doc: Doc) -> Ints:
    """Letter case, which the encoder is blind to, and the parser's tag and dependency."""
    shapes = [
        2 * (0 if t.is_lower else 1 if t.is_upper and len(t) > 1 else 2 if t.text[0].isupper() else 3)
        + bool(t.is_sent_start)
        for t in doc
    ]
    labels = (doc.to_array(["TAG", "DEP"]) % LABEL_SLOTS).astype(np.int64).reshape(-1, 2)
    return np.column_stack([np.array(shapes, np.int64) + 1, labels + np.array([16, 16 + LABEL_SLOTS])])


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
