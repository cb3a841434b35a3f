"""Reads the whole input once, onto disk, so that a mistake is refused before the slow work begins."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from evenhand.schema.documents import Document, LeftOut, Recognised, Skipped
from evenhand.workflows.audit.label_cache import KeptLabels
from evenhand.workflows.audit.labelling import Labeller
from evenhand.workflows.audit.segments import Segment, cut


@dataclass(frozen=True)
class Planned:
    """A segment, where it starts in its document, and the name of its labels."""

    offset: int
    segment: Segment
    key: bytes
    is_kept: bool

    def __len__(self) -> int:
        return len(self.segment)

    def labelled(self, labeller: Labeller) -> bytes:
        return labeller(self.segment)


class Intake:
    """Can be walked any number of times, with one document in memory."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self.skipped: list[Skipped] = []
        self.left_out: list[LeftOut] = []
        self.recognised: list[Recognised] = []
        self.fields: dict[str, None] = {}
        """Of the documents' metadata, in order of appearance."""
        self.holders: dict[str, list[tuple[str, int]]] = {}
        """For each item that holds a passage, the later ones that share it, and how much of its text."""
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
                keyed = ((offset, segment, labeller.key(segment)) for offset, segment in cut(item))
                self._add(
                    item, [Planned(offset, segment, key, kept.claim(key)) for offset, segment, key in keyed]
                )

    def __iter__(self) -> Iterator[tuple[Document, list[Planned]]]:
        self._spool.seek(0)
        for _ in range(self.documents):
            document, plan = pickle.load(self._spool)
            text = "".join(each.segment.document.text[each.segment.lead_in :] for each in plan)
            yield replace(document, text=text), plan

    def _add(self, document: Document, plan: list[Planned]) -> None:
        # The segments hold all of the text.
        pickle.dump((replace(document, text="", anchors=()), plan), self._spool)
        self.fields |= dict.fromkeys(document.metadata)
        self.recognised += [Recognised.of(document)] if document.scanned else []
        if passage := document.passage:
            self.holders.setdefault(passage.holder, []).append((document.id, len(passage.text)))
        self.documents += 1
        self.characters += sum(len(planned.segment) for planned in plan)
        self.characters_to_label += sum(len(planned.segment) for planned in plan if not planned.is_kept)
