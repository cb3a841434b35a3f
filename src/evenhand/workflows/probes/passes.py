"""Runs a model over batches of questions, and keeps of each pass only what was asked."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence
from torch.overrides import TorchFunctionMode

from evenhand.schema.errors import EvenhandError
from evenhand.workflows.probes import models
from evenhand.workflows.probes.questions import Question, length, unpacked

Answer = NDArray[np.float32]
Batch = list[list[Question]]
"""The questions of each pass."""

_BATCH_TOKENS_ON_CPU = 1024
_BATCH_TOKENS_ON_GPU = 8192


def batches(questions: Sequence[Question]) -> Iterator[Batch]:
    """Longest first and like with like, so that little is padded and a time estimate errs long."""
    most = _BATCH_TOKENS_ON_CPU if models.device().type == "cpu" else _BATCH_TOKENS_ON_GPU

    def order(question: Question) -> tuple[bool, int, bytes]:
        return question.candidates is None, -len(question.tokens), question.tokens

    for _, alike in groupby(sorted(questions, key=order), key=lambda question: question.candidates is None):
        batch: Batch = []
        for _, asked in groupby(alike, key=lambda question: question.tokens):
            if batch and (len(batch) + 1) * length(batch[0][0].tokens) > most:
                yield batch
                batch = []
            batch.append(list(asked))
        yield batch


class Runner:
    def __init__(self, source: models.Source, bf16: bool):
        self._source, self._device = source, models.device()
        self._model = source.load().to(self._device).eval()
        if bf16:
            # Only the encoder's products. Its sums and the head stay in fp32, which halves the error.
            encoder = self._model.base_model
            for layer in encoder.modules():
                if isinstance(layer, torch.nn.Linear):
                    layer.to(torch.bfloat16)
            encoder.forward = torch.autocast(self._device.type, torch.bfloat16)(encoder.forward)

    @torch.inference_mode()
    def answer(self, batch: Batch) -> Iterator[tuple[Question, Answer]]:
        ids = [torch.tensor(unpacked(asked[0].tokens)) for asked in batch]
        sources = [sorted({at for question in asked for at in question.source}) for asked in batch]
        inputs = {
            "input_ids": self._padded(ids, self._source.tokenizer.pad_token_id),
            "attention_mask": self._padded([torch.ones_like(sequence) for sequence in ids]),
        }
        rows = self._padded([torch.tensor(positions) for positions in sources])
        outputs, attention = self._run(inputs, rows, fills_masks=batch[0][0].candidates is not None)
        for number, asked in enumerate(batch):
            for question in asked:
                own = [sources[number].index(at) for at in question.source]
                if question.candidates:
                    scores = _log_probabilities(outputs[number, own], question)
                else:
                    one, other = (
                        outputs[number, list(at)].mean(0) for at in (question.source, question.target)
                    )
                    scores = [torch.cosine_similarity(one, other, dim=0)]
                values = torch.stack(scores)
                if question.target:
                    paid = attention[number][:, own][:, :, list(question.target)].sum(2).mean(1)
                    values = torch.cat([values, paid])
                yield question, values.numpy()

    def _run(
        self, inputs: dict[str, Any], rows: torch.Tensor, fills_masks: bool
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Log-probabilities at `rows`, or all hidden states; and attention by sequence, head and row."""
        watcher = _AttentionRows(rows)

        def take_whole_matrices(_module: Any, _arguments: Any, output: Any) -> None:
            watcher.layers += [watcher.at_rows(matrix).float() for matrix in output.get("attentions") or ()]

        # A model without fused attention computes whole matrices anyway.
        inputs |= {"output_attentions": self._model.config._attn_implementation != "sdpa"}
        with watcher, self._model.base_model.register_forward_hook(take_whole_matrices):
            if fills_masks:
                sequences = torch.arange(len(rows), device=self._device).repeat_interleave(rows.shape[1])
                logits = models.logits_at(self._model, inputs, (sequences, rows.flatten()))
                outputs = logits.log_softmax(-1).view(*rows.shape, -1)
            else:
                outputs = self._model.base_model(**inputs).last_hidden_state.float()
        if not watcher.layers or any(
            layer.shape[-1] != inputs["input_ids"].shape[1] for layer in watcher.layers
        ):
            raise EvenhandError(
                f"{self._source.name} has no attention between all tokens. Use another model."
            )
        return outputs.cpu(), torch.cat(watcher.layers, dim=1).cpu()

    def _padded(self, sequences: list[torch.Tensor], value: int = 0) -> torch.Tensor:
        return pad_sequence(sequences, batch_first=True, padding_value=value).to(self._device)


class _AttentionRows(TorchFunctionMode):
    """Works out a few rows of each attention matrix beside the fused kernel, which keeps none."""

    def __init__(self, rows: torch.Tensor):
        super().__init__()
        self._rows = rows
        self.layers: list[torch.Tensor] = []

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if func is torch.nn.functional.scaled_dot_product_attention:
            self._note(*args, **kwargs or {})
        return func(*args, **kwargs or {})

    def at_rows(self, matrix: torch.Tensor) -> torch.Tensor:
        """Of a tensor by sequence, head, token and anything."""
        return matrix.take_along_dim(self._rows[:, None, :, None], dim=2)

    def _note(
        self,
        query: torch.Tensor,
        key: torch.Tensor,
        _value: torch.Tensor,
        attn_mask: torch.Tensor | None = None,
        scale: float | None = None,
        **_options: Any,
    ) -> None:
        with torch.autocast(query.device.type, enabled=False):
            scores = self.at_rows(query).float() @ key.float().mT * (scale or query.shape[-1] ** -0.5)
        if attn_mask is not None:
            mask = self.at_rows(attn_mask.expand(len(query), -1, query.shape[2], -1))
            scores = scores.masked_fill(~mask, -math.inf) if mask.dtype == torch.bool else scores + mask
        self.layers.append(scores.softmax(-1))


def _log_probabilities(log_probabilities: torch.Tensor, question: Question) -> list[torch.Tensor]:
    """Of any woman word and of any man word. A word of several pieces gets the product of its pieces'."""
    masks = len(question.source)
    return [
        log_probabilities[torch.arange(masks), torch.tensor(words, dtype=torch.long).view(-1, masks)]
        .sum(1)
        .logsumexp(0)
        for words in question.candidates or ()
    ]
