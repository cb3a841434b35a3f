"""Judges a doubtful name by its company: the same word elsewhere, and its neighbours in a list or a column.

The tagger reads a window at a time, and a bare word in a cell or a list gives it little to go on.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from spacy.tokens import Doc

from evenhand.people.boundaries import Mark
from evenhand.people.layout import Layout

LIKELY = 0.5
_LIST_LINKS = {",", "and", "or", "&", "\n", "\n\n"}


def are_people(doc: Doc, marks: Sequence[Mark], certainty: Sequence[float], layout: Layout) -> list[bool]:
    """`certainty` is the tagger's, for each token."""
    names = {n: doc[start:end] for n, (start, end, kind) in enumerate(marks) if kind == "name"}
    chances = {n: max(certainty[name.start : name.end]) for n, name in names.items()}
    alike = defaultdict(list)
    for number, name in names.items():
        alike[name.text.lower()].append(number)
    for groups in ([*_lists(doc, marks), *_columns(doc, marks, layout)], alike.values()):
        for group in groups:
            mean = fmean(chances.get(number, 0.0) for number in group)
            chances |= {n: (chances[n] + 2 * mean) / 3 for n in group if n in chances}
    return [
        chances.get(number, 1.0) >= LIKELY and not layout.is_credit(doc[start].idx)
        for number, (start, _, _) in enumerate(marks)
    ]


def _lists(doc: Doc, marks: Sequence[Mark]) -> Iterator[list[int]]:
    run: list[int] = []
    for number, (start, _, kind) in enumerate((*marks, (len(doc), len(doc), "noun"))):
        between = {token.text for token in doc[marks[run[-1]][1] : start]} if run else set()
        if kind != "name" or not between <= _LIST_LINKS:
            if len(run) > 2:
                yield run
            run = []
        if kind == "name":
            run.append(number)


def _columns(doc: Doc, marks: Sequence[Mark], layout: Layout) -> Iterator[list[int]]:
    """A cell that does not begin with a mark is -1."""
    starts = [doc[start].idx for start, _, _ in marks]

    def mark_at(offset: int) -> int:
        number = bisect_left(starts, offset)
        return number if number < len(starts) and starts[number] == offset else -1

    for table in layout.tables:
        for column in range(max(map(len, table))):
            yield [mark_at(row[column][0]) for row in table if column < len(row)]
