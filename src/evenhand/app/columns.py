"""The tables among an audit's files, and the choice of their columns."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import evenhand
from evenhand import EvenhandError
from evenhand.app.runs import Order

_USUAL_GROUPS = ("grade", "subject")
_MOST_TABLES = 20
"""Of a folder of many, these stand for the rest."""


class Tables:
    def __init__(self, order: Order, sources: Path) -> None:
        self._order, self._chosen = order, order.settings
        self.sheets: list[dict[str, Any]] = []
        self.problems: list[str] = []
        for upload in order.files:
            if len(self.sheets) < _MOST_TABLES and _is_readable(upload.path):
                try:
                    found = evenhand.preview(sources / upload.path, encoding=self._chosen.get("encoding"))
                    self.sheets += [sheet | {"file": upload.path} for sheet in found]
                except EvenhandError as error:
                    self.problems.append(str(error))
        self.columns = _each_once(sheet["columns"] for sheet in self.sheets)
        self._usual_text = _each_once(sheet["text"] for sheet in self.sheets)

    @property
    def are_present(self) -> bool:
        return bool(self.sheets or self.problems)

    @property
    def text(self) -> list[str]:
        return list(self._chosen.get("text_columns", self._usual_text))

    @property
    def by(self) -> list[str]:
        usual = [] if self._chosen else [name for name in _USUAL_GROUPS if name in self.columns]
        return list(self._chosen.get("by", usual))

    def column(self, field: str) -> str | None:
        """Of the id, the headword or the definition."""
        return self._chosen.get(f"{field}_column") or self._usual(field)

    @property
    def could_be_glossary(self) -> bool:
        return len(self._order.files) == 1 and bool(self.sheets)

    @property
    def is_glossary(self) -> bool:
        if self._chosen or not self.could_be_glossary:
            return self._order.is_glossary
        # A bank may have a title and an explanation, but then it has a question too.
        definition = self._usual("definition") or ""
        is_main = definition.startswith(("def", "gloss", "meaning")) or self._usual_text in ([], [definition])
        return bool(self._usual("headword") and definition and is_main)

    def settings(self, text: list[str], identifier: str, by: list[str]) -> dict[str, Any]:
        """Columns that were only confirmed are not named, so that each sheet keeps its own."""
        if (
            self.sheets
            and not text
            and len({sheet["file"] for sheet in self.sheets}) == len(self._order.files)
        ):
            raise EvenhandError("tick at least one column that holds the text.")
        return {
            "text_columns": None if set(text) == set(self._usual_text) else text,
            "id_column": None if identifier == self._usual("id") else identifier,
            "by": [name for name in by if name not in text],
        }

    def _usual(self, field: str) -> str | None:
        return next((sheet[field] for sheet in self.sheets if sheet[field]), None)


def _is_readable(name: str) -> bool:
    try:
        return bool(evenhand.size_limit(name))
    except EvenhandError:
        return False


def _each_once(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(name for names in lists for name in names))
