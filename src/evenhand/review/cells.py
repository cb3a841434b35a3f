"""The cells of the sheets that reviewers fill in, as they type them and as spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Mapping
from dataclasses import astuple
from difflib import get_close_matches
from pathlib import Path

from evenhand.schema import codings
from evenhand.schema.corrections import COLUMNS, Correction
from evenhand.schema.errors import EvenhandError
from evenhand.schema.mentions import GENDERS

Rows = Iterable[tuple[int, Mapping[str, str]]]
"""Each row's number in the spreadsheet, and its cells by column."""

CORRECTION_HEADERS = ("action", "target")
CAST_HEADERS = ("name", "gender")

_ACTIONS: tuple[str, ...] = ("gender", "merge", "not-a-person", "add", "split", "move", "human", "animal")
_ACTIONS += ("speaker", "cast", "dismiss", "accept", "rewrite", "swap", "keep", *codings.ACTIONS)
_OTHER_NAMES = ("other_names", "other_name", "aliases", "also_called", "nicknames")
_SYNONYMS = {"f": "female", "woman": "female", "m": "male", "man": "male", "nb": "nonbinary"}
_SYNONYMS |= {"girl": "female", "boy": "male"}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def protect(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula. `unprotect` gives the cell back."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unprotect(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def spelled(cell: str, choices: Iterable[str]) -> str | None:
    """The choice that a cell means, whatever its case and hyphens: "Not a person" is "not-a-person"."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.casefold())

    typed = _SYNONYMS.get(letters(cell), letters(cell))
    return next((choice for choice in choices if letters(choice) == typed), None)


def offset(cell: str) -> str | None:
    """The digits of a whole number that a spreadsheet may show as 12,345 or 12345.0. None for other text."""
    digits = re.sub(r"[,.]0{1,2}$|[\s,.'’]", "", cell.strip())
    return digits if re.fullmatch("[0-9]*", digits) else None


def write_corrections(corrections: Iterable[Correction], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *(map(protect, astuple(row)) for row in corrections)])


def parse_corrections(rows: Rows, file: str) -> list[tuple[int, Correction]]:
    """A row that could never apply to any text is an error. One that merely matches nothing is not."""
    corrections = []
    for number, row in rows:
        _refuse_misspelt_columns(row, file)
        cells = {column: unprotect(row.get(column, "").strip()) for column in COLUMNS}
        if any(cell for column, cell in cells.items() if column != "note"):
            corrections.append((number, _correction(cells, f"{file}, row {number}")))
    return corrections


def parse_cast(rows: Rows, file: str) -> list[tuple[int, Correction]]:
    """A cast list as corrections. A name that two of its rows claim is an error."""
    corrections = []
    claimed: dict[str, int] = {}
    for number, row in rows:
        if unread := get_close_matches(_OTHER_NAMES[0], row.keys() - {*_OTHER_NAMES, *CAST_HEADERS}, n=1):
            raise EvenhandError(
                f"{file}: the column {unread[0]!r} is not one of ours. Rename it to other names."
            )
        names = cast_names(";".join(unprotect(row.get(column, "")) for column in ("name", *_OTHER_NAMES)))
        for name in names:
            if (first := claimed.setdefault(name.casefold(), number)) != number:
                raise EvenhandError(f"{file}: rows {first} and {number} both have {name!r}. Keep it in one.")
        if names:
            cells = dict.fromkeys(COLUMNS, "") | {"action": "cast", "target": "; ".join(names)}
            corrections.append(
                (number, _correction(cells | {"value": row["gender"].strip()}, f"{file}, row {number}"))
            )
    return corrections


def cast_names(cell: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (name.strip() for name in re.split(r"[;,|/\n]", cell)))))


def _refuse_misspelt_columns(row: Mapping[str, str], file: str) -> None:
    """Other columns are the reviewer's own, but a lost `document` would widen a row to the whole corpus."""
    absent = [column for column in COLUMNS if column not in row and column != "note"]
    for column in row.keys() - COLUMNS:
        if close := get_close_matches(column, absent, n=1, cutoff=0.8):
            raise EvenhandError(f"{file}: the column {column!r} is not one of ours. Rename it to {close[0]}.")


def _correction(cells: dict[str, str], where: str) -> Correction:
    def choose(column: str, choices: Iterable[str]) -> None:
        if not (choice := spelled(cells[column], choices)):
            raise EvenhandError(
                f"{where}: {column} cannot be {cells[column]!r}. Write one of {', '.join(choices)}."
            )
        cells[column] = choice

    choose("action", _ACTIONS)
    if cells["action"] in codings.ACTIONS:
        try:
            cells["target"], cells["value"] = codings.checked_cells(*map(cells.__getitem__, COLUMNS[:3]))
        except EvenhandError as error:
            raise EvenhandError(f"{where}: {error}.") from None
    if not re.search(r"[^\s\[\];,|/]", cells["target"]):
        raise EvenhandError(
            f"{where}: target is empty. Write a name, or a quotation with the [[word]] marked."
        )
    if cells["action"] == "gender" or (cells["action"] in ("split", "cast") and cells["value"]):
        choose("value", GENDERS)
    elif cells["action"] == "add":
        cells["value"] = spelled(cells["value"], GENDERS) or cells["value"]
    elif cells["action"] == "merge" and not cells["value"]:
        raise EvenhandError(f"{where}: value is empty. Write the name of the person to merge into.")
    if cells["action"] == "rewrite" and not cells["value"]:
        raise EvenhandError(f"{where}: value is empty. Write the whole target as it should read.")
    if cells["action"] == "swap" and not cells["value"]:
        raise EvenhandError(f"{where}: value is empty. Write the swap as it is proposed, such as Tom → Tina.")
    for column in ("start", "into_start"):
        if (number := offset(cells[column])) is None:
            raise EvenhandError(
                f"{where}: {column} cannot be {cells[column]!r}. Write a number, or leave it empty."
            )
        cells[column] = number
    return Correction(**cells)
