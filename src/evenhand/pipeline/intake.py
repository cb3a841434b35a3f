"""Reads the whole input once, onto disk, so that a mistake is refused before the slow work begins."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from evenhand.model.documents import Document, LeftOut, Skipped
from evenhand.pipeline.kept import KeptLabels
from evenhand.pipeline.labelling import Labeller
from evenhand.pipeline.parts import Part, cut


@dataclass(frozen=True)
class Planned:
    """A part, where it starts in its document, and the name of its labels."""

    offset: int
    part: Part
    key: bytes
    is_kept: bool


class Intake:
    """Can be walked any number of times, with one document in memory."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self.skipped: list[Skipped] = []
        self.left_out: list[LeftOut] = []
        self.fields: dict[str, None] = {}
        """Of the documents' metadata, in order of appearance."""
        self.documents = 0
        self.characters = 0
        self.characters_to_label = 0

    def take(
        self, read: Iterable[Document | Skipped | LeftOut], labeller: Labeller, kept: KeptLabels
    ) -> None:
        for item in read:
            if isinstance(item, Skipped):
                self.skipped.append(item)
            elif isinstance(item, LeftOut):
                self.left_out.append(item)
            else:
                keyed = ((offset, part, labeller.key(part)) for offset, part in cut(item))
                self._add(item, [Planned(offset, part, key, kept.claim(key)) for offset, part, key in keyed])

    def __iter__(self) -> Iterator[tuple[Document, list[Planned]]]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self.documents))

    def _add(self, document: Document, plan: list[Planned]) -> None:
        pickle.dump((replace(document, anchors=()), plan), self._spool)
        self.fields |= dict.fromkeys(document.metadata)
        self.documents += 1
        self.characters += sum(len(planned.part) for planned in plan)
        self.characters_to_label += sum(len(planned.part) for planned in plan if not planned.is_kept)
