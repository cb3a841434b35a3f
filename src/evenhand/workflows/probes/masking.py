"""Training examples: the text in blocks of tokens, masked as BERT's authors did."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from evenhand.workflows.probes.models import Source

UNMASKED = -100

_CHOSEN = 0.15
_REPLACED_BY_MASK = 0.8
_LEFT_AS_IT_IS = 0.1

Example = dict[str, torch.Tensor]


class Blocks(torch.utils.data.Dataset[Example]):
    """All epochs end to end, each in its own order.

    An example depends on the seed and its index alone. So a resumed run sees what an unbroken one
    would, and two models are scored on the same masks.
    """

    def __init__(self, texts: Sequence[str], source: Source, size: int, seed: int, epochs: float = 1):
        self._tokenizer, self._seed = source.tokenizer, seed
        self._vocabulary = len(source.tokenizer)
        self._before, self._after = source.frame
        encoded = source.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True)
        tokens = [token for ids in encoded["input_ids"] for token in (*ids, *self._after)]
        room = size - len(self._before) - len(self._after)
        stream = np.array(tokens[: len(tokens) - len(self._after)], dtype=np.int64)
        self._blocks = [stream[start : start + room] for start in range(0, len(stream), room)]
        self.count = len(self._blocks)
        shuffle = np.random.default_rng(seed)
        order = np.concatenate([shuffle.permutation(self.count) for _ in range(math.ceil(epochs))])
        self._order = order[: math.ceil(epochs * self.count)]

    def __len__(self) -> int:
        return len(self._order)

    def masks(self) -> int:
        return sum(int((self[index]["labels"] != UNMASKED).sum()) for index in range(len(self)))

    def __getitem__(self, index: int) -> Example:
        random = np.random.default_rng([self._seed, index])
        ids = np.array([*self._before, *self._blocks[self._order[index]], *self._after])
        words = np.flatnonzero(~np.isin(ids, [*self._before, *self._after]))
        chosen = random.permutation(words)[: math.ceil(_CHOSEN * len(words))]
        labels = np.full_like(ids, UNMASKED)
        labels[chosen] = ids[chosen]
        fate = random.random(len(chosen))
        ids[chosen] = np.select(
            [fate < _REPLACED_BY_MASK, fate < _REPLACED_BY_MASK + _LEFT_AS_IT_IS],
            [self._tokenizer.mask_token_id, ids[chosen]],
            random.integers(self._vocabulary, size=len(chosen)),
        )
        tokens = torch.from_numpy(ids)
        return {
            "input_ids": tokens,
            "attention_mask": torch.ones_like(tokens),
            "labels": torch.from_numpy(labels),
        }

    def collate(self, examples: Sequence[Example]) -> Example:
        padding = {"input_ids": self._tokenizer.pad_token_id, "attention_mask": 0, "labels": UNMASKED}
        return {
            name: pad_sequence([example[name] for example in examples], batch_first=True, padding_value=value)
            for name, value in padding.items()
        }
