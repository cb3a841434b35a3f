"""Masked language modelling with the Transformers trainer."""

import json
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from evenhand.schema.probe_training import TrainingSettings
from evenhand.workflows.probes import models
from evenhand.workflows.probes.long_runs import Meter, Watcher
from evenhand.workflows.probes.masking import UNMASKED, Blocks, Example

_ACTIVATION_BYTES_ON_CPU = 2**30
_TRAINING_BYTES_A_WEIGHT = 18
_SECONDS_BETWEEN_CHECKPOINTS = 5
_TRAINING_TO_SAVING = 50


def train(
    model: Any, blocks: Blocks, validation: Blocks, settings: TrainingSettings, work: Path, watcher: Watcher
) -> tuple[int, dict[int, float]]:
    """Trains in place, from the last checkpoint in `work`. Returns the steps and the validation losses."""
    at_once = _blocks_at_once(model, settings)
    arguments = TrainingArguments(
        str(work),
        num_train_epochs=1,  # `Blocks` holds them all
        train_sampling_strategy="sequential",
        learning_rate=settings.learning_rate,
        per_device_train_batch_size=at_once,
        gradient_accumulation_steps=settings.batch_size // at_once,
        eval_strategy="steps",
        eval_steps=settings.eval_steps,
        save_steps=settings.eval_steps,
        save_total_limit=1,
        seed=settings.seed,
        bf16=models.has_bf16(),
        use_cpu=models.device().type == "cpu",
        dataloader_pin_memory=False,
        remove_unused_columns=False,
        disable_tqdm=True,
        report_to="none",
    )
    arguments._n_gpu = min(arguments.n_gpu, 1)  # more would multiply the batch size
    pace = _Pace(len(blocks), at_once, settings.batch_size, watcher)
    trainer = _Trainer(
        model, arguments, blocks.collate, train_dataset=blocks, eval_dataset=validation, callbacks=[pace]
    )
    trainer.model_accepts_loss_kwargs = True  # asks for `num_items_in_batch`
    trainer.remove_callback(PrinterCallback)
    trainer.train(resume_from_checkpoint=_last_checkpoint(work))
    trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False)
    history = trainer.state.log_history
    losses = {int(entry["step"]): entry["eval_loss"] for entry in history if "eval_loss" in entry}
    return trainer.state.global_step, losses


def mean_loss(model: Any, blocks: Blocks, progress: Callable[[int], None] = lambda done: None) -> float:
    """Per masked token."""
    device = models.device()
    model.to(device).eval()
    total = 0.0
    with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=models.has_bf16()):
        for index in range(len(blocks)):
            batch = {name: value.to(device) for name, value in blocks.collate([blocks[index]]).items()}
            total += float(_summed_loss(model, batch))
            progress(index + 1)
    return total / blocks.masks()


def _summed_loss(model: Any, batch: Example) -> torch.Tensor:
    chosen = batch["labels"] != UNMASKED
    logits = models.logits_at(model, {name: batch[name] for name in ("input_ids", "attention_mask")}, chosen)
    return torch.nn.functional.cross_entropy(logits, batch["labels"][chosen], reduction="sum")


class _Trainer(Trainer):
    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> torch.Tensor:
        """Divided by the masks of the whole batch, so that accumulating it in pieces changes nothing."""
        loss: torch.Tensor = _summed_loss(model, inputs) / num_items_in_batch.clamp(min=1)
        return loss

    def evaluate(self, *_arguments: Any, **_options: Any) -> dict[str, float]:
        assert isinstance(self.eval_dataset, Blocks)
        metrics = {"eval_loss": mean_loss(self.model, self.eval_dataset)}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics


class _Pace(TrainerCallback):
    """Reports progress, and asks for checkpoints by the clock: on a CPU, 500 steps take hours."""

    def __init__(self, total: int, at_once: int, batch_size: int, watcher: Watcher):
        self._total, self._at_once, self._batch_size, self._watcher = total, at_once, batch_size, watcher

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step:
            self._watcher.say(f"Resuming from step {state.global_step:,} of {state.max_steps:,}.")
        self._meter = Meter("Fine-tuning", self._total, state.global_step * self._batch_size, self._watcher)
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_CHECKPOINTS

    def on_substep_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._meter.advance(self._at_once)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._meter.advance(self._at_once)
        self._step_ended = time.monotonic()
        control.should_save |= self._step_ended >= self._next_save
        control.should_evaluate |= state.global_step == state.max_steps

    def on_evaluate(self, args: Any, state: Any, control: Any, **details: Any) -> None:
        loss = details["metrics"]["eval_loss"]
        self._watcher.say(f"Step {state.global_step:,} of {state.max_steps:,}: validation loss {loss:.3f}.")
        self._step_ended = time.monotonic()

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        now = time.monotonic()
        self._next_save = now + max(
            _SECONDS_BETWEEN_CHECKPOINTS, _TRAINING_TO_SAVING * (now - self._step_ended)
        )


def _last_checkpoint(work: Path) -> str | None:
    """The trainer's state is the last file written, so a checkpoint without it was cut short."""
    states = filter(_is_whole_json, work.glob("checkpoint-*/trainer_state.json"))
    steps = {int(path.parent.name.removeprefix("checkpoint-")): str(path.parent) for path in states}
    return steps[max(steps)] if steps else None


def _is_whole_json(path: Path) -> bool:
    try:
        return bool(json.loads(path.read_bytes()))
    except ValueError:
        return False


def _blocks_at_once(model: Any, settings: TrainingSettings) -> int:
    """The largest divisor of the batch size whose activations fit. Gradients accumulate over the rest."""
    config, length = model.config, settings.block_size
    a_layer = 70 * length * config.hidden_size + 12 * config.num_attention_heads * length**2
    a_block = config.num_hidden_layers * a_layer + 2 * length * config.vocab_size
    room = _ACTIVATION_BYTES_ON_CPU
    if models.device().type == "cuda":
        room = torch.cuda.mem_get_info()[0] - _TRAINING_BYTES_A_WEIGHT * model.num_parameters()
    most = min(settings.batch_size, max(1, math.floor(room / a_block)))
    return next(size for size in range(most, 0, -1) if settings.batch_size % size == 0)
