"""A change to the wording, from the choice to make it to the line that lists it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from evenhand.schema.flags import Edit

WORKBOOK = "changes.xlsx"
BESIDE_THE_COPIES = ("audit.json", WORKBOOK, "changes.parquet", "swaps.parquet")
"""The files of a revision's folder that are not revised copies."""

CHANGED, NOT_CHANGED, TO_TYPESET = "changed", "not changed", "to typeset"
SWAPPED, LEFT = "swapped", "left"
TYPESET_SUFFIXES = (".pdf", ".epub")
"""Their changes are listed, for whoever has the file that they were made from."""


@dataclass(eq=False)
class Rewording:
    """The edits for one flag, or for one item's swap. All of them are made, or none."""

    rule: str
    reason: str
    document: str
    start: int
    end: int
    """Of the words to show as before and after: a sentence, or an item."""
    edits: Mapping[str, Sequence[Edit]]
    """By document, since items may share a passage."""
    beside: Callable[[str, bool], Sequence[Edit]] | None = None
    """The same change to an unaudited cell of the item, given its text and whether it is the key."""
    flagged: int | None = None
    """Where the flag starts."""
    why_not: str | None = None
    """Set by whichever step gives the change up."""


def edits_made(rewordings: Iterable[Rewording]) -> defaultdict[str, set[Edit]]:
    """By document, of the rewordings that have not been given up."""
    edits: defaultdict[str, set[Edit]] = defaultdict(set)
    for rewording in (rewording for rewording in rewordings if not rewording.why_not):
        for name, own in rewording.edits.items():
            edits[name].update(own)
    return edits


@dataclass(frozen=True)
class Copy:
    source: str
    path: str | None
    """Inside the revision's folder. None where the changes are only listed."""
    changes: int
    problem: str | None


@dataclass(frozen=True)
class Balance:
    """The mentions of the whole text, or of one group."""

    by: str | None
    group: str | None
    female_before: int
    male_before: int
    female_after: int
    male_after: int
    why: str | None
    """Why it is still not even."""
