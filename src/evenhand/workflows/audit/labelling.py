"""The work that needs the models: one segment's people, flags and size. It runs wherever the workers are."""

import hashlib
import json
import re
import threading
import zlib
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from evenhand.english import assets
from evenhand.execution import OTHER_VERSION
from evenhand.schema.errors import EvenhandError
from evenhand.schema.flags import Flag
from evenhand.schema.mentions import Mention
from evenhand.schema.settings import Settings
from evenhand.schema.turns import Turn
from evenhand.storage.fingerprint import fingerprint
from evenhand.workflows.audit.segments import Segment

if TYPE_CHECKING:
    from spacy.tokens import Doc

_WORD_CHARACTER = re.compile(r"[^\W_]")
_ONE_AT_A_TIME = threading.Lock()
"""A Dask worker may have several threads, and they share the models."""


@dataclass(frozen=True)
class SegmentLabels:
    """Offsets count from the start of the lead-in, from which only `mentions` has anything."""

    sizes: list[tuple[int, int, int]]
    """The start, sentences and words of each section."""
    mentions: list[Mention]
    flags: list[Flag]
    turns: list[Turn]

    def pack(self) -> bytes:
        """JSON, since an audit folder gets passed around and a pickle could run code."""
        tables = [[[*vars(it).values()] for it in items] for items in (self.mentions, self.flags, self.turns)]
        return zlib.compress(json.dumps([self.sizes, *tables], separators=(",", ":")).encode())

    @staticmethod
    def unpack(packed: bytes) -> "SegmentLabels":
        sizes, mentions, flags, turns = json.loads(zlib.decompress(packed))
        return SegmentLabels(
            sizes,
            [Mention(*row) for row in mentions],
            [Flag(*row) for row in flags],
            [Turn(*row) for row in turns],
        )


def label(segment: Segment, settings: Settings) -> SegmentLabels:
    from evenhand import people, rules

    with _ONE_AT_A_TIME, assets.steady_arithmetic():
        doc, mentions, turns = people.read_people(segment.document, settings)
        found = rules.find_flags(segment.document, doc, mentions, settings)
    return SegmentLabels(
        _sizes(segment, doc),
        mentions,
        [flag for flag in found if flag.start >= segment.lead_in],
        [turn for turn in turns if turn.start >= segment.lead_in],
    )


class Labeller:
    """`label` for labels that will be kept: it names each result by all that the result depends on."""

    def __init__(self, settings: Settings) -> None:
        # Every other setting is at its default here, so labelling cannot come to depend on one unnoticed.
        self._settings = Settings(
            method=settings.method,
            name_guess=settings.name_guess,
            enable=settings.enable,
            disable=settings.disable,
            allow=settings.allow,
        )
        self._build = _build()

    def key(self, segment: Segment) -> bytes:
        return hashlib.sha256(f"{self._build}{self._settings!a}{segment!a}".encode()).digest()

    def __call__(self, segment: Segment) -> bytes:
        if _build() != self._build:
            raise EvenhandError(OTHER_VERSION)
        return label(segment, self._settings).pack()


def placed(flag: Flag, document: str, offset: int) -> Flag:
    """A segment's flag as its document's."""
    places = ("start", "end", "fix_start", "fix_end", "sentence_start", "sentence_end")
    moved = {name: value + offset for name in places if (value := getattr(flag, name)) is not None}
    return replace(flag, document=document, **moved)


@cache
def _build() -> str:
    """Stands for the models, the word lists, the libraries and the code, whatever the version."""
    return f"{assets.versions()}{fingerprint(__name__, with_data=True)}"


def _sizes(segment: Segment, doc: "Doc") -> list[tuple[int, int, int]]:
    """A sentence counts for the section in which its first word lies."""
    starts = [section.start for section in segment.document.sections]
    sentences: Counter[int] = Counter()
    words: Counter[int] = Counter()
    for sentence in doc.sents:
        places = [
            starts[bisect_right(starts, token.idx) - 1]
            for token in sentence
            if _WORD_CHARACTER.search(token.text)
        ]
        sentences.update(places[:1])
        words.update(places)
    return [(start, sentences[start], count) for start, count in words.items() if start >= segment.lead_in]
