"""Plain text, and what the other formats that are text share: every byte but the changed words stays."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evenhand.revising.cells import Cell, Changes, Placed, Refusal
from evenhand.revising.views import View
from evenhand.schema.flags import Edit


class Raw(NamedTuple):
    data: bytes
    encoding: str


class TextFile:
    _UNENCODABLE = "replace"
    """A "?" does not read back as the change, which is then listed as not made."""

    def __init__(self, raw: Raw) -> None:
        # "utf-16" and "utf-8-sig" would write a byte-order mark of their own.
        for self._encoding in (raw.encoding, "utf-8", "utf-16-le", "utf-16-be"):
            self._whole = View(raw.data.decode(self._encoding, errors="replace"))
            if self._whole.text.encode(self._encoding, errors="replace") == raw.data:
                break
        else:
            raise Refusal("Its encoding could not be kept. Save it as UTF-8, and audit that.")
        self.cells = list(self._cells(self._whole))

    def written(self, changes: Changes) -> bytes:
        edits = [edit for cell in self.cells if cell in changes for edit in self._edits(cell, changes[cell])]
        text, pieces, done = self._whole.text, [], 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            pieces += [text[done : edit.start], edit.text]
            done = edit.end
        return "".join([*pieces, text[done:]]).encode(self._encoding, errors=self._UNENCODABLE)

    def _cells(self, whole: View) -> Iterator[Cell]:
        yield Cell(whole)

    def _edits(self, cell: Cell, changes: Sequence[Placed]) -> list[Edit]:
        return [low for edit, _ in changes for low in cell.view.lowered(edit)]
