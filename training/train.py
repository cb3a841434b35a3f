"""Trains the resolver. Stop it at any time: the same command carries on from the last checkpoint."""

import random
import time
from collections import Counter
from functools import partial
from typing import NamedTuple

import torch
from torch import multiprocessing

from training import corpora, examples
from training.network import Resolver
from training.objective import WEIGHTS, losses

STEP_PIECES = 520
ENCODER_RATE, HEAD_RATE = 1.2e-4, 8e-4
WARM_UP = 80
ROLE_NOUN_SHARE = {"litbank": 0.2, "gap": 0.3, "passages": 0.12}


class Stage(NamedTuple):
    start: int
    end: int
    rate: float
    shares: dict


STAGES = (
    Stage(0, 2500, 1.0, {"litbank": 0.27, "gum": 0.15, "gap": 0.33, "passages": 0.25}),
    Stage(2500, 2800, 0.4, {"litbank": 0.2, "gum": 0.14, "gap": 0.2, "passages": 0.04, "pages": 0.42}),
)


def load_sources(data, work, workers):
    names = ["gap", "litbank", "gum", "pages"]
    written = sorted(path.stem for path in corpora.PASSAGES.glob("*.txt"))
    with multiprocessing.Pool(workers) as pool:
        loaded = pool.map(partial(examples.load, data=data, cache=work), names + written, 1)
    passages = [[example for source in loaded[len(names) :] for example in source[part]] for part in (0, 1)]
    return dict(zip(names, loaded, strict=False)) | {"passages": passages}


def excerpts(source, rng):
    """Endless shuffled passes. Long documents are cut into pairs of windows, afresh on each pass."""
    while True:
        batch = []
        for example in source:
            if example.question:
                batch.append((example, example.windows))
                continue
            phase = rng.randrange(2) if len(example.windows) > 2 else 0
            for start in range(-phase, len(example.windows), 2):
                windows = example.windows[max(start, 0) : start + 2]
                starts = example.spans[example.is_singular_pronoun | example.is_name, 0]
                peopled = ((starts >= windows[0].start) & (starts < windows[-1].end)).sum() > 3
                if peopled or len(example.windows) < 3 or rng.random() < 0.3:
                    batch.append((example, windows))
        rng.shuffle(batch)
        yield from batch


def batches(sources, shares, rng):
    """Draws from whichever source is furthest below its share of the pieces seen."""
    streams = {name: [excerpts(part, rng) for part in parts] for name, parts in sources.items()}
    seen = Counter()
    while True:
        batch, size = [], 0
        while size < STEP_PIECES:
            name = min(shares, key=lambda name: seen[name] / shares[name])
            example, windows = next(streams[name][rng.random() < ROLE_NOUN_SHARE.get(name, 0)])
            pieces = sum(len(word) for w in windows for word in example.pieces[w.context : w.end])
            batch.append((example, windows))
            seen[name] += pieces
            size += pieces
        yield batch


def work_on(model, sources, step, stage, checkpoint, number):
    """Workers update one shared model without locks, which suits cores that other work also wants."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    seed = step.value * 100 + number
    torch.manual_seed(seed)
    rng = random.Random(seed)
    trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
    groups = [
        {"params": [p for name, p in trained.items() if name.startswith("encoder.layers") == pretrained]}
        for pretrained in (True, False)
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    recent, started = Counter(), time.monotonic()
    for own_step, batch in enumerate(batches(sources, stage.shares, rng), 1):
        with step.get_lock():
            if step.value >= stage.end:
                return
            step.value = now = step.value + 1
        left = (stage.end - now) / (stage.end - stage.start)
        scale = stage.rate * min(now / WARM_UP, own_step / 10, 1, left / 0.6 + 0.02)
        for group, rate in zip(optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * scale
        parts = losses(model, batch, rng)
        (sum(WEIGHTS[name] * loss for name, loss in parts.items()) / 50).backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 3.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        recent.update({name: loss.item() for name, loss in parts.items()})
        if own_step % 50 == 0:
            means = "  ".join(f"{name} {total / 50:.2f}" for name, total in sorted(recent.items()))
            print(f"step {now}/{STAGES[-1].end}  {time.monotonic() - started:.0f} s  {means}", flush=True)
            recent.clear()
            save(model, now, checkpoint, number)


def save(model, step, checkpoint, writer=0):
    partial_file = checkpoint.with_suffix(f".{writer}")
    torch.save({"step": step, "model": model.state_dict()}, partial_file)
    partial_file.replace(checkpoint)


def train(data, work, workers):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    work.mkdir(parents=True, exist_ok=True)
    sources = load_sources(data, work, workers)
    model, checkpoint, step = Resolver(), work / "checkpoint.pt", multiprocessing.Value("i", 0)
    if checkpoint.exists():
        stored = torch.load(checkpoint)
        model.load_state_dict(stored["model"])
        step.value = stored["step"]
    model.share_memory().train()
    for stage in STAGES:
        job = partial(work_on, model, sources, step, stage, checkpoint)
        multiprocessing.start_processes(job, nprocs=workers, start_method="fork")
    save(model, step.value, checkpoint)
    return model.eval()
