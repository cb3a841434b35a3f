"""CSV and TSV."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from evenhand.revising.cells import Cell, Placed
from evenhand.revising.formats.markup import cell_views
from evenhand.revising.formats.text import TextFile
from evenhand.revising.views import View
from evenhand.schema.flags import Edit

_SEPARATOR_LINE = re.compile(r'\ufeff?(?:"?sep=(.)"?[,;\t]*(?:\r\n?|\n))?', re.IGNORECASE)
_DOUBLED_QUOTE = re.compile('""')
_FORMULA = ("=", "+", "-", "@")
_FIELDS_TO_JUDGE_BY = 1_000


class Delimited(TextFile):
    def _cells(self, whole: View) -> Iterator[Cell]:
        opening = _SEPARATOR_LINE.match(whole.text)
        assert opening is not None
        self._separator = opening[1] or max(
            ",;\t|", key=lambda it: _regularity(whole.text, it, opening.end())
        )
        self._fields: dict[Cell, re.Match[str]] = {}
        for row, field in _fields(whole.text, self._separator, opening.end()):
            if field["quoted"]:
                view = whole.part(*field.span("quoted")).decoded(_DOUBLED_QUOTE, lambda _: '"', _doubled)
            elif field["bare"]:
                view = whole.part(*field.span("bare"))
            else:
                continue
            for cell in (Cell(part, f"row {row}") for part in cell_views(view)):
                self._fields[cell] = field
                yield cell

    def _edits(self, cell: Cell, changes: Sequence[Placed]) -> list[Edit]:
        edits, field = super()._edits(cell, changes), self._fields[cell]
        start, end = field.span("quoted" if field["quoted"] else "bare")
        if edits[0].start == start and edits[0].text.startswith(_FORMULA):
            edits.insert(0, Edit(start, start, "'"))
        if field["bare"] and any(mark in edit.text for edit in edits for mark in (self._separator, '"')):
            inside = [Edit(edit.start, edit.end, _doubled(edit.text)) for edit in edits]
            kept = (at for at in range(start, end) if not any(it.start <= at < it.end for it in edits))
            inside += [Edit(at, at + 1, '""') for at in kept if field.string[at] == '"']
            return [Edit(start, start, '"'), *inside, Edit(end, end, '"')]
        return edits


def _fields(text: str, separator: str, start: int) -> Iterator[tuple[int, re.Match[str]]]:
    mark = re.escape(separator)
    pattern = rf'(?: *"(?P<quoted>(?:[^"]++|"")*+)" *|(?P<bare>[^{mark}\r\n]*))(?P<end>{mark}|\r\n?|\n|\Z)'
    row = 1
    for field in re.compile(pattern).finditer(text, start):
        yield row, field
        row += field["end"] != separator


def _regularity(text: str, separator: str, start: int) -> tuple[int, int]:
    """The right separator gives the most rows the same number of cells."""
    fields = islice(_fields(text, separator, start), _FIELDS_TO_JUDGE_BY)
    widths = Counter(width for width in Counter(row for row, _ in fields if row <= 30).values() if width > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))


def _doubled(words: str) -> str:
    return words.replace('"', '""')
