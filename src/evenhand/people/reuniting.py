"""Finds the chains that are an earlier person over again: "the stranger", "his mother", a run of "she".

A link is one choice among nearby mentions. This weighs two whole chains, with all that follows in each.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cache

import numpy as np

from evenhand.people import syntax
from evenhand.people.chains import Chain
from evenhand.people.odds import Cues, chances
from evenhand.people.references import Reference
from evenhand.people.resolver import Scores

LIKELY = 0.4
_WORTH_WEIGHING = 0.02
"""The least chance of being one person that some pair of their mentions must have."""


def reunions(scores: Scores, chain_of: Sequence[Chain], fixed: Container[int]) -> Iterator[tuple[int, int]]:
    """The first positions of two chains to join, the surest first. Chains that begin in `fixed` stay."""
    found = []
    for own, cues in choices(scores, chain_of, fixed):
        chance, other = max(
            (it, other) for other, it in chances(cues, "chain-cues.tsv").items() if other is not None
        )
        found += [(chance, own, other)] if chance > LIKELY else []
    return ((own, other) for _, own, other in sorted(found, reverse=True))


def choices(scores: Scores, chain_of: Sequence[Chain], fixed: Container[int]) -> Iterator[tuple[int, Cues]]:
    """For a chain, by its first position, the cues for each earlier one that it could be."""
    references = scores.references
    person_at = {reference.head.i: chain.first for reference, chain in zip(references, chain_of, strict=True)}
    profile = cache(lambda first: _Profile(chain_of[first], references, person_at))
    for own, contacts in _contacts(scores, chain_of).items():
        chain = chain_of[own]
        others = [it for it in contacts if chain.could_join(chain_of[it]) and it not in fixed]
        if others and own not in fixed:
            gaps = {other: profile(other).gap_before(own) for other in others}
            cues: dict[int | None, dict[str, float]] = {None: _for_someone_new(profile(own), scores)}
            for other in others:
                cues[other] = _judged(*contacts[other]) | _compared(profile(own), profile(other))
                cues[other] |= {"gap": math.log(gaps[other]), "nearest": gaps[other] == min(gaps.values())}
            yield own, cues


def _contacts(
    scores: Scores, chain_of: Sequence[Chain]
) -> dict[int, dict[int, tuple[list[float], list[float]]]]:
    """For a chain and an earlier one, each singular: `same` and `links` between their mentions."""
    first = np.array([chain.first if chain.plural is False else -1 for chain in chain_of] + [-1])
    own, other = np.broadcast_arrays(first[:-1, None], first[scores.antecedents])
    pair = np.maximum(own, other) * len(first) + np.minimum(own, other)
    apart = (own >= 0) & (other >= 0) & (own != other)
    weighed = apart & np.isin(pair, pair[apart & (scores.same > _WORTH_WEIGHING)])
    found: dict[int, dict[int, tuple[list[float], list[float]]]] = defaultdict(
        lambda: defaultdict(lambda: ([], []))
    )
    for key, same, link in zip(
        *(it[weighed].tolist() for it in (pair, scores.same, scores.links)), strict=True
    ):
        later, earlier = divmod(key, len(first))
        found[later][earlier][0].append(same)
        found[later][earlier][1].append(link)
    return found


class _Profile:
    def __init__(self, chain: Chain, references: Sequence[Reference], person_at: dict[int, int]) -> None:
        self.chain, self.positions = chain, sorted(chain.members)
        self.references = [references[position] for position in self.positions]
        said = [reference for reference in self.references if reference.kind != "pronoun"]
        self.words = {reference.last_word for reference in said}
        self.sentences = {reference.head.sent.start for reference in said}
        owners = ((it, syntax.owner(it.head)) for it in said)
        self.owners = {
            (it.tie or it.word, person_at[owner.i]) for it, owner in owners if owner and owner.i in person_at
        }
        self.is_named = bool(chain.bearers)
        self.kind = "name" if self.is_named else "noun" if said else "pronoun"
        self.animal = sum(reference.animal for reference in self.references) / len(self.references)

    def gap_before(self, position: int) -> int:
        return position - self.positions[bisect_left(self.positions, position) - 1]


def _logit(chance: float) -> float:
    return math.log((chance + 0.01) / (1.01 - chance))


def _for_someone_new(own: _Profile, scores: Scores) -> dict[str, float]:
    opening = own.references[0]
    how: str = (
        opening.kind if opening.kind != "noun" else "a" if syntax.is_indefinite(opening.head) else "the"
    )
    how = "owned" if how == "the" and syntax.owner(opening.head) else how
    return {
        "new": 1,
        f"new, opening with {how}": 1,
        f"new, at most a {own.kind}": 1,
        "new, without a gender": not own.chain.is_gendered,
        "new, unlinked": _logit(1 - min(float(scores.links[own.chain.first].sum()), 1)),
        "new, mentions": math.log(len(own.references)),
        "new, generic": max(reference.generic for reference in own.references),
        "new, doubtful": opening.is_doubtful,
    }


def _judged(same: Sequence[float], links: Sequence[float]) -> dict[str, float]:
    return {
        "same on average": _logit(sum(same) / len(same)),
        "same at best": _logit(max(same)),
        "linked": _logit(min(sum(links), 1)),
        "pairs": math.log(len(same)),
    }


def _compared(own: _Profile, other: _Profile) -> dict[str, float]:
    ties = [{tie for tie, _ in side.owners} for side in (own, other)]
    return {
        f"{own.kind} after {other.kind}": 1,
        "both have a gender": own.chain.is_gendered and other.chain.is_gendered,
        "mentions": math.log(len(other.references)),
        "same word": bool(own.words & other.words),
        "same tie": bool(own.chain.ties & other.chain.ties),
        "the same person's": bool(own.owners & other.owners),
        "someone else's": bool(ties[0] & ties[1]) and not own.owners & other.owners,
        "in one sentence": bool(own.sentences & other.sentences),
        "of another species": abs(own.animal - other.animal),
    }
