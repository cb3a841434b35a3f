"""Gathering pieces of line into boxes, so that a note or a speech bubble is kept out of the text beside it.

Layout programs store a frame's text in one go. So pieces belong together when they are neighbours both
on the page and in the file. A file that is stored in another order gives boxes of one line, which do no harm.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from evenhand.reading.blocks import SENTENCE_END, Holder
from evenhand.reading.formats.pdf.lines import Box, Line, merged
from evenhand.reading.rejoining import LIST_MARKER, SPEAKER, runs_on

_NUMBERING = re.compile(r"\(?([A-Za-z]|[IVX]{1,4}|Q\.? ?\d+|\d+(\.\d+)+)[.)]|I{2,3}|I?V|VI+|[^\w\s=+×÷]")
_MOST_LINES_IN_A_CELL = 14
_NARROWEST_PROSE = 12
"""In ems."""


class _Neighbours:
    def __init__(self, pieces: Sequence[Line]) -> None:
        self._pieces = sorted(pieces, key=lambda piece: piece.baseline)
        self._baselines = [piece.baseline for piece in self._pieces]

    def near(self, piece: Line, ems: float) -> list[Line]:
        first = bisect_left(self._baselines, piece.baseline - ems * piece.size)
        end = bisect_right(self._baselines, piece.baseline + ems * piece.size)
        return [other for other in self._pieces[first : min(end, first + 300)] if other is not piece]


def boxes_of(pieces: Sequence[Line], pitch: float) -> list[Box]:
    """`pieces` are in the file's order, and `pitch` is the usual distance between baselines, in ems."""
    lines = _across_gaps(_with_openings(_printed_once(pieces)))
    boxes: list[Box] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if boxes and _is_below(boxes, line, following, pitch):
            line.box = boxes[-1]
        else:
            line.box = next((box for box in boxes[-5:-1] if _is_centred_below(box.lines[-1], line)), None)
        if line.box is None:
            line.box = Box([])
            boxes.append(line.box)
        line.box.lines.append(line)
    return boxes


def _is_centred_below(last: Line, line: Line) -> bool:
    """Bubbles that stand side by side may be stored line by line, across the page."""
    return (
        abs(line.centre - last.centre) < 0.6 * line.size
        and abs(line.left - last.left) > 0.1 * line.size
        and 0.8 * line.size < line.baseline - last.baseline < 1.55 * line.size
        and last.is_same_type(line)
        and not (last.is_bold or SENTENCE_END.search(last.text))
        and bool(re.search(r" [A-Za-z]{2,},?$", last.text))
    )


def _printed_once(pieces: Sequence[Line]) -> list[Line]:
    """Some programs make bold type, an outline or a shadow by printing the text again."""
    places: dict[str, list[Line]] = {}
    kept = []
    for piece in pieces:
        twins = places.setdefault(piece.text, [])
        if not any(
            abs(twin.left - piece.left) + abs(twin.baseline - piece.baseline) < 0.4 * piece.size
            for twin in twins[-50:]
        ):
            twins.append(piece)
            kept.append(piece)
    return kept


def _with_openings(pieces: Sequence[Line]) -> list[Line]:
    """Join a bullet, number or speaker's name to its text, and pieces that touch, however they are stored."""
    neighbours = _Neighbours(pieces)
    joined: dict[Line, Line] = {}
    taken: set[Line] = set()
    for piece in pieces:
        beside = (
            other for other in neighbours.near(piece, 0.5) if other.left > piece.right - 0.3 * piece.size
        )
        rest = min((other for other in beside if other.left > piece.left), key=lambda o: o.left, default=None)
        if rest and rest not in taken and rest.left - piece.right < _reach(piece, rest) * rest.size:
            joined[piece] = rest
            taken.add(rest)
    place = {piece: index for index, piece in enumerate(pieces)}
    lines = []
    for piece in pieces:
        if piece not in taken:
            run = [piece]
            while run[-1] in joined:
                run.append(joined[run[-1]])
            lines.append((place[max(run, key=lambda member: len(member.text))], merged(run)))
    return [line for _, line in sorted(lines, key=lambda entry: entry[0])]


def _reach(piece: Line, rest: Line) -> float:
    """How far, in ems, the text that completes a piece may stand from it."""
    if rest.text.startswith(":") or (SPEAKER.fullmatch(piece.text) and piece.is_same_type(rest, 0.2)):
        return 8
    if _is_marker(piece.text):
        return 0 if _is_marker(rest.text) and piece.text[-1] == rest.text[-1] else 4
    return 0.6 if piece.is_same_type(rest) else -1


def _is_marker(text: str) -> bool:
    return bool(LIST_MARKER.fullmatch(f"{text} ") or _NUMBERING.fullmatch(text))


def _across_gaps(pieces: Sequence[Line]) -> list[Line]:
    """Join the pieces of a line that has a blank, a picture or a stretched space in it."""
    neighbours = _Neighbours(pieces)
    runs: list[list[Line]] = []
    for piece in pieces:
        if runs and _is_beside(runs[-1][-1], piece):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    lines = []
    for run in runs:
        gaps = [after.left - before.right for before, after in pairwise(run)]
        words = " ".join(piece.text for piece in run)
        is_justified = len(gaps) > 1 and max(gaps) - min(gaps) < 0.3 and words.count(" ") == len(gaps)
        is_sentence = bool(SENTENCE_END.search(words)) or words.count(" ") > len(run) + 2
        line = [run[0]]
        for before, after in pairwise(run):
            around = [other for other in neighbours.near(after, 4) if not other.is_level_with(after)]
            carries_on = not after.text[0].isupper() and not SENTENCE_END.search(before.text)
            is_one_line = (is_sentence and carries_on) or _is_spanned(before, after, around)
            is_one_line = (is_one_line or is_justified) and not _opens_column(before, after, around)
            if not is_one_line or not before.is_same_type(after, 0.2) or LIST_MARKER.match(after.text):
                lines.append(merged(line))
                line = []
            line.append(after)
        lines.append(merged(line))
    return lines


def _is_beside(before: Line, after: Line) -> bool:
    return after.is_level_with(before) and after.left > before.right - before.size


def _is_spanned(before: Line, after: Line, around: Sequence[Line]) -> bool:
    """Whether the line just above or below runs across the gap, as it cannot across a gutter."""
    return any(
        other.left < before.right - after.size / 2
        and other.right > after.left
        and abs(other.baseline - after.baseline) < 1.7 * after.size
        and other.is_same_type(after)
        for other in around
    )


def _opens_column(before: Line, after: Line, around: Sequence[Line]) -> bool:
    """Whether other lines start where this piece does. In a justified paragraph a word may, by chance."""
    if _is_spanned(before, after, around) and after.left - before.right < 2.5 * after.size:
        return False
    aligned = sum(
        min(abs(other.left - after.left), abs(other.centre - after.centre)) < 0.7 for other in around
    )
    return aligned > _is_spanned(before, after, around)


def _is_below(boxes: Sequence[Box], line: Line, following: Line | None, pitch: float) -> bool:
    box = boxes[-1]
    last = box.lines[-1]
    drop = (line.baseline - last.baseline) / max(line.size, last.size)
    reach = 6 * line.size if len(box.lines) > 1 and line.right > box.lines[-2].left else 0
    if drop < 0.5 or line.left > last.right + line.size or line.right < last.left - reach:
        return False
    is_plain = runs_on(last.text, line.text)
    is_after_cell = (
        len(boxes) > 1 and len(box.lines) < _MOST_LINES_IN_A_CELL and _is_next_cell(boxes[-2], box)
    )
    if is_after_cell and line.left < boxes[-2].right and (not is_plain or " " not in last.text):
        return False
    if is_plain and last.is_same_type(line, 0.2) and drop < (2.7 if last.text.count(" ") > 2 else 1.8):
        return True
    opens_row = following is not None and _is_beside(line, following)
    return last.is_same_type(line) and drop < 1.3 * max(pitch, 1.15) and not opens_row


def _is_next_cell(before: Box, after: Box) -> bool:
    return after.top < before.bottom and before.top < after.bottom and after.left > before.right


def find_tables(boxes: Sequence[Box]) -> list[list[Box]]:
    """Rows are boxes stored from left to right, and a table is rows whose boxes line up. Marks the cells."""
    rows: list[list[Box]] = []
    for box in boxes:
        if rows and _is_next_cell(rows[-1][-1], box):
            rows[-1].append(box)
        else:
            rows.append([box])
    tables: list[list[list[Box]]] = [[]]
    for row in rows:
        if not _may_be_a_row(row) or (tables[-1] and not _lines_up(tables[-1][-1], row)):
            tables.append([])
        if _may_be_a_row(row):
            tables[-1].append(row)
    # A header is often centred over its cells, or heads a table that is left empty for the pupil.
    tables = [
        table
        for table in tables
        if (len(table) > 1 and not _is_prose_in_columns(table)) or (table and _is_header(table[0], 3))
    ]
    for table in tables:
        has_header = _is_header(table[0], 2) and not any(_is_header(row, 2) for row in table[1:2])
        for index, row in enumerate(table):
            holder = Holder("header-row" if has_header and not index else "row")
            for number, box in enumerate(row):
                box.row, box.cell = holder, number
    return [[box for row in table for box in row] for table in tables]


def _is_header(row: Sequence[Box], fewest_cells: int) -> bool:
    lines = [line for box in row for line in box.lines]
    return len(row) >= fewest_cells and all(line.is_bold and line.is_same_type(lines[0]) for line in lines)


def _may_be_a_row(row: Sequence[Box]) -> bool:
    return len(row) > 1 and all(len(box.lines) <= _MOST_LINES_IN_A_CELL for box in row)


def _lines_up(above: Sequence[Box], row: Sequence[Box]) -> bool:
    def is_aligned(one: Box, other: Box) -> bool:
        left, right = one.left - other.left, one.right - other.right
        return min(abs(left), abs(right), abs(left + right) / 2) < 2

    gap = min(box.top for box in row) - max(box.bottom for box in above)
    size = row[0].lines[0].size
    aligned = sum(any(is_aligned(box, other) for other in above) for box in row)
    is_under = len(above) == len(row) and all(
        one.left < other.right and other.left < one.right for one, other in zip(above, row, strict=True)
    )
    return -size < gap < 4 * size and (aligned > 1 or (is_under and gap < 2 * size))


def _is_prose_in_columns(table: Sequence[Sequence[Box]]) -> bool:
    """Some programs store a page of columns line by line, across the gutter."""
    cells = [box for row in table for box in row]
    wide = sum(box.right - box.left > _NARROWEST_PROSE * box.lines[0].size for box in cells)
    opens_mid_sentence = sum(box.lines[0].text[0].islower() for box in cells)
    return wide > 0.6 * len(cells) and opens_mid_sentence > 0.2 * len(cells)


def is_bubble(box: Box) -> bool:
    """A speech bubble's lines are centred and narrow, and they say something."""
    first, last = box.lines[0], box.lines[-1]
    return (
        len(box.lines) > 1
        and box.row is None
        and not first.is_bold
        and box.right - box.left < 18 * first.size
        and all(abs(line.centre - first.centre) < 0.4 * first.size for line in box.lines)
        and any(line.left - box.left > 0.4 * first.size for line in box.lines)
        and bool(SENTENCE_END.search(last.text))
    )
