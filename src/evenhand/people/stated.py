"""Pairs of references that the text itself says are one person."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from evenhand.people import syntax
from evenhand.people.layout import Layout
from evenhand.people.references import Reference

_MOST_WORDS_IN_A_LABEL = 4


def predicates(references: Sequence[Reference]) -> Iterator[tuple[int, int]]:
    """The positions of "pilot" and "Ada" in "Ada is a pilot"."""
    by_head = {reference.head.i: position for position, reference in enumerate(references)}
    for position, reference in enumerate(references):
        subject = syntax.said_of(reference.head) if reference.kind == "noun" else None
        if subject is not None and subject.i in by_head and not subject.conjuncts:
            yield position, by_head[subject.i]


def rows(references: Sequence[Reference], layout: Layout, text: str) -> Iterator[tuple[int, int]]:
    """A table's row is about its first name. Gives each label ("nurse") or "she" in it, and that name."""
    starts = [reference.span.start_char for reference in references]
    for cells in (row for table in layout.tables for row in table):
        inside = [range(bisect_left(starts, start), bisect_left(starts, end)) for start, end in cells]
        names = [position for cell in inside for position in cell if references[position].kind == "name"]
        for (start, end), cell in zip(cells, inside, strict=True) if names else ():
            words = text[start:end].split()
            for position in cell:
                reference = references[position]
                is_alone = (
                    reference.kind == "noun" and len(cell) == 1 and syntax.owner(reference.head) is None
                )
                is_a_label = is_alone and len(words) <= _MOST_WORDS_IN_A_LABEL and not reference.tie
                is_a_label = is_a_label and not any(
                    t.pos_ == "VERB" for t in reference.head.sent if t != reference.head
                )
                if not reference.plural and (is_a_label or (reference.kind == "pronoun" and len(names) == 1)):
                    yield position, names[0]
