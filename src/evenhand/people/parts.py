"""In a script a label is one person, and another label is another, whatever the resolver thinks."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

from spacy.tokens import Token

from evenhand.people.layout import Layout
from evenhand.people.references import Reference, positions_by_head
from evenhand.people.speech import Part, Speech


class Parts:
    """Gives pairs of references, by their positions."""

    def __init__(self, references: Sequence[Reference], speeches: Sequence[Speech], layout: Layout) -> None:
        self._references = references
        self._labels: dict[tuple[int, Part], list[int]] = {}
        """Under a new heading "Boy" may be another boy, which is for the resolver to say."""
        by_head = positions_by_head(references)
        for speech in speeches:
            if speech.part and speech.tag is not None and speech.tag.i in by_head:
                scene = bisect_left(layout.headings, (speech.span.start_char,))
                self._labels.setdefault((scene, speech.part), []).append(by_head[speech.tag.i])
                directed = (word.i for word in speech.span[1:] if _opens_a_direction(word))
                self._labels[scene, speech.part] += [by_head[head] for head in directed if head in by_head]

    def same_people(self) -> Iterator[tuple[int, int]]:
        return ((later, first) for first, *rest in self._labels.values() for later in rest)

    def other_people(self) -> Iterator[tuple[int, int]]:
        for _, parts in groupby(self._labels.items(), key=lambda labelled: labelled[0][1].script):
            firsts = [(part.label, positions[0]) for (_, part), positions in parts]
            for (label, one), (other_label, other) in combinations(firsts, 2):
                if label != other_label and not self._may_be_one(one, other, f"{label}{other_label}"):
                    yield one, other

    def _may_be_one(self, position: int, other: int, labels: str) -> bool:
        """A script may shorten "Ravi Kumar" to "Ravi", or slip from "Grandfather" to "Grandpa"."""
        one, two = self._references[position], self._references[other]
        if one.name and one.name.parts and two.name and two.name.parts:
            return not set(one.bearers).isdisjoint(two.bearers) and not any(map(str.isdigit, labels))
        return bool(one.tie) and one.tie == two.tie and labels.isalpha()


def _opens_a_direction(word: Token) -> bool:
    """The "He" of "MINISTER: I do not know. (He bows.)" is the minister."""
    return word.lower_ in ("he", "she") and word.nbor(-1).text in "(["
