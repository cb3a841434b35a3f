"""Compiles labelled text into arrays, through the same code that prepares text in an audit."""

import pickle
import random
from dataclasses import dataclass
from itertools import islice

import numpy as np

from evenhand.english import lexicon, wordlists
from evenhand.people import candidates, encoding
from evenhand.people.pairs import Pairs, describe_pairs
from evenhand.people.parsing import parse
from evenhand.people.references import describe
from evenhand.people.speech import find_speech
from evenhand.people.tags import BEGIN, INSIDE, OUTSIDE
from training import augment, corpora, primers

IGNORED = -100


@dataclass
class Example:
    pieces: list
    token_features: np.ndarray
    is_wanted: np.ndarray
    windows: list
    tags: np.ndarray
    name_tokens: list
    spans: np.ndarray
    pairs: Pairs
    people: np.ndarray
    is_name: np.ndarray
    is_singular_pronoun: np.ndarray
    traits: np.ndarray
    """For each reference, whether it is an animal and whether it is generic."""
    question: tuple | None
    """The pronoun's position, and which references are the right and the wrong candidate's."""


def load(name, data, cache, limit=None):
    """The source's examples, and their variants with role nouns in place of names."""
    if name == "gap":
        labelled = corpora.gap(data, limit)
    elif name in ("litbank", "gum"):
        labelled = corpora.chains(data / f"people/{name}-train.jsonl")
    elif name == "readers":
        labelled = corpora.school_readers(data)
    elif name == "primers":
        labelled = primers.pages()
    elif name == "pages":
        labelled = corpora.pages()
    else:
        labelled = corpora.passages(corpora.PASSAGES / f"{name}.txt")
    stored = cache / f"{name}-{limit}.pickle"
    if not stored.exists():
        rng, originals, variants = random.Random(0), [], []
        for item, doc, references, marks in _parsed(islice(labelled, limit)):
            originals.append(_compile(item, doc, references, marks))
            if name not in ("gum", "pages", "primers", "not-people", "they", "generic"):
                variants.append(augment.with_role_nouns(item, references, marks, rng))
        changed = [_compile(*parts) for parts in _parsed(filter(None, variants))]
        stored.write_bytes(pickle.dumps([list(filter(None, group)) for group in (originals, changed)]))
    return pickle.loads(stored.read_bytes())


def _parsed(labelled):
    for item in labelled:
        doc = parse(item.text)
        spans, marks = [], []
        for mark in sorted(item.marks, key=lambda mark: (mark.start, -mark.end)):
            span = doc.char_span(mark.start, mark.end, alignment_mode="expand")
            if not span or (spans and span.start < spans[-1][1]):
                continue
            if len(span) > 1 and span[-1].tag_ == "POS":
                span = span[:-1]
            kind = mark.kind
            if kind == "pronoun" and span.text.lower() not in lexicon.pronouns():
                continue
            if kind == "name" and (span.text.islower() or span[-1].tag_ == "NNPS") and mark.generic is None:
                plural_or_plain = span.text.islower() or (span.text.endswith("ans") and not item.question)
                span, kind = (span[-1:], "noun") if plural_or_plain else (span, kind)
            spans.append((span.start, span.end, kind))
            marks.append(mark)
        yield item, doc, describe(doc, spans), marks


def _compile(item, doc, references, marks):
    tags = np.full(len(doc), IGNORED if item.question else OUTSIDE)
    for start, end in item.not_people:
        span = doc.char_span(start, end, alignment_mode="expand")
        tags[span.start : span.end] = OUTSIDE
    if item.misses_conjuncts:
        _excuse_conjuncts(doc, tags, {reference.head for reference in references})
    for reference, mark in zip(references, marks, strict=True):
        span = reference.span
        tags[span.start : span.end] = INSIDE.get(reference.kind, OUTSIDE) if mark.certain else IGNORED
        tags[span.start] = BEGIN[reference.kind] if mark.certain else IGNORED
    numbers = {}
    keys = [(r.bearers if item.question else ()) or m.person for r, m in zip(references, marks, strict=True)]
    people = np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)
    question = _question(item.question, marks, people) if item.question else None
    if item.question and not question:
        return None
    pieces = encoding.token_pieces(doc)
    tags[[not word for word in pieces]] = IGNORED
    is_wanted = candidates.with_their_joints(doc, candidates.could_be_people(doc))
    for reference in references:
        is_wanted[reference.span.start : reference.span.end] = True
    tags[~is_wanted] = IGNORED
    traits = [[IGNORED if trait is None else trait for trait in (m.animal, m.generic)] for m in marks]
    return Example(
        pieces,
        encoding.token_features(doc),
        is_wanted,
        encoding.windows(doc, pieces),
        tags,
        _swappable(references, marks),
        np.array([(r.span.start, r.span.end) for r in references], int).reshape(-1, 2),
        describe_pairs(doc, references, find_speech(doc, references)),
        people,
        np.array([r.kind == "name" for r in references], bool),
        np.array([r.kind == "pronoun" and not r.plural for r in references], bool),
        np.array(traits, np.float32).reshape(-1, 2),
        question,
    )


def _swappable(references, marks):
    """The words of names that could as well be others. "Hare" and "Sun" say what their bearers are."""
    return [
        token.i
        for reference, mark in zip(references, marks, strict=True)
        for token in reference.span
        if reference.name and token.lower_ in reference.name.parts and len(token) > 1 and not token.is_lower
        if not (mark.animal and _is_a_word(token.lower_))
    ]


def _is_a_word(word):
    is_common = len(encoding.word_pieces(word)) == 1 and lexicon.first_name_gender((word,)) == "unknown"
    return is_common or word in wordlists.words("animals.txt")


def _excuse_conjuncts(doc, tags, people):
    for token in doc:
        if token.pos_ in ("NOUN", "PROPN") and token.conjuncts:
            if token.pos_ == "NOUN" and lexicon.gendered_noun(token.text):
                tags[token.i] = BEGIN["noun"]
            elif token.tag_ == "NNS" or people.intersection(token.conjuncts):
                tags[token.left_edge.i if token.pos_ == "PROPN" else token.i : token.i + 1] = IGNORED


def _question(question, marks, people):
    def position(offset):
        return next((n for n, mark in enumerate(marks) if mark.start <= offset < mark.end), None)

    pronoun = position(question.pronoun)
    right, wrong = ([position(start) for start in starts] for starts in (question.right, question.wrong))
    if None in (pronoun, *right, *wrong):
        return None
    is_right = np.isin(people, people[right])
    return pronoun, is_right, np.isin(people, people[wrong]) & ~is_right
