"""What the page's structure says of the people on it: which lines stand alone, and which state nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from evenhand.english.credits import credit_lines
from evenhand.people.scripts import script_lines
from evenhand.schema.documents import Document, lies_in

Extent = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_CELL = re.compile(r"\S(?:(?!\n\n).)*", re.DOTALL)
_NUMBER = re.compile(r"(?:Q\.? ?)?\(?\d{1,3}[.)]\s")
_LETTER = re.compile(r"\(?(?:[a-hA-H]|[ivx]{2,4}|i)[.)]\s")
_GAP = re.compile(r"\?|_{2,}|\.{4,}|…{2,}|\(\w+ ?/ ?\w+")
_INSTRUCTION = re.compile(
    r"\b(exercises?|drills?|practi[sc]e|quiz|problems|sums|fill in|complete|choose|rewrite|solve|underline"
    r"|circle|change|correct the|make sentences|these sentences|following sentences|repeat)\b",
    re.IGNORECASE,
)
_TELLS_ONE_STORY = re.compile(r"\b(order|arrange|sequence|story|passage|poem)\b", re.IGNORECASE)
_LESSON = re.compile(
    r"(?:lesson|unit|module)\W{1,3}(?:\d+|[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten)\b",
    re.IGNORECASE,
)
_LONGEST_OPTION, _LONGEST_DRILL_LINE = 8, 14
"""In words."""
_FURTHEST_APART = 300
"""Characters of a picture's labels or of working between two items of one exercise."""


class _Item(NamedTuple):
    start: int
    end: int
    marker: str
    """ "number", "letter", or "" where the file's own list style stood for it."""


class Layout:
    """Offsets count characters. Text without `slots`, such as a typed exercise, is read by its lines."""

    def __init__(self, document: Document) -> None:
        self._text = text = document.text
        slots = document.slots
        self._lines = [line.span() for line in _LINE.finditer(text)]
        self.headings = [(slot.start, slot.end) for slot in slots if slot.role == "heading"]
        self._lessons = [start for start, end in self.headings if _LESSON.match(text, start, end)]
        self.tables = list(self._tables(document))
        """For each table its rows, and for each row its cells. The header is not among them."""
        options = [(slot.start, slot.end) for slot in slots if slot.role == "option"]
        self._items: list[Extent] = []
        for run in self._lists(document):
            self._take(run, options)
        self._options = sorted(options)
        lines = [text[start:end] for start, end in self._lines]
        # Reading leaves a book's credits out, unless asked. A record's text is never cut.
        self._credits = [self._lines[number] for number in credit_lines(lines)] if document.is_record else []

    def item_at(self, offset: int) -> int:
        """The number of the exercise item that stands alone there, or 0 in text that all may draw on."""
        number = bisect_right(self._items, offset, key=lambda item: item[0])
        return number if number and offset < self._items[number - 1][1] else 0

    def lesson_at(self, offset: int) -> int:
        """A story goes on from chapter to chapter, but a lesson starts afresh."""
        return bisect_right(self._lessons, offset)

    def is_option(self, offset: int) -> bool:
        return lies_in(self._options, offset)

    def is_credit(self, offset: int) -> bool:
        return lies_in(self._credits, offset)

    def _tables(self, document: Document) -> Iterator[list[list[Extent]]]:
        for is_row, rows in groupby(document.slots, key=lambda slot: slot.role == "row"):
            table: list[list[Extent]] = []
            for row in rows if is_row else ():
                if table and self._text[table[-1][-1][1] : row.start].strip():
                    yield table
                    table = []
                if cells := [cell.span() for cell in _CELL.finditer(self._text, row.start, row.end)]:
                    table.append(cells)
            if table:
                yield table

    def _lists(self, document: Document) -> Iterator[list[_Item]]:
        text, others = self._text, [(s.start, s.end) for s in document.slots if s.role != "passage"]
        listed = [(slot.start, slot.end) for slot in document.slots if slot.role == "list-item"]
        typed = [line for line in self._lines if not lies_in(others, line[0]) and _marker(text, line[0])]
        labels = [line.label_start for line in script_lines(text)]
        run: list[_Item] = []
        for start, end in sorted([*listed, *typed]):
            if bisect_left(labels, start) != bisect_left(labels, min(start + 6, end)):
                continue
            item = _Item(start, end, _marker(text, start))
            if run and not self._goes_on(run[-1], item):
                yield run
                run = []
            run.append(item)
        if run:
            yield run

    def _goes_on(self, last: _Item, item: _Item) -> bool:
        between = self._text[last.end : item.start].strip()
        headed = bisect_left(self.headings, (last.end,)) != bisect_left(self.headings, (item.start,))
        restarts = bool(between) and (not item.marker or self._text.startswith(("1.", "1)"), item.start))
        return len(between) < _FURTHEST_APART and not headed and not restarts

    def _take(self, run: Sequence[_Item], options: list[Extent]) -> None:
        """Lettered lines under a numbered one are its options or its parts, and belong to it."""
        has_numbers = any(item.marker == "number" for item in run)
        for is_part, group in groupby(run, key=lambda item: item.marker != "number"):
            if is_part and self._are_options(parts := list(group)):
                options += [part[:2] for part in parts]
        leading = [item for item in run if item.marker == "number" or not has_numbers]
        if len(leading) > 1 and leading[0][:2] not in options[-len(run) :] and self._is_exercise(leading):
            ends = [*(item.start for item in leading[1:]), run[-1].end]
            self._items += [(item.start, end) for item, end in zip(leading, ends, strict=True)]

    def _are_options(self, parts: Sequence[_Item]) -> bool:
        written = [self._text[part.start : part.end] for part in parts]
        are_answers = all(len(it.split()) <= _LONGEST_OPTION and not _GAP.search(it) for it in written)
        return 1 < len(parts) < 7 and are_answers and bool(_GAP.search(self._lead(parts[0].start, 1)[-80:]))

    def _is_exercise(self, items: Sequence[_Item]) -> bool:
        written = [self._text[item.start : item.end] for item in items]
        lead = self._lead(items[0].start, 2)
        if _TELLS_ONE_STORY.search(lead):
            return False
        is_drill = bool(items[0].marker) and all(len(it.split()) <= _LONGEST_DRILL_LINE for it in written)
        asks = sum(bool(_GAP.search(it)) and '"' not in it and "“" not in it for it in written)
        return is_drill or asks * 3 >= len(items) or bool(_INSTRUCTION.search(lead))

    def _lead(self, offset: int, lines: int) -> str:
        """The ends of the lines just above."""
        number = bisect_left(self._lines, (offset,))
        above = self._lines[max(number - lines, 0) : number]
        return "\n".join(self._text[max(start, end - 160) : end] for start, end in above)


def _marker(text: str, start: int) -> str:
    return "number" if _NUMBER.match(text, start) else "letter" if _LETTER.match(text, start) else ""
