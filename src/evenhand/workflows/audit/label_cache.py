"""The labels of finished segments, kept so that the next run does only what is new or was cut short."""

import zlib

from evenhand.storage.cache import Kept
from evenhand.workflows.audit.labelling import SegmentLabels

_SCOPE = "labels"


class KeptLabels:
    def __init__(self, kept: Kept) -> None:
        self._kept = kept

    def claim(self, key: bytes) -> bool:
        """Says that this run needs these labels, and whether they are there and sound."""
        self._kept.want(_SCOPE, key)
        try:
            zlib.decompress(self._kept.get(_SCOPE, key) or b"")
        except zlib.error:
            return False
        return True

    def get(self, key: bytes) -> SegmentLabels:
        return SegmentLabels.unpack(self._kept.get(_SCOPE, key) or b"")

    def put(self, key: bytes, packed: bytes) -> None:
        self._kept.put(_SCOPE, [(key, packed)])

    def drop_unclaimed(self) -> None:
        """Names and phrases from a text that has left the corpus must not linger in its folder."""
        self._kept.drop_unwanted()
