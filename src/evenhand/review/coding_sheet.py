"""The filled-in coding sheet, as rows of the corrections."""

import re
from collections import Counter
from collections.abc import Mapping

from evenhand.review.cells import Rows, unprotect
from evenhand.schema.codings import CODE, KINDS, MOST_FIGURES, Coding, Figure, checked_cells, parse_coding
from evenhand.schema.corrections import Correction
from evenhand.schema.documents import field_name
from evenhand.schema.errors import EvenhandError

CODING_HEADERS = ("key", "girls", "boys")


def parse_coding_sheet(rows: Rows, file: str) -> list[tuple[int, Correction]]:
    """A row that is left blank is not coded."""
    made: dict[str, tuple[int, Correction]] = {}
    for number, row in rows:
        try:
            if (coding := _coding(row)) is None:
                continue
            correction = Correction(CODE, *checked_cells(CODE, row.get("key", "").strip(), str(coding)))
        except EvenhandError as error:
            raise EvenhandError(f"{file}, row {number}: {error}.") from None
        first, earlier = made.setdefault(correction.target, (number, correction))
        if earlier != correction:
            raise EvenhandError(f"{file}: rows {first} and {number} code one picture in two ways. Keep one.")
    return list(made.values())


def _coding(row: Mapping[str, str]) -> Coding | None:
    cells = {kind: row.get(field_name(words[1]), "").strip() for kind, words in KINDS.items()}
    counts = Counter({kind: _count(cell, KINDS[kind][1]) for kind, cell in cells.items() if cell})
    other, details = (unprotect(row.get(name, "")).strip() for name in ("other", "details"))
    stated = [parse_coding(cell) for cell in (other, details) if cell]
    if not counts and not stated:
        return None
    figures = [figure for coding in stated for figure in coding.figures]
    described = Counter(figure[:2] for figure in figures)
    if counts and (extra := described - counts):
        raise EvenhandError(f"the details have more {KINDS[next(iter(extra))][1]} than are counted")
    figures += [Figure(*kind) for kind in (counts - described).elements()]
    if figures and any(not coding.figures and not coding.has_crowd for coding in stated):
        raise EvenhandError(f"it says “{other or details}”, and counts people too. Clear one or the other")
    return Coding(tuple(figures), any(it.has_crowd for it in stated), all(it.is_picture for it in stated))


def _count(cell: str, column: str) -> int:
    found = re.fullmatch(r"(\d{1,3})([.,]0+)?", cell)
    if not found or int(found[1]) > MOST_FIGURES:
        raise EvenhandError(f"{column} cannot be {cell!r}. Write a whole number, up to {MOST_FIGURES}")
    return int(found[1])
