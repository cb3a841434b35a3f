"""Finds what stands between quotation marks, as people really type them: unclosed, reversed or spaced."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DOUBLE = re.compile(r"[\"“”«»]")
_PARAGRAPH_END = re.compile(r"[^\S\n]*\n[^\S\n]*\n|\s*\Z")
# A single mark must close, since it may be an apostrophe, as it is in "boys'" and "goin'".
_SINGLE = re.compile(
    r"(?<![\w.!?])[‘'](?!\d\ds|(?i:tis|twas|em|til)\b)(?=[\w.…])"
    r"(?:(?!\n\s*\n[^a-z]| ‘).){1,2000}?(?<=[^\ss])(?<!\win)[’'](?!\w)",
    re.DOTALL,
)
_LONGEST_OVER_PARAGRAPHS = 700
"""Verse, and picture books' short lines, open a quotation in one paragraph and close it in a later one."""


class Quotation(NamedTuple):
    """`start` and `end` take in the marks."""

    start: int
    end: int
    closed: bool
    """A speech of several paragraphs opens each and closes only the last."""


def quotations(text: str) -> list[Quotation]:
    """In order and outermost only."""
    found, position = [], 0
    for double in (*_doubles(text), None):
        limit = double.start if double else len(text)
        found += [Quotation(*match.span(), True) for match in _SINGLE.finditer(text, position, limit)]
        if double:
            found.append(double)
            position = double.end
    return found


def _doubles(text: str) -> Iterator[Quotation]:
    marks = [match.start() for match in _DOUBLE.finditer(text)]
    done = paragraph_end = 0
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if mark < done or text[mark - 1 : mark].isdigit():  # 12" is a length
            continue
        if paragraph_end <= mark:
            paragraph_end = next(_PARAGRAPH_END.finditer(text, mark + 1)).start()
        facing = _facing(text, mark)
        if following is not None and _closes(text, mark, following, following < paragraph_end):
            done = following + 1
            yield Quotation(mark, done, True)
        elif facing > 0:
            done = min(paragraph_end, following or paragraph_end)
            yield Quotation(mark, done, False)


def _closes(text: str, mark: int, following: int, in_one_paragraph: bool) -> bool:
    if in_one_paragraph:
        return _facing(text, following) <= 0
    near = following - mark < _LONGEST_OVER_PARAGRAPHS
    return near and _facing(text, mark) >= 0 and _facing(text, following) < 0


def _facing(text: str, mark: int) -> int:
    """1 for a mark that looks like an opening one, -1 for a closing one, and 0 where it could be either."""
    before, after = text[mark - 1 : mark].strip(" \t\n([—"), text[mark + 1 : mark + 2].strip(" \t\n)],;")
    if text[mark] == '"' and '"' in (before, after):  # one speech ends where the next begins
        return 1 if before == '"' else -1
    if bool(before) != bool(after):
        return -1 if before else 1
    if before and after in ".?!":
        return -1
    return {"“": 1, "«": 1, "”": -1, "»": -1}.get(text[mark], 0)
