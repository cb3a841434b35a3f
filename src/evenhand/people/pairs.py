"""Chooses each reference's possible antecedents, and describes every such pair to the resolver.

Gender enters only here, and only as agree, clash or unknown.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc, Token

from evenhand.english import lexicon
from evenhand.english.grammar import first_conjunct
from evenhand.people import syntax
from evenhand.people.encoding import Ints
from evenhand.people.references import Reference
from evenhand.people.speech import Speech, is_addressed, speech_at
from evenhand.schema.mentions import KNOWN_GENDERS

BEHIND, AHEAD = 36, 3
FORMS = 9
ROLES = {"nsubj": 1, "nsubjpass": 2, "dobj": 3, "dative": 3, "pobj": 4, "poss": 5, "attr": 6, "appos": 7}
ROLES |= {"conj": 8, "compound": 9, "nmod": 9}
GENDER_CODES = {gender: code for code, gender in enumerate(("unknown", *KNOWN_GENDERS))}
SETS_APART = {"another", "other", "second", "third", "next", "last", "new"}
STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 100, 200])
SLOTS_A_FEATURE = 160
FEATURES = 17
AGREEMENT = 2
"""The position of the gender feature, whose value divided by FORMS is one of the five below."""
OPEN, AGREE, CLASH, NAME_AGREES, NAME_CLASHES = range(5)


@dataclass(frozen=True)
class Pairs:
    antecedents: Ints
    """For each reference, a row of candidates' positions, padded with -1."""
    features: Ints


def describe_pairs(doc: Doc, references: Sequence[Reference], speeches: Sequence[Speech]) -> Pairs:
    def column(values: object) -> Ints:
        return np.array(values, np.int64)

    sentence_of = np.cumsum([bool(t.is_sent_start) for t in doc])
    paragraph_of = np.cumsum([t.is_space and t.text.count("\n") > 1 for t in doc])
    token = column([r.head.i for r in references])
    sentence, paragraph = sentence_of[token], paragraph_of[token]
    quote = column([speech_at(speeches, r.head.i) + 1 for r in references])
    form = column([_form(r) for r in references])
    role = column([ROLES.get(r.head.dep_, 0) for r in references])
    stated = column([GENDER_CODES[r.gender] for r in references])
    likely = np.where(stated > 0, stated, column([GENDER_CODES[r.guess] for r in references]))
    identity = _numbered([r.bearers or r.word for r in references])
    last_word = _numbered([r.last_word for r in references])
    tie = column([r.tie for r in references])
    relative = np.where(tie > 0, _numbered([(r.tie, r.gender) for r in references]), 0)
    determiner = column([_determiner(r) for r in references])

    j = _candidates(sentence, (identity, last_word, relative), form)
    i = np.arange(len(references))[:, None]
    agreement = np.select(
        [(likely[i] == 0) | (likely[j] == 0), (stated[i] > 0) & (stated[j] > 0)],
        [OPEN, np.where(likely[i] == likely[j], AGREE, CLASH)],
        np.where(likely[i] == likely[j], NAME_AGREES, NAME_CLASHES),
    )
    plural = column([r.plural for r in references])
    rival = (plural[i] == plural[j]) & ~np.isin(agreement, (CLASH, NAME_CLASHES)) & (j >= 0) & (j < i)
    kind = np.digitize(form, [5, 6])
    # Which pronoun it is would give its gender away, so pronouns never count as the same word.
    same = (identity[i] == identity[j]) & (kind[i] > 0)
    same_word = (last_word[i] == last_word[j]) & (kind[i] > 0)
    kin = np.where((tie[i] > 0) & (tie[i] == tie[j]), 4, (tie[i] > 0) * 2 + (tie[j] > 0))
    addressed = column([is_addressed(r) for r in references]) * (quote > 0)
    features = [
        _bucket(i - j) * 3 + kind[i],
        form[i] * FORMS + form[j],
        agreement * FORMS + form[i],
        _bucket(sentence[i] - sentence[j]) * 3 + kind[i],
        _bucket(token[i] - token[j]),
        (same * 3 + kind[i]) * 8 + determiner[i],
        role[i] * 10 + role[j],
        _relations(references, j, sentence) * FORMS + form[i],
        np.minimum(np.cumsum(rival, axis=1), 8) * 3 + kind[i],
        ((quote[i] > 0) * 2 + (quote[j] > 0)) * 2 + (quote[i] == quote[j]),
        np.clip(paragraph[i] - paragraph[j], 0, 3),
        _bucket(_times_used(identity, form))[j] * 3 + kind[j],
        determiner[j] * 10 + role[j],
        column([_salience(r) for r in references])[j] * 4 + np.clip(sentence[i] - sentence[j], 0, 3),
        ((kin * 2 + same_word) * 3 + kind[i]) * 3 + kind[j],
        (_owners(references, quote, j) * 2 + (same_word | (kin == 4))) * 3 + kind[i],
        ((_voices(speeches, token, quote, j) * 2 + addressed[i]) * 2 + addressed[j]) * 3 + kind[i],
    ]
    return Pairs(j, np.stack(features, axis=-1).astype(np.int16))


def forget_first_names(features: Ints) -> Ints:
    """Rewrites pair features as if no first name suggested a gender, and returns the rows that changed."""
    agreement = features[..., AGREEMENT]
    guessed = agreement // FORMS >= NAME_AGREES
    agreement[guessed] %= FORMS
    return np.flatnonzero(guessed.any(axis=-1))


def _bucket(distance: Ints) -> Ints:
    return np.where(distance < 0, len(STEPS), 0) + np.digitize(np.abs(distance), STEPS)


def _numbered(keys: Sequence[Hashable]) -> Ints:
    """Equal keys get one number, and an empty key 0."""
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys), 1)}
    return np.array([numbers[key] if key else 0 for key in keys], np.int64)


def _owners(references: Sequence[Reference], quote: Ints, j: Ints) -> Ints:
    """Whether the two are owned, and if both are, whether by one person: "her son", "Ann's son", "my son"."""
    by_head = {reference.head.i: reference for reference in references}
    keys: list[Hashable] = []
    genders = []
    for reference, voice in zip(references, quote.tolist(), strict=True):
        word = syntax.owner(reference.head)
        owner = by_head.get(word.i) if word is not None else None
        genders.append(GENDER_CODES[owner.gender] if owner else 0)
        if owner:
            keys.append(owner.bearers or owner.word if owner.kind != "pronoun" else (owner.gender,))
        else:
            keys.append(word is not None and (word.lower_, voice))
    key, gender, i = _numbered(keys), np.array(genders, np.int64), np.arange(len(j))[:, None]
    cases = [
        (key[i] == 0) | (key[j] == 0),
        key[i] == key[j],
        (gender[i] == 0) | (gender[j] == 0),
        gender[i] == gender[j],
    ]
    return np.select(cases, [(key[i] > 0) * 2 + (key[j] > 0), 3, 4, 5], 6)


def _voices(speeches: Sequence[Speech], token: Ints, quote: Ints, j: Ints) -> Ints:
    """How the two stand to the speech around them: inside it, or naming who speaks it or the one before."""
    turns = {s.tag.i: number for number, s in reversed(list(enumerate(speeches, 1))) if s.tag is not None}
    tags = np.array([turns.get(position, 0) for position in token.tolist()], np.int64)
    i = np.arange(len(j))[:, None]
    inside, is_tag = quote[i] > 0, tags[i] > 0
    cases = [
        *(inside & (tags[j] > 0) & (tags[j] == quote[i] + step) for step in (0, -1, -2)),
        inside & (quote[j] == quote[i]),
        inside,
        *(is_tag & (tags[j] > 0) & (tags[j] == tags[i] - step) for step in (1, 2)),
        *(is_tag & (quote[j] > 0) & (quote[j] == tags[i] - step) for step in (0, 1)),
        is_tag,
        tags[j] > 0,
    ]
    return np.select(cases, range(1, len(cases) + 1), 0)


def _form(reference: Reference) -> int:
    """0 to 3 singular pronouns by case, 4 "they", 5 a name, 6 a noun, 7 a plural, 8 a gendered noun."""
    if reference.kind == "pronoun":
        case = lexicon.pronoun_case(reference.head)
        return 4 if reference.plural else {"subject": 0, "object": 1, "reflexive": 3}.get(case, 2)
    if reference.kind == "name":
        return 5
    return 7 if reference.plural else 6 if reference.gender == "unknown" else 8


def _determiner(reference: Reference) -> int:
    if any(child.lower_ in SETS_APART for child in reference.head.lefts):
        return 7
    for child in reference.head.lefts:
        if child.dep_ == "poss":
            return 1
        if child.dep_ == "det":
            return {"the": 2, "a": 3, "an": 3, "this": 4, "that": 4}.get(child.lower_, 5)
    return 6 if reference.name and len(reference.name.parts) > 1 else 0


def _times_used(identity: Ints, form: Ints) -> Ints:
    """How often each name or noun has stood so far. Counting a pronoun would tell which one it is."""
    seen: Counter[int] = Counter()
    counts = []
    for key in identity.tolist():
        seen[key] += 1
        counts.append(seen[key])
    return np.where(form > 4, np.array(counts, np.int64), 0)


def _salience(reference: Reference) -> int:
    """How deep in its sentence the phrase that the reference names stands, and whether as a subject."""
    token = reference.head
    while token.dep_ in ("appos", "compound", "nmod"):
        token = token.head
    depth = sum(1 for _ in token.ancestors)
    return min(depth, 5) * 2 + (token.dep_ in syntax.SUBJECTS)


def _candidates(sentence: Ints, likenesses: Sequence[Ints], form: Ints) -> Ints:
    """The nearest references behind, the last one alike from further back, and a few ahead."""
    count = len(sentence)
    own = np.arange(count)[:, None]
    behind = np.maximum(own - np.arange(1, BEHIND + 1), -1)
    repeated = np.full((count, len(likenesses)), -1)
    for slot, likeness in enumerate(likenesses):
        last_seen: dict[int, int] = {}
        for position in np.flatnonzero((form > 4) & (likeness > 0)).tolist():
            earlier = last_seen.get(likeness[position], -1)
            if position - earlier > BEHIND and earlier not in repeated[position]:
                repeated[position, slot] = earlier
            last_seen[likeness[position]] = position
    ahead = np.minimum(own + np.arange(1, AHEAD + 1), count - 1)
    allowed = (ahead == own + np.arange(1, AHEAD + 1)) & (sentence[ahead] == sentence[own])
    allowed &= (form[ahead] > 4) & (form[own] != 5) & ((form[own] < 5) | (form[ahead] == 5))
    return np.hstack([behind, repeated, np.where(allowed, ahead, -1)])


def _relations(references: Sequence[Reference], antecedents: Ints, sentence: Ints) -> Ints:
    relations = np.zeros_like(antecedents)
    nearby = (antecedents >= 0) & (sentence[antecedents] == sentence[:, None])
    for position, slot in zip(*np.nonzero(nearby), strict=True):
        other = references[antecedents[position, slot]]
        relations[position, slot] = _relation(references[position].head, other.head)
    return relations


def _relation(token: Token, other: Token) -> int:
    """How two references in one sentence stand to each other; the first test that holds decides."""
    first, other_first = first_conjunct(token), first_conjunct(other)
    verb, other_verb = syntax.governing_verb(token), syntax.governing_verb(other)
    subject = syntax.subject_of(verb) if verb is not None else None
    is_subject = subject is not None and subject.i == other.i
    same_verb = verb is not None and other_verb is not None and verb.i == other_verb.i
    above = other_verb is not None and other_verb.is_ancestor(token)
    tests = (
        first.dep_ == "appos" and first.head.i == other.i,
        other_first.dep_ == "appos" and other_first.head.i == token.i,
        (token.head.i == other.i or other.head.i == token.i)
        and {token.dep_, other.dep_} & {"compound", "nmod"},
        first.i == other_first.i,
        is_subject and first.dep_ in ("attr", "oprd"),
        is_subject and first.dep_ in syntax.OBJECTS,
        is_subject and first.dep_ == "pobj" and first.head.lower_ == "as",
        is_subject and first.dep_ == "pobj",
        is_subject,
        token.is_ancestor(other),
        other.is_ancestor(token),
        same_verb,
        above and other.dep_ in syntax.SUBJECTS,
        above and other.dep_ in syntax.OBJECTS,
        above,
        True,
    )
    return 1 + next(number for number, holds in enumerate(tests) if holds)
