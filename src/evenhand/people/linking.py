"""Decides which references are one person, from the resolver's scores and from what cannot be."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import count

from evenhand.people import stated, syntax
from evenhand.people.chains import Chain
from evenhand.people.encoding import Floats
from evenhand.people.generations import Relatives
from evenhand.people.layout import Layout
from evenhand.people.parts import Parts
from evenhand.people.references import Reference
from evenhand.people.resolver import Scores
from evenhand.people.reuniting import reunions
from evenhand.people.separation import other_people
from evenhand.schema.documents import lies_in

RELUCTANCE = {"pronoun": 0.25, "noun": 0.4, "name": 1.0}
"""How much the chance of having no antecedent weighs against the likeliest chain."""
PLURAL_RELUCTANCE = 2.0
NEGLIGIBLE = 0.003
ROUNDS = 2


def find_chains(scores: Scores, layout: Layout, text: str, name_guess: bool) -> list[list[Reference]]:
    linker = Linker(scores, layout)
    linker.link_all(text, name_guess)
    linker.reunite(respect_names=name_guess)
    chains = dict.fromkeys(linker.chain_of)
    return [[scores.references[position] for position in sorted(chain.members)] for chain in chains]


class Linker:
    def __init__(self, scores: Scores, layout: Layout) -> None:
        self.scores, self.layout = scores, layout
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
        self._separations = count()
        self.parts = Parts(self.references, scores.speeches, layout)
        for pair in (*other_people(self.references, scores.speeches), *self.parts.other_people()):
            self.keep_apart(*pair)

    def keep_apart(self, position: int, other: int) -> None:
        number = next(self._separations)
        self.chain_of[position].apart.add(number)
        self.chain_of[other].apart.add(number)

    @property
    def fixed(self) -> set[int]:
        return self.options | self.settled

    def link_all(self, text: str, name_guess: bool) -> None:
        links = self.scores.links if name_guess else self.scores.links_without_names
        self.join_names()
        for position, other in (
            *self.parts.same_people(),
            *stated.same_people(self.references, self.layout, text),
        ):
            self.join(position, other)
        relatives = Relatives(self.references, self.chain_of)
        # A shared surname waits for its pronouns, which may say whose it is.
        for position in sorted(
            range(len(self.references)), key=lambda it: len(self.references[it].bearers) > 1
        ):
            for other in relatives.of_another_generation(position):
                self.keep_apart(position, other)
            self.link(position, links, respect_names=name_guess)
        self.settle_surnames()
        for nickname, position in stated.nicknames(self.references, text):
            self.join_nickname(nickname, position, links)
        for position in self.orphan_pronouns() if name_guess else ():
            self.place_orphan(position)

    def place_orphan(self, position: int) -> None:
        """A pronoun outranks a first name, but only once no one else has a claim to it."""
        own, links = self.chain_of[position], self.scores.links_without_names
        rivals = self.chances(position, links)
        is_contested = any(
            own.could_join(it, respect_names=False) and not own.could_join(it) for it in rivals
        )
        if is_contested and (claimant := self._claimant(position)):
            self.merge(own, claimant)
        else:
            self.link(position, links, respect_names=False)

    def _claimant(self, position: int) -> Chain | None:
        """Someone of a pronoun's own gender in its sentence or the one before, however unlikely a link."""
        pronoun, own = self.references[position].head, self.chain_of[position]
        reach = pronoun.doc[max(pronoun.sent.start - 1, 0)].sent.start
        for slot in (-self.scores.links[position]).argsort(kind="stable"):
            other = int(self.scores.antecedents[position, slot])
            chain = self.chain_of[other]
            is_near = 0 <= other < position and self.references[other].head.i >= reach
            fits = own.gender in (chain.gender, chain.guess) and own.could_join(chain)
            if is_near and chain is not own and fits and self._is_in_reach(position, chain):
                return chain
        return None

    def join(self, position: int, other: int) -> None:
        if position not in self.options and self.chain_of[position].admits(self.chain_of[other]):
            self.merge(self.chain_of[position], self.chain_of[other])
            if syntax.is_indefinite(self.references[position].head):
                self.settled.add(position)

    def join_nickname(self, nickname: int, position: int, links: Floats) -> None:
        """Two names are one person's only where the text says so."""
        named, person = self.chain_of[nickname], self.chain_of[position]
        if person is named:  # The "her" of "call her Guddi" went to the name after it.
            earlier = {it: chance for it, chance in self.chances(position, links).items() if it is not named}
            person = max(earlier, key=earlier.__getitem__, default=named)
            if earlier.get(person, 0) < RELUCTANCE["pronoun"]:
                return
        unbound = replace(named, bearers=set(), apart=set())  # The parser takes that "her" for an owner.
        # Someone who was there before is only being likened to them, or mistaken for them.
        if named.met >= min(position, person.met) and unbound.admits(person):
            self.merge(named, person)

    def merge(self, one: Chain, other: Chain) -> None:
        if one is other:
            return
        if len(one.members) < len(other.members):
            one, other = other, one
        one.absorb(other)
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

    def chances(self, position: int, links: Floats) -> dict[Chain, float]:
        """A person mentioned several times shares out the chance of a link; this adds it up again."""
        totals: dict[Chain, float] = defaultdict(float)
        row = links[position]
        for slot in (row > NEGLIGIBLE).nonzero()[0]:
            totals[self.chain_of[self.scores.antecedents[position, slot]]] += float(row[slot])
        return totals

    def link(self, position: int, links: Floats, respect_names: bool) -> None:
        reference, own = self.references[position], self.chain_of[position]
        chances = self.chances(position, links)
        options = {
            chain: chances[chain] for chain in chances if self._may_link(position, chain, respect_names)
        }
        if not options or position in self.settled:
            return
        best = max(options, key=options.__getitem__)
        is_plural = reference.plural and best.gender != "nonbinary"
        reluctance = PLURAL_RELUCTANCE if is_plural else RELUCTANCE[reference.kind]
        if options[best] > max(reluctance * (1 - links[position].sum()), 0.05):
            self.merge(own, best)

    def _may_link(self, position: int, chain: Chain, respect_names: bool) -> bool:
        reference, own = self.references[position], self.chain_of[position]
        return (
            (chain is own or own.could_join(chain, respect_names))
            and self._is_in_reach(position, chain)
            and (position not in self.options or self._says_nothing_new(own, chain))
            # A doubtful noun is a person if the same word was one before.
            and (not reference.is_doubtful or reference.word in self._words(chain))
        )

    def _words(self, chain: Chain) -> set[str]:
        return {self.references[position].word for position in chain.members}

    def _says_nothing_new(self, option: Chain, person: Chain) -> bool:
        """An answer may be wrong, so it gives nobody a gender or a job."""
        words = self._words(person)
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
                if theirs is chain or chain.could_join(theirs):
                    self.merge(chain, theirs)
                    last_seen[bearer] = position + 1
                    break

    def reunite(self, respect_names: bool) -> None:
        for _ in range(ROUNDS):
            for own, other in reunions(self.scores, self.chain_of, self.fixed):
                one, two = self.chain_of[own], self.chain_of[other]
                if one.could_join(two, respect_names):
                    self.merge(one, two)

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
        lessons={layout.lesson_at(reference.span.start_char)},
        ties={reference.tie} - {0},
        first=position,
        met=math.inf if lies_in(layout.headings, reference.span.start_char) else position,
    )
