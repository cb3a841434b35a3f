"""Decides which references are one person, from the resolver's scores and from what cannot be."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from evenhand.people import stated, syntax
from evenhand.people.encoding import Floats
from evenhand.people.layout import Layout
from evenhand.people.names import clash
from evenhand.people.references import Reference
from evenhand.people.resolver import Scores
from evenhand.people.separation import other_people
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
    items: set[int] = field(default_factory=set)
    """The exercise items that it lies in. 0 is the text outside them, whose people every item may share."""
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
        if 0 not in self.items | other.items and self.items.isdisjoint(other.items):
            return False
        if other.first < self.introduced or self.first < other.introduced:
            return False
        if self.bearers and other.bearers:
            return bool(self.bearers & other.bearers)
        for they, rest in ((self, other), (other, self)):
            if they.plural is None and rest.gender in ("female", "male"):
                return False
        return True


def find_chains(scores: Scores, layout: Layout, text: str, name_guess: bool) -> list[list[Reference]]:
    linker = _Linker(scores, layout)
    links = scores.links if name_guess else scores.links_without_names
    linker.join_names()
    for position, other in (
        *stated.rows(scores.references, layout, text),
        *stated.predicates(scores.references),
    ):
        linker.join(position, other)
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
    def __init__(self, scores: Scores, layout: Layout) -> None:
        self.scores = scores
        self.references = scores.references
        self.chain_of = [_alone(position, r, layout) for position, r in enumerate(self.references)]
        self.options = {n for n, r in enumerate(self.references) if layout.is_option(r.span.start_char)}
        self.settled: set[int] = set()
        """References of which the text itself says who they are."""
        self.first_naming: dict[int, int] = {}
        for position, reference in enumerate(self.references):
            if reference.kind == "noun" and syntax.introduces(reference.head):
                before = self.references[max(position - 1, 0)]
                # "Before he starts, a driver..."
                led_in = before.kind == "pronoun" and before.head.sent == reference.head.sent
                self.chain_of[position].introduced = position - led_in
        for number, pair in enumerate(other_people(self.references, scores.speeches)):
            for position in pair:
                self.chain_of[position].apart.add(number)

    def join(self, position: int, other: int) -> None:
        if position not in self.options and self.chain_of[position].admits(self.chain_of[other]):
            self.merge(self.chain_of[position], self.chain_of[other])
            if syntax.is_indefinite(self.references[position].head):
                self.settled.add(position)

    def merge(self, one: Chain, other: Chain) -> None:
        if one is other:
            return
        if len(one.members) < len(other.members):
            one, other = other, one
        one.members += other.members
        one.apart |= other.apart
        one.items |= other.items
        one.first, one.introduced = min(one.first, other.first), max(one.introduced, other.introduced)
        one.gender = other.gender if one.gender == "unknown" else one.gender
        one.guess = other.guess if one.guess == "unknown" else one.guess
        one.plural = other.plural if one.plural is None else one.plural
        one.bearers = one.bearers & other.bearers or one.bearers | other.bearers
        for position in other.members:
            self.chain_of[position] = one

    def join_names(self) -> None:
        """An item's Tom is the passage's Tom if it has one, and else that item's alone."""
        namesakes: dict[tuple[int, int], int] = {}
        named = [
            (min(self.chain_of[n].items), n) for n, r in enumerate(self.references) if len(r.bearers) == 1
        ]
        for item, position in sorted(named):
            bearer = self.references[position].bearers[0]
            self.first_naming.setdefault(bearer, position)
            first = namesakes.setdefault((bearer, 0 if (bearer, 0) in namesakes else item), position)
            if self.chain_of[first].admits(self.chain_of[position]):
                self.merge(self.chain_of[first], self.chain_of[position])

    def vote(self, links: Floats) -> None:
        """Settles a well-attested person's gender up front, so that one early bad link cannot flip it."""
        votes: dict[Chain, Counter[Gender]] = defaultdict(Counter)
        for position, reference in enumerate(self.references):
            if reference.gender != "unknown" and not reference.plural and position not in self.options:
                for chain, chance in self.chances(position, links).items():
                    if chain.bearers and chain.gender == "unknown" and chain.admits(self.chain_of[position]):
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
        if position in self.options:
            options = {
                chain: chance for chain, chance in options.items() if self._says_nothing_new(own, chain)
            }
        options = {chain: chance for chain, chance in options.items() if self._is_in_reach(position, chain)}
        if not options or reference.is_doubtful or position in self.settled:
            return
        best = max(options, key=options.__getitem__)
        is_plural = reference.plural and best.gender != "nonbinary"
        reluctance = PLURAL_RELUCTANCE if is_plural else RELUCTANCE[reference.kind]
        if options[best] > max(reluctance * (1 - links[position].sum()), 0.05):
            self.merge(own, best)

    def _says_nothing_new(self, option: Chain, person: Chain) -> bool:
        """An answer may be wrong, so it gives nobody a gender or a job."""
        words = {self.references[position].word for position in person.members}
        added = [self.references[position] for position in option.members]
        return all(r.word in words or (r.kind == "pronoun" and r.gender == person.gender) for r in added)

    def _is_in_reach(self, position: int, chain: Chain) -> bool:
        return position in self.options or not self.options.issuperset(chain.members)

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
            sure = not any(self.references[it].is_doubtful or it in self.options for it in noun.members)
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


def _alone(position: int, reference: Reference, layout: Layout) -> Chain:
    """A bare title, such as Amma, is no name of her own: she may also be Mother, and Mrs. Nair."""
    return Chain(
        [position],
        reference.gender,
        reference.guess,
        None if reference.is_they else reference.plural,
        set(reference.bearers if reference.name and reference.name.parts else ()),
        items={layout.item_at(reference.span.start_char)},
        first=position,
    )


def _against_name(one: Chain, other: Chain) -> bool:
    likely = [chain.guess if chain.gender == "unknown" else chain.gender for chain in (one, other)]
    return clash(*likely) and "nonbinary" not in likely
