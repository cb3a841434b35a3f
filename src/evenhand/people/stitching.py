"""Recognises one person in several segments of a long document, which were labelled apart.

Two things join them: a mention that both segments saw, since each begins with the end of the one before,
and names, by the rules that hold within a segment.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from evenhand.people.names import Name, bearers, clash, parse_name
from evenhand.schema.mentions import FIRM, FIRMNESS, Evidence, Gender, Mention


@dataclass(eq=False)
class _Person:
    """One person of one segment, until `same_as` hands them over to someone met earlier."""

    number: int
    plural: bool
    written: str | None
    name: Name | None = None
    gender: Gender = "unknown"
    evidence: Evidence = "none"
    cue: str | None = None
    animal: Counter[bool] = field(default_factory=Counter)
    same_as: "_Person | None" = None

    @property
    def whole(self) -> "_Person":
        person = self
        while person.same_as:
            person = person.same_as
        if person is not self:
            self.same_as = person
        return person

    @property
    def firmness(self) -> tuple[int, int]:
        """A guess from "Martha Jefferson" outranks one from "Jefferson"."""
        is_guess = self.evidence == "first-name"
        return FIRMNESS.get(self.evidence, FIRM), is_guess and self.fullness > 1

    @property
    def fullness(self) -> int:
        return len(self.name.parts) if self.name else -1

    def join(self, other: "_Person") -> bool:
        one, other = sorted((self.whole, other.whole), key=lambda person: person.number)
        if one is other:
            return True
        weaker, firmer = sorted((one, other), key=lambda person: person.firmness)
        gives_way = weaker.evidence == "first-name" and weaker.firmness < firmer.firmness
        if one.plural != other.plural or (clash(one.gender, other.gender) and not gives_way):
            return False
        if other.firmness > one.firmness:
            one.gender, one.evidence, one.cue = other.gender, other.evidence, other.cue
        if other.fullness > one.fullness:
            one.written, one.name = other.written, other.name
        one.animal += other.animal
        other.same_as = one
        return True


def stitched(
    document: str, segments: Sequence[tuple[int, int]], mentions_of: Callable[[int], list[Mention]]
) -> Iterator[Mention]:
    """The document's mentions. `segments` holds each one's offset and the length of its lead-in.

    `mentions_of` is asked twice for a segment, by its index, so that no more than one is held at a time.
    """
    people = _joined(segments, mentions_of) if len(segments) > 1 else {}
    for index, (offset, lead_in) in enumerate(segments):
        for mention in mentions_of(index):
            if mention.start >= lead_in:
                if people:
                    _relabel(mention, people[index, mention.person].whole)
                yield _placed(mention, document, offset)


def _joined(
    segments: Sequence[tuple[int, int]], mentions_of: Callable[[int], list[Mention]]
) -> dict[tuple[int, str], _Person]:
    people: dict[tuple[int, str], _Person] = {}
    before: dict[int, _Person] = {}
    overlaps: dict[_Person, _Person] = {}
    for index, (offset, _) in enumerate(segments):
        here = {}
        for mention in mentions_of(index):
            if (key := (index, mention.person)) not in people:
                people[key] = _Person(len(people) + 1, mention.plural, mention.name)
            here[offset + mention.end] = person = people[key]
            _learn(person, mention)
            # The last shared mention decides, since the later segment knew least at its start.
            if earlier := before.get(offset + mention.end):
                overlaps[person] = earlier
        before = here
    _join_by_name([person for person in people.values() if person.name])
    for person, earlier in overlaps.items():
        if not (person.whole.name and earlier.whole.name):
            person.join(earlier)
    return people


def _learn(person: _Person, mention: Mention) -> None:
    person.animal[mention.animal] += 1
    if mention.kind == "name" and mention.name and not person.name:
        name = parse_name(mention.name)
        is_surname = not name.parts and not mention.titles  # "King", after "Billie Jean King"
        person.name = Name((), name.titles) if is_surname else name
    if mention.gender != "unknown" and FIRMNESS.get(mention.evidence, FIRM) > person.firmness[0]:
        person.gender, person.evidence, person.cue = mention.gender, mention.evidence, mention.cue


def _join_by_name(named: list[_Person]) -> None:
    """A surname that several share goes to the last of them to be mentioned who fits."""
    options = bearers([person.name for person in named if person.name])
    holders: dict[int, list[_Person]] = {}
    last_seen: dict[int, int] = {}
    for person, candidates in zip(named, options, strict=True):
        if len(candidates) == 1:
            namesakes = holders.setdefault(candidates[0], [])
            if not any(person.join(other) for other in namesakes):
                namesakes.append(person)
    for person, candidates in zip(named, options, strict=True):
        for bearer in sorted(candidates, key=lambda bearer: -last_seen.get(bearer, -bearer)):
            if any(person.join(other) for other in holders.get(bearer, ())):
                last_seen[bearer] = person.number
                break


def _relabel(mention: Mention, person: _Person) -> None:
    mention.person, mention.name = f"#{person.number}", person.written
    mention.animal = person.animal[True] > person.animal[False]
    # A pronoun without a gender is "they" or half of "he or she", and stays so.
    is_open = mention.evidence == "first-name" or (mention.gender == "unknown" and mention.kind != "pronoun")
    if is_open and person.gender != "unknown":
        mention.gender, mention.evidence, mention.cue = person.gender, person.evidence, person.cue


def _placed(mention: Mention, document: str, offset: int) -> Mention:
    mention.document, mention.person = document, document + mention.person
    mention.start += offset
    mention.end += offset
    mention.sentence_start += offset
    mention.sentence_end += offset
    if mention.joined_to is not None:
        mention.joined_to += offset
    return mention
