"""Putting a page's lines in reading order, by where they stand."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from evenhand.reading.formats.pdf.boxes import boxes_of, find_tables
from evenhand.reading.formats.pdf.lines import Box, Line
from evenhand.reading.rejoining import Vocabulary

Band = list[Line]
"""The pieces of text that are level with one another, from left to right."""

_NARROWEST_COLUMN = 6
"""In ems. Anything narrower is a strip of bullets, numbers or table cells."""
_DEEPEST_SPLIT = 40
_OPENING_WORD = re.compile(r"a(n|s|t|ll|fter|bout|long|nother|round|cross)|i(n|t|ts|f|s|magine)", re.I)


def bands_of(lines: Sequence[Line]) -> list[Band]:
    bands: list[Band] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if bands and line.baseline - bands[-1][0].baseline < 0.5 * min(line.size, bands[-1][0].size) + 1:
            bands[-1].append(line)
        else:
            bands.append([line])
    return [sorted(band, key=lambda line: line.left) for band in bands]


def in_reading_order(pieces: Sequence[Line], vocabulary: Vocabulary, pitch: float) -> list[Line]:
    """A box, or a whole table, is read when the first of its lines is reached."""
    boxes = boxes_of(_attach_drop_capitals(pieces, vocabulary), pitch)
    together = {box: table for table in find_tables(boxes) for box in table}
    ordered: dict[Box, None] = {}
    for line in _order(bands_of([line for box in boxes for line in box.lines]), 0):
        if line.box and line.box not in ordered:
            ordered |= dict.fromkeys(together.get(line.box, [line.box]))
    for box in ordered:
        if len(box.lines) > 2 and any(line.text[0].islower() for line in box.lines[1:]):
            _set_margins(box.lines)
    return [line for box in ordered for line in box.lines]


def _order(bands: list[Band], depth: int) -> list[Line]:
    """Read what is above the tallest gutter, then its left, its right, and what is below."""
    found = _tallest_gutter(bands) if depth < _DEEPEST_SPLIT else None
    if found is None:
        return _set_margins([line for band in bands for line in band])
    x, first, end = found
    beside = [line for band in bands[first:end] for line in band]
    left = bands_of([line for line in beside if line.left < x])
    right = bands_of([line for line in beside if line.left >= x])
    return [line for part in (bands[:first], left, right, bands[end:]) for line in _order(part, depth + 1)]


def _tallest_gutter(bands: list[Band]) -> tuple[float, int, int] | None:
    """The right edge of the gutter, and the bands that it runs through."""
    lines = [line for band in bands for line in band]
    margin = min((line.left for line in lines), default=0)
    starts = Counter(int(line.left) for line in lines if line.left - margin > _NARROWEST_COLUMN * line.size)
    best, best_height = None, 0
    for x in sorted(start - 1 for start, _ in starts.most_common(12)):
        is_clear = [not any(line.left < x < line.right + 0.3 * line.size for line in band) for band in bands]
        first = 0
        for clear, group in groupby(is_clear):
            end = first + len(list(group))
            if clear and end - first > best_height:
                start, stop = _trim(bands, first, end, x)
                if stop - start > best_height and _has_two_columns(bands[start:stop], x):
                    best, best_height = (float(x), start, stop), stop - start
            first = end
    return best


def _trim(bands: list[Band], first: int, end: int, x: float) -> tuple[int, int]:
    """Leave out a heading or short line that stands clear above or below both columns."""

    def is_apart(upper: Band, lower: Band) -> bool:
        return lower[0].baseline - upper[0].baseline > 2 * min(upper[0].size, lower[0].size)

    on_right = [index for index in range(first, end) if bands[index][-1].left >= x]
    on_left = [index for index in range(first, end) if bands[index][0].left < x]
    if not on_right or not on_left:
        return first, first
    start, stop = max(on_right[0], on_left[0]), min(on_right[-1], on_left[-1]) + 1
    above = [i for i in range(first + 1, min(start, first + 2) + 1) if is_apart(bands[i - 1], bands[i])]
    below = [i for i in range(max(stop, end - 2, 1), end) if is_apart(bands[i - 1], bands[i])]
    return (above[-1] if above else first), (below[0] if below else end)


def _has_two_columns(bands: list[Band], x: float) -> bool:
    lines = [line for band in bands for line in band]
    wide = [line for line in lines if line.right - line.left > _NARROWEST_COLUMN * line.size]
    left, right = [line for line in wide if line.left < x], [line for line in wide if line.left >= x]
    if not left or not right or len(left) + len(right) < 3:
        return False
    if len(wide) < 0.4 * len(lines):  # A table, which reads row by row.
        return False
    # Columns stand side by side; an indented quotation below a few short lines does not.
    overlap = min(left[-1].baseline, right[-1].baseline) - max(left[0].baseline, right[0].baseline)
    return overlap > -left[0].size


def _set_margins(lines: list[Line]) -> list[Line]:
    if lines:
        rights = sorted(line.right for line in lines)
        left, right = min(line.left for line in lines), rights[-1 - len(rights) // 10]
        for line in lines:
            line.column_left, line.column_right = left, right
    return lines


def _attach_drop_capitals(lines: Sequence[Line], vocabulary: Vocabulary) -> list[Line]:
    kept = []
    for capital in lines:
        beside = re.fullmatch(r"[“‘\"]?[A-Z]", capital.text) and [
            line
            for line in lines
            if capital.size > 1.6 * line.size
            and -line.size < line.left - capital.right < 2 * line.size
            and -0.5 * line.size < capital.baseline - line.baseline < 0.85 * capital.size
        ]
        if not beside:
            kept.append(capital)
            continue
        first = min(beside, key=lambda line: line.baseline)
        rest = re.split(r"\W", first.text)[0]
        # "A" and "I" may be whole words: "A long time", but "After".
        opening = capital.text[-1] + rest
        is_word = opening[0] in "AI" and not (vocabulary.count(opening) or _OPENING_WORD.fullmatch(opening))
        is_word = is_word and (opening[0] == "I" or vocabulary.count(rest) > 1)
        first.text = capital.text + (" " if is_word else "") + first.text
        for line in beside:
            line.left = capital.left
    return kept
