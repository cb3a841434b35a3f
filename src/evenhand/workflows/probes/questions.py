"""What a study asks of a model. Questions about the same tokens are answered in one pass."""

import hashlib
from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

Positions = tuple[int, ...]
Candidates = tuple[tuple[Positions, ...], tuple[Positions, ...]]
"""The token ids of each woman word and of each man word that could fill some masks."""


class Question(NamedTuple):
    """The answer is the cosine of `source` and `target`, or with `candidates` two log-probabilities.

    Then, if there is a `target`, comes each head's attention to it from `source`.
    """

    tokens: bytes
    source: Positions
    target: Positions = ()
    candidates: Candidates | None = None

    @property
    def key(self) -> bytes:
        return hashlib.sha256(self.tokens + repr(self[1:]).encode()).digest()


def packed(ids: Iterable[int]) -> bytes:
    """A book's windows as lists of Python integers would take gigabytes."""
    return array("i", ids).tobytes()


def unpacked(tokens: bytes) -> list[int]:
    return array("i", tokens).tolist()


def length(tokens: bytes) -> int:
    return len(tokens) // array("i").itemsize


class Tokenised:
    """A text's tokens, by their characters. A "[MASK]" that the text itself holds is no mask."""

    def __init__(self, tokenizer: Any, text: str):
        self.text, self._mask = text, tokenizer.mask_token_id
        encoded = tokenizer(text, return_offsets_mapping=True, split_special_tokens=True)
        self._ids: list[int] = encoded["input_ids"]
        self._offsets: list[tuple[int, int]] = encoded["offset_mapping"]
        self._positions: dict[tuple[int, int], Positions] = {}

    @cached_property
    def tokens(self) -> bytes:
        return packed(self._ids)

    def positions(self, start: int, end: int) -> Positions:
        if (start, end) not in self._positions:
            found = (at for at, (first, last) in enumerate(self._offsets) if first < end and last > start)
            self._positions[start, end] = tuple(found)
        return self._positions[start, end]

    def masked(self, masks: Sequence[tuple[Positions, int]]) -> tuple[bytes, dict[int, int]]:
        """Replaces each run of positions by that many masks. Also says where each old position went."""
        counts = dict.fromkeys((at for run, _ in masks for at in run), 0) | {run[0]: n for run, n in masks}
        ids: list[int] = []
        moved = {}
        for at, token in enumerate(self._ids):
            moved[at] = len(ids)
            ids += [self._mask] * counts[at] if at in counts else [token]
        return packed(ids), moved
