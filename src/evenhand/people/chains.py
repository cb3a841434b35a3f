"""References that are taken for one person so far, and whom else they could and could not be."""

from dataclasses import dataclass, field
from functools import cache

from evenhand.english import lexicon
from evenhand.people.names import clash
from evenhand.schema.mentions import Gender


@cache
def _two_sides_of_one_place() -> list[set[int]]:
    pairs = (("mother", "wife"), ("daughter", "sister"), ("daughter", "wife"))
    return [{lexicon.kin_ties()[word] for word in pair} for pair in pairs]


@dataclass(eq=False)
class Chain:
    members: list[int]
    gender: Gender
    guess: Gender
    plural: bool | None
    """None while the chain holds only "they", which may be one person or many."""
    bearers: set[int] = field(default_factory=set)
    """Whose name it holds. More than one while a shared surname is still undecided."""
    apart: set[int] = field(default_factory=set)
    """Numbers that it shares with chains that must be someone else's: "her" and "cousin" in "her cousin"."""
    items: set[int] = field(default_factory=set)
    """The exercise items that it lies in. 0 is the text outside them, whose people every item may share."""
    lessons: set[int] = field(default_factory=set)
    """Only a name carries a person from one to another."""
    ties: set[int] = field(default_factory=set)
    """The ties of kinship that its words name."""
    first: int = 0
    met: float = 0
    """Its first position outside a heading, since a story goes on to introduce the people of its title."""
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
        if other.met < self.introduced or self.met < other.introduced:
            return False
        if self.bearers and other.bearers:
            return bool(self.bearers & other.bearers)
        for they, rest in ((self, other), (other, self)):
            if they.plural is None and rest.gender in ("female", "male"):
                return False
        return True

    def could_join(self, other: "Chain", respect_names: bool = True) -> bool:
        """On the resolver's word alone."""
        if self.lessons.isdisjoint(other.lessons) and not (self.bearers and other.bearers):
            return False
        is_against_a_name = respect_names and self._is_against_the_name_of(other)
        return self.admits(other) and not is_against_a_name and not self._is_another_relative(other)

    def _is_another_relative(self, other: "Chain") -> bool:
        """An aunt is not the grandmother unless the text says so, though a wife may well be the mother."""
        if not self.ties or not other.ties or self.ties & other.ties:
            return False
        return not any(pair & self.ties and pair & other.ties for pair in _two_sides_of_one_place())

    def _is_against_the_name_of(self, other: "Chain") -> bool:
        likely = [chain.guess if chain.gender == "unknown" else chain.gender for chain in (self, other)]
        return clash(*likely) and "nonbinary" not in likely

    def absorb(self, other: "Chain") -> None:
        self.members += other.members
        self.apart |= other.apart
        self.items |= other.items
        self.lessons |= other.lessons
        self.ties |= other.ties
        self.first, self.introduced = min(self.first, other.first), max(self.introduced, other.introduced)
        self.met = min(self.met, other.met)
        self.gender = other.gender if self.gender == "unknown" else self.gender
        self.guess = other.guess if self.guess == "unknown" else self.guess
        self.plural = other.plural if self.plural is None else self.plural
        self.bearers = self.bearers & other.bearers or self.bearers | other.bearers
