"""A place in the text that an editor should look at, and the changes that would mend it."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any, Literal

THROUGH = "defined-through-counterpart"
GENDERED_DEFINITION = "gendered-definition"
DICTIONARY_RULES = (THROUGH, GENDERED_DEFINITION)
"""These compare a headword with its definition. An `evenhand.toml` that names one must serve texts too."""

Level = Literal["warning", "note"]
"""A note is a prompt to look, and does not fail `evenhand check`."""

_PIECE = re.compile(r"\w+(?:['’-]\w+)*|\s+|.")


@dataclass(frozen=True, order=True)
class Edit:
    """`text` replaces the characters from `start` to `end`."""

    start: int
    end: int
    text: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]

    def narrowed(self, text: str) -> list["Edit"]:
        """The same change to `text`, as edits of the fewest whole words."""
        old, new = _PIECE.findall(text[self.start : self.end]), _PIECE.findall(self.text)
        starts = list(accumulate(map(len, old), initial=self.start))
        steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        return [
            Edit(starts[first], starts[last], "".join(new[begin:end]))
            for change, first, last, begin, end in steps
            if change != "equal"
        ]

    def clashes_with(self, other: "Edit") -> bool:
        return self != other and self.start < other.end and other.start < self.end


def applied(edits: Iterable[Edit], text: str) -> str:
    """An edit that two flags share is made once."""
    for edit in sorted(set(edits), reverse=True):
        text = edit.apply(text)
    return text


def merged(edits: Iterable[Edit], text: str) -> Edit | None:
    """One edit from the start of the first to the end of the last."""
    if not (edits := list(edits)):
        return None
    start, end = min(edit.start for edit in edits), max(edit.end for edit in edits)
    return Edit(start, end, applied(edits, text[:end])[start:])


@dataclass(frozen=True)
class Flag:
    """A sentence has one `suggestion`, which mends all its flags and is held by the first that it mends.

    It replaces the characters from `fix_start` to `fix_end`, which may reach past the flag.
    """

    document: str
    start: int
    end: int
    text: str
    rule: str
    message: str
    suggestion: str | None = None
    fix_start: int | None = None
    fix_end: int | None = None
    quoted: bool = False
    sentence_start: int = 0
    sentence_end: int = 0
    level: Level = "warning"
    safe: bool = False
    """Its `edits` keep the sense and the grammar, and may be made without a look."""
    edits: str | None = None
    """What mends this flag alone, later sentences included. `edits_of` reads it."""


def packed(edits: Iterable[Edit], start: int) -> str | None:
    """As JSON, so that the table stays flat, and counted from the flag's start, so that it can be moved."""
    rows = [(edit.start - start, edit.end - start, edit.text) for edit in edits]
    return json.dumps(rows, ensure_ascii=False) if rows else None


def edits_of(flag: Mapping[str, Any], text: str) -> list[Edit]:
    """The fewest words to change in a document's `text` for one row of its flags, in order.

    The edits of different flags never clash, though two may share one. A quoted flag has edits, for a
    reviewer who accepts it, but no suggestion.
    """
    if flag.get("edits"):
        at = flag["start"]
        return [Edit(at + start, at + end, words) for start, end, words in json.loads(flag["edits"])]
    if flag["suggestion"] is None:
        return []
    # A folder saved before flags had edits.
    return Edit(flag["fix_start"], flag["fix_end"], flag["suggestion"]).narrowed(text)
