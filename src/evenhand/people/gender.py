"""Gives each reference a gender, and says what that rests on."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, cast

from evenhand.english import wordlists
from evenhand.people import nonbinary
from evenhand.people.references import Reference
from evenhand.schema.mentions import Evidence, Gender

STRENGTH: tuple[Evidence, ...] = ("statement", "pronoun", "title", "noun", "first-name", "none")


class Label(NamedTuple):
    gender: Gender = "unknown"
    evidence: Evidence = "none"
    cue: str | None = None
    marked: bool = False


def label(chain: Sequence[Reference], method: str, name_guess: bool) -> list[Label]:
    """`chain` has been through `nonbinary.without_plural_they`."""
    if method == "paper":
        return _by_vote(chain, name_guess)
    own = [_stated(reference) for reference in chain]
    strongest = min(own, key=lambda label: STRENGTH.index(label.evidence))._replace(marked=False)
    if strongest.gender == "nonbinary" and nonbinary.is_generic(chain):
        return [Label()] * len(chain)
    they = next((reference for reference in chain if reference.is_they), None)
    if strongest.gender == "unknown" and they and any(reference.name for reference in chain):
        strongest = Label("nonbinary", "pronoun", they.span.text)
    if strongest.gender == "unknown" and name_guess:
        longest_first = sorted(
            chain, key=lambda reference: -len(reference.name.parts) if reference.name else 0
        )
        strongest = _guessed(longest_first[0])
    return [
        label if label.gender != "unknown" or reference.in_pair else strongest
        for reference, label in zip(chain, own, strict=True)
    ]


def _stated(reference: Reference) -> Label:
    if reference.gender == "unknown":
        return Label()
    marked = reference.kind != "name" and reference.cue == reference.span.text
    return Label(reference.gender, reference.evidence, reference.cue, marked)


def _guessed(reference: Reference) -> Label:
    if reference.name is None or reference.name.guess == "unknown":
        return Label()
    given = next(part for part in reference.name.parts if len(part) > 1)
    return Label(reference.name.guess, "first-name", given.title())


@cache
def _paper_lists() -> dict[str, str]:
    return {word: gender for gender, *row in wordlists.rows("paper/gendered-nouns.tsv") for word in row}


def _by_vote(chain: Sequence[Reference], name_guess: bool) -> list[Label]:
    """Zhu et al.: a reference's own gender stands, and the undecided take the chain's commonest."""
    own = [_listed_by_paper(reference, name_guess) for reference in chain]
    decided = [label for label in own if label and label.gender != "unknown"]
    votes = Counter(label.gender for label in decided)
    winner = Label()
    if votes["male"] != votes["female"]:
        voters = (label for label in decided if label.gender == votes.most_common(1)[0][0])
        winner = min(voters, key=lambda label: STRENGTH.index(label.evidence))._replace(marked=False)
    return [label or winner for label in own]


def _listed_by_paper(reference: Reference, name_guess: bool) -> Label | None:
    """None where the paper's lists leave a reference undecided, as against neutral."""
    if reference.kind == "pronoun":
        return _stated(reference) if reference.gender in ("female", "male") else Label()
    for word in reference.name.titles if reference.name else (reference.word,):
        if gender := _paper_lists().get(word):
            if gender == "neutral":
                return Label()
            if reference.name:
                return Label(cast(Gender, gender), "title", word.title())
            return Label(cast(Gender, gender), "noun", reference.span.text, marked=True)
    guessed = _guessed(reference)
    return guessed if name_guess and guessed.gender != "unknown" else None
