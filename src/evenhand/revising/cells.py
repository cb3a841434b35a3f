"""What every format is reduced to: cells of words that can be changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from evenhand.revising.views import View
from evenhand.schema.flags import Edit

PICTURE = "\ufffc"
"""Stands in a cell's text where the file shows a picture."""


class Refusal(Exception):
    """Why a change cannot be made or a file cannot be written, as a sentence for the user."""


@dataclass(frozen=True, eq=False)
class Cell:
    """A paragraph, a spreadsheet's cell, a JSON string or the whole of a text file."""

    view: View
    record: str = ""
    """The row or item that it belongs to. A row is named as the audit names it."""
    locked: str | None = None
    """Why it cannot be changed."""

    @property
    def text(self) -> str:
        return self.view.text


class Placed(NamedTuple):
    """An edit of a cell's text."""

    edit: Edit
    reason: str


Changes = Mapping[Cell, Sequence[Placed]]
"""Each cell's edits are in order and do not overlap."""


class Editable(Protocol):
    cells: list[Cell]

    def written(self, changes: Changes) -> bytes:
        """The file with these changes to its own cells. It can be called again with others."""
