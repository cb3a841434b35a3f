"""Reads a revised file back, and gives up any change that did not come out as it was meant."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from evenhand.revising.cells import Refusal
from evenhand.revising.manuscript import Manuscript, Placements
from evenhand.schema.documents import Document
from evenhand.schema.flags import applied
from evenhand.schema.revision import Rewording, edits_made

_MISREAD = (
    "The file did not read back as meant, perhaps for its markup or its encoding. Make the change by hand."
)
_UNSEEN = re.compile(r"\s+|'(?=[=+\-@])")
"""Reading tidies spaces, and an apostrophe keeps a cell from being a formula."""


class Proof(NamedTuple):
    files: dict[str, bytes]
    documents: Sequence[Document]
    """As they now read, in the order of the originals."""


def proofed(
    manuscript: Manuscript,
    documents: Sequence[Document],
    rewordings: Iterable[Rewording],
    read: Callable[[Mapping[str, bytes]], Sequence[Document]],
) -> Proof:
    """Sets `why_not` on each of the rewordings that is not in the result."""
    placed: dict[Rewording, Placements] = {}
    for rewording in rewordings:
        try:
            placed[rewording] = manuscript.place(rewording)
        except Refusal as refusal:
            rewording.why_not = str(refusal)

    kept: list[Rewording] = []
    proof, waiting = Proof(manuscript.written({}), documents), [list(placed)]
    while waiting:
        if not (tried := waiting.pop()):
            continue
        files = manuscript.written({rewording: placed[rewording] for rewording in (*kept, *tried)})
        revised = read(files)
        if (suspects := _suspects(documents, revised, [*kept, *tried])) is None:
            proof, kept = Proof(files, revised), [*kept, *tried]
        elif guilty := tried if len(tried) == 1 else [it for it in tried if it in suspects]:
            for rewording in guilty:
                rewording.why_not = _MISREAD
            waiting.append([rewording for rewording in tried if not rewording.why_not])
        else:
            waiting += [tried[len(tried) // 2 :], tried[: len(tried) // 2]]
    return proof


def _suspects(
    documents: Sequence[Document], revised: Sequence[Document], rewordings: Sequence[Rewording]
) -> set[Rewording] | None:
    """None if all reads as meant. Else those with an edit in a paragraph that does not."""
    if len(documents) != len(revised):
        return set()
    edits, suspects, is_right = edits_made(rewordings), set(), True
    for old, new in zip(documents, revised, strict=True):
        meant = applied(edits[old.id], old.text)
        if meant == new.text or _UNSEEN.sub("", meant) == _UNSEEN.sub("", new.text):
            continue
        is_right = False
        lines = [[_UNSEEN.sub("", line) for line in text.split("\n")] for text in (meant, new.text)]
        if len(lines[0]) == len(lines[1]) == old.text.count("\n") + 1:
            wrong = {number for number, (one, other) in enumerate(zip(*lines, strict=True)) if one != other}
            starts = ((it, edit.start) for it in rewordings for edit in it.edits.get(old.id, ()))
            suspects |= {it for it, start in starts if old.text.count("\n", 0, start) in wrong}
    return None if is_right else suspects
