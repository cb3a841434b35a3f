"""Splits the chapters, trains, scores the model before and after, and saves it with its split."""

import math
import shutil
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from evenhand.schema.errors import EvenhandError
from evenhand.schema.probe_training import FineTuning, Split, TrainingSettings
from evenhand.storage import folders, stored
from evenhand.workflows.probes import models, splits, trainer
from evenhand.workflows.probes.corpus import Corpus
from evenhand.workflows.probes.long_runs import Watcher, work_key
from evenhand.workflows.probes.masking import Blocks

KIND = "model"

_DIVERGED_LOSS = 100
_FEWEST_TEST_MASKS = 200


def run(
    corpus: Corpus,
    source: models.Source,
    settings: TrainingSettings,
    output: Path,
    work: Path,
    watcher: Watcher,
) -> FineTuning:
    if Path(source.name) == output.resolve():
        raise EvenhandError(f"{output} is the model to start from. Give another folder with -o.")
    settings = replace(settings, block_size=min(settings.block_size, source.longest_input))
    assigned = splits.assign(corpus.chapters, settings.seed)
    chapters = {
        split: [chapter for chapter, its in zip(corpus.chapters, assigned, strict=True) if its == split]
        for split in get_args(Split)
    }
    texts = {split: [chapter.text for chapter in chosen] for split, chosen in chapters.items()}
    blocks = {
        split: Blocks(
            texts[split],
            source,
            settings.block_size,
            settings.seed,
            settings.epochs if split == "training" else 1,
        )
        for split in texts
    }
    device = models.describe_device(models.has_bf16())
    watcher.say(
        f"Chapters: {', '.join(f'{len(chosen):,} {split}' for split, chosen in chapters.items())}. "
        f"Training on {blocks['training'].count:,} blocks of {settings.block_size} tokens ({device})."
    )
    if (masks := blocks["test"].masks()) < _FEWEST_TEST_MASKS:
        watcher.say(f"The test chapters have few masked tokens ({masks}), so loss and perplexity are rough.")

    def test_loss(model: Any, step: str) -> float:
        test = blocks["test"]
        return trainer.mean_loss(model, test, lambda done: watcher.progress(step, done, len(test)))

    # With dropout, a CPU's fused attention falls back to fp32, which is slower than plain bf16.
    load = partial(source.load, attn_implementation="eager" if models.device().type == "cpu" else None)
    model = load()
    checkpoints = work / work_key(source.identity, asdict(settings), texts)
    steps, losses = trainer.train(
        model, blocks["training"], blocks["validation"], settings, checkpoints, watcher
    )
    after = test_loss(model, "Testing the fine-tuned model")
    if not after < _DIVERGED_LOSS:
        raise EvenhandError(f"training diverged (test loss {after:.3g}). Use a lower --learning-rate.")
    before = test_loss(load(), "Testing the model as it was")
    result = FineTuning(
        base_model=source.name,
        settings=settings,
        loss_before=before,
        loss_after=after,
        perplexity_before=math.exp(before),
        perplexity_after=math.exp(after),
        validation_losses=losses,
        steps=steps,
        chapters={split: [chapter.name for chapter in chosen] for split, chosen in chapters.items()},
        blocks={split: its.count for split, its in blocks.items()},
        device=device,
        skipped=corpus.skipped,
    )
    with folders.writing(output, KIND, stored.dump_summary(result)) as staging:
        model.save_pretrained(staging)
        source.tokenizer.save_pretrained(staging)
        stored.write_table(staging, splits.TABLE, splits.record(corpus.chapters, assigned))
    for kept in work.glob("*/checkpoint-*"):
        shutil.rmtree(kept.parent, ignore_errors=True)
    return result
