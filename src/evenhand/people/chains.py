"""Decides which references are one person, from the resolver's scores and from what cannot be."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from evenhand.people import syntax
from evenhand.people.encoding import Floats
from evenhand.people.names import clash
from evenhand.people.references import Reference
from evenhand.people.resolver import Scores
from evenhand.schema.mentions import Gender

RELUCTANCE = {"pronoun": 0.25, "noun": 0.4, "name": 1.0}
"""How much the chance of having no antecedent weighs against the likeliest chain."""
PLURAL_RELUCTANCE = 2.0
NEGLIGIBLE = 0.003
NEARBY = 10
DECISIVE_VOTES = 1.5
LIKELY_ENOUGH_TO_ADOPT = 0.25


@dataclass(eq=False)
class Chain:
    members: list[int]
    gender: Gender
    """What the members state or, for a named person, what their pronouns have voted."""
    guess: Gender
    plural: bool | None
    """None while the chain holds only "they", which may be one person or many."""
    bearers: set[int] = field(default_factory=set)
    """Whose name it holds. More than one while a shared surname is still undecided."""
    apart: set[int] = field(default_factory=set)
    """Numbers that it shares with chains that must be someone else's: "her" and "cousin" in "her cousin"."""
    first: int = 0
    introduced: int = -1
    """Where "a woman" or "every visitor" brought this person in, who is then nobody met before."""

    @property
    def is_gendered(self) -> bool:
        return self.gender != "unknown" or self.guess != "unknown"

    def admits(self, other: "Chain") -> bool:
        if clash(self.gender, other.gender) or {self.plural, other.plural} == {True, False}:
            return False
        if not self.apart.isdisjoint(other.apart):
            return False
        if other.first < self.introduced or self.first < other.introduced:
            return False
        if self.bearers and other.bearers:
            return bool(self.bearers & other.bearers)
        for they, rest in ((self, other), (other, self)):
            if they.plural is None and rest.gender in ("female", "male"):
                return False
        return True


def find_chains(scores: Scores, name_guess: bool) -> list[list[Reference]]:
    linker = _Linker(scores)
    links = scores.links if name_guess else scores.links_without_names
    linker.join_names()
    linker.vote(links)
    for position in range(len(scores.references)):
        linker.link(position, links, respect_names=name_guess)
    linker.settle_surnames()
    linker.adopt_nouns()
    if name_guess:
        # A pronoun outranks a first name, but only once no one else has a claim to it.
        for position in linker.orphan_pronouns():
            linker.link(position, scores.links_without_names, respect_names=False)
    chains = dict.fromkeys(linker.chain_of)
    return [[scores.references[position] for position in sorted(chain.members)] for chain in chains]


class _Linker:
    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        self.references = scores.references
        self.chain_of = [
            Chain(
                [position], r.gender, r.guess, None if r.is_they else r.plural, set(r.bearers), first=position
            )
            for position, r in enumerate(scores.references)
        ]
        self.first_naming: dict[int, int] = {}
        by_head = {reference.head.i: position for position, reference in enumerate(self.references)}
        for position, reference in enumerate(self.references):
            if reference.kind == "noun" and syntax.introduces(reference.head):
                before = self.references[max(position - 1, 0)]
                # "Before he starts, a driver..."
                led_in = before.kind == "pronoun" and before.head.sent == reference.head.sent
                self.chain_of[position].introduced = position - led_in
            other = syntax.someone_else(reference.head)
            if other is not None and other.i in by_head:
                self.chain_of[position].apart.add(position)
                self.chain_of[by_head[other.i]].apart.add(position)

    def merge(self, one: Chain, other: Chain) -> None:
        if one is other:
            return
        if len(one.members) < len(other.members):
            one, other = other, one
        one.members += other.members
        one.apart |= other.apart
        one.first, one.introduced = min(one.first, other.first), max(one.introduced, other.introduced)
        one.gender = other.gender if one.gender == "unknown" else one.gender
        one.guess = other.guess if one.guess == "unknown" else one.guess
        one.plural = other.plural if one.plural is None else one.plural
        one.bearers = one.bearers & other.bearers or one.bearers | other.bearers
        for position in other.members:
            self.chain_of[position] = one

    def join_names(self) -> None:
        for position, reference in enumerate(self.references):
            if len(reference.bearers) == 1:
                first = self.first_naming.setdefault(reference.bearers[0], position)
                if self.chain_of[first].admits(self.chain_of[position]):
                    self.merge(self.chain_of[first], self.chain_of[position])

    def vote(self, links: Floats) -> None:
        """Settles a well-attested person's gender up front, so that one early bad link cannot flip it."""
        votes: dict[Chain, Counter[Gender]] = defaultdict(Counter)
        for position, reference in enumerate(self.references):
            if reference.gender != "unknown" and not reference.plural:
                for chain, chance in self.chances(position, links).items():
                    if chain.bearers and chain.gender == "unknown":
                        votes[chain][reference.gender] += chance  # type: ignore[assignment]
        for chain, tally in votes.items():
            gender, count = tally.most_common(1)[0]
            if count + (chain.guess == gender) > DECISIVE_VOTES and count > 2 * (tally.total() - count):
                chain.gender = gender

    def chances(self, position: int, links: Floats) -> dict[Chain, float]:
        """A person mentioned several times shares out the chance of a link; this adds it up again."""
        totals: dict[Chain, float] = defaultdict(float)
        row = links[position]
        for slot in (row > NEGLIGIBLE).nonzero()[0]:
            totals[self.chain_of[self.scores.antecedents[position, slot]]] += float(row[slot])
        return totals

    def link(self, position: int, links: Floats, respect_names: bool) -> None:
        reference, own = self.references[position], self.chain_of[position]
        options = {
            chain: chance
            for chain, chance in self.chances(position, links).items()
            if chain is own or (own.admits(chain) and not (respect_names and _against_name(own, chain)))
        }
        if not options or reference.is_doubtful:
            return
        best = max(options, key=options.__getitem__)
        is_plural = reference.plural and best.gender != "nonbinary"
        reluctance = PLURAL_RELUCTANCE if is_plural else RELUCTANCE[reference.kind]
        if options[best] > max(reluctance * (1 - links[position].sum()), 0.05):
            self.merge(own, best)

    def settle_surnames(self) -> None:
        """A shared surname that no link has settled goes to its last-mentioned bearer who fits."""
        last_seen: dict[int, int] = {}
        for position in range(len(self.references)):
            chain = self.chain_of[position]
            known = [bearer for bearer in sorted(chain.bearers) if bearer in self.first_naming]
            for bearer in sorted(
                known, key=lambda bearer: -last_seen.get(bearer, -self.first_naming[bearer])
            ):
                theirs = self.chain_of[self.first_naming[bearer]]
                if theirs is chain or (chain.admits(theirs) and not _against_name(chain, theirs)):
                    self.merge(chain, theirs)
                    last_seen[bearer] = position + 1
                    break

    def adopt_nouns(self) -> None:
        """Gives a description left on its own ("the stranger") to the person it most resembles throughout.

        A link is one choice among rivals. The chance of being the same person is judged for every pair,
        so it also draws on the mentions that follow.
        """
        chances: dict[Chain, dict[Chain, list[float]]] = defaultdict(lambda: defaultdict(list))
        rows = zip(self.chain_of, self.scores.antecedents.tolist(), self.scores.same.tolist(), strict=True)
        for own, antecedents, same in rows:
            for other, chance in (
                (self.chain_of[j], p) for j, p in zip(antecedents, same, strict=True) if j >= 0
            ):
                for noun, person in ((own, other), (other, own)):
                    if (
                        noun.plural is False
                        and not noun.bearers
                        and not noun.is_gendered
                        and person.is_gendered
                    ):
                        chances[noun][person].append(chance)
        for noun, people in chances.items():
            means = {person: fmean(values) for person, values in people.items()}
            best = max(means, key=means.__getitem__)
            one, other = self.chain_of[noun.members[0]], self.chain_of[best.members[0]]
            sure = not any(self.references[position].is_doubtful for position in noun.members)
            likely = sure and means[best] > LIKELY_ENOUGH_TO_ADOPT
            if likely and one.admits(other) and not self._share_a_sentence(noun, other):
                self.merge(one, other)

    def _share_a_sentence(self, noun: Chain, person: Chain) -> bool:
        """Two people in one sentence both resemble a doubtful pronoun, which does not make them one."""
        for position in noun.members:
            sentence = self.references[position].head.sent
            for other in range(max(position - NEARBY, 0), min(position + NEARBY + 1, len(self.references))):
                reference = self.references[other]
                if (
                    self.chain_of[other] is person
                    and reference.kind != "pronoun"
                    and reference.head in sentence
                ):
                    return True
        return False

    def orphan_pronouns(self) -> list[int]:
        """The first of each chain of singular pronouns that has found nobody to refer to."""
        return [
            min(chain.members)
            for chain in dict.fromkeys(self.chain_of)
            if chain.gender != "unknown" and all(self.references[m].kind == "pronoun" for m in chain.members)
        ]


def _against_name(one: Chain, other: Chain) -> bool:
    likely = [chain.guess if chain.gender == "unknown" else chain.gender for chain in (one, other)]
    return clash(*likely) and "nonbinary" not in likely
