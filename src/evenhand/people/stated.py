"""Pairs of references that the text itself says are one person."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from evenhand.people import syntax
from evenhand.people.layout import Layout
from evenhand.people.references import Reference, positions_by_head

_MOST_WORDS_IN_A_LABEL = 4
_NAMES = re.compile(
    r"(?:['’]s|,? whose)?\s+name\s+(?:is|was)\s+"
    r"|,?\s+(?:(?:is|was)\s+)?named\s+|\s+(?:is|was) called\s+"
)
_CALLING = ("call", "nickname")
_HOW = r"(?:also|better|fondly|lovingly|popularly|often|later)\s+"
_ALSO_NAMED = re.compile(
    rf",?\s+\(?(?:who\s+)?(?:(?:is|was)\s+)?(?:(?:{_HOW})?(?:known as|nicknamed)|{_HOW}called)\s+[‘“'\"]?"
)


def same_people(references: Sequence[Reference], layout: Layout, text: str) -> list[tuple[int, int]]:
    return [*_rows(references, layout, text), *_predicates(references), *_namings(references, text)]


def nicknames(references: Sequence[Reference], text: str) -> Iterator[tuple[int, int]]:
    """The positions of "Guddi" and its bearer, in "they call her Guddi" and "Sunita, known as Guddi"."""
    for position, (earlier, later) in enumerate(pairwise(references)):
        if not (later.name and later.name.parts) or earlier.plural:
            continue
        between = text[earlier.span.end_char : later.span.start_char]
        before = earlier.head.doc[max(earlier.span.start - 1, 0)]
        is_called = before.lemma_ in _CALLING and between.strip(" ‘“'\"") == ""
        if earlier.span.text.lower() == "his" or (earlier.span.text.lower() == "her" and later.name.titles):
            continue  # "She called her Aunt Meena" is a telephone call.
        if (is_called or _ALSO_NAMED.fullmatch(between)) and later.head.dep_ != "poss":
            yield position + 1, position


def _predicates(references: Sequence[Reference]) -> Iterator[tuple[int, int]]:
    """The positions of "pilot" and "Ada" in "Ada is a pilot"."""
    by_head = positions_by_head(references)
    for position, reference in enumerate(references):
        subject = syntax.said_of(reference.head) if reference.kind == "noun" else None
        if subject is not None and subject.i in by_head and not subject.conjuncts:
            yield position, by_head[subject.i]


def _namings(references: Sequence[Reference], text: str) -> Iterator[tuple[int, int]]:
    """The positions of "Sujan" and "father" in "My father's name is Sujan" and "a father named Sujan"."""
    for position, (earlier, later) in enumerate(pairwise(references)):
        between = text[earlier.span.end_char : later.span.start_char]
        if later.kind == "name" and not earlier.plural and _NAMES.fullmatch(between):
            yield position + 1, position


def _rows(references: Sequence[Reference], layout: Layout, text: str) -> Iterator[tuple[int, int]]:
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
