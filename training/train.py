"""Trains the resolver. Stop it at any time: the same command carries on from the last checkpoint."""

import random
import time
from collections import Counter
from functools import partial

import torch
from torch import multiprocessing

from training import corpora, examples
from training.network import Resolver
from training.objective import WEIGHTS, losses
from training.restore import restore

STEPS, STEP_PIECES = 6600, 800
EXCERPT_WINDOWS = 3
ENCODER_RATE, HEAD_RATE = 1.2e-4, 8e-4
WARM_UP = 150
SHARES = {"readers": 0.22, "litbank": 0.24, "gum": 0.15, "gap": 0.16, "passages": 0.115, "pages": 0.085}
SHARES |= {"primers": 0.03}
ROLE_NOUN_SHARE = {"litbank": 0.2, "gap": 0.3, "passages": 0.12, "readers": 0.12}


def load_sources(data, work, workers, limit):
    names = [name for name in SHARES if name != "passages"]
    written = sorted(path.stem for path in corpora.PASSAGES.glob("*.txt"))
    with multiprocessing.Pool(workers) as pool:
        loaded = pool.map(partial(examples.load, data=data, cache=work, limit=limit), names + written, 1)
    passages = [[example for source in loaded[len(names) :] for example in source[part]] for part in (0, 1)]
    return dict(zip(names, loaded, strict=False)) | {"passages": passages}


def excerpts(source, rng):
    """Endless shuffled passes. Long documents are cut into runs of windows, afresh on each pass."""
    while True:
        batch = []
        for example in source:
            if example.question:
                batch.append((example, example.windows))
                continue
            phase = rng.randrange(EXCERPT_WINDOWS) if len(example.windows) > EXCERPT_WINDOWS else 0
            for start in range(-phase, len(example.windows), EXCERPT_WINDOWS):
                windows = example.windows[max(start, 0) : start + EXCERPT_WINDOWS]
                starts = example.spans[example.is_singular_pronoun | example.is_name, 0]
                peopled = ((starts >= windows[0].start) & (starts < windows[-1].end)).sum() > 3
                if peopled or len(example.windows) < 3 or rng.random() < 0.3:
                    batch.append((example, windows))
        rng.shuffle(batch)
        yield from batch


def batches(sources, rng):
    """Draws from whichever source is furthest below its share of the pieces seen."""
    streams = {name: [excerpts(part, rng) for part in parts if part] for name, parts in sources.items()}
    seen = Counter()
    while True:
        batch, size = [], 0
        while size < STEP_PIECES:
            name = min(SHARES, key=lambda name: seen[name] / SHARES[name])
            example, windows = next(streams[name][-1 if rng.random() < ROLE_NOUN_SHARE.get(name, 0) else 0])
            pieces = sum(len(word) for w in windows for word in example.pieces[w.context : w.end])
            batch.append((example, windows))
            seen[name] += pieces
            size += pieces
        yield batch


def work_on(model, sources, step, steps, checkpoint, number):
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
    for own_step, batch in enumerate(batches(sources, rng), 1):
        with step.get_lock():
            if step.value >= steps:
                return
            step.value = now = step.value + 1
        scale = min(now / WARM_UP, own_step / 10, 1, (1 - now / steps) / 0.7 + 0.01)
        for group, rate in zip(optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
            group["lr"] = rate * scale
        parts = losses(model, batch, rng)
        (sum(WEIGHTS[name] * loss for name, loss in parts.items()) / 100).backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 3.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        recent.update({name: loss.item() for name, loss in parts.items()})
        if own_step % 50 == 0:
            means = "  ".join(f"{name} {total / 50:.2f}" for name, total in sorted(recent.items()))
            print(f"step {now}/{steps}  {time.monotonic() - started:.0f} s  {means}", flush=True)
            recent.clear()
            save(model, now, checkpoint, number)


def save(model, step, checkpoint, writer=0):
    partial_file = checkpoint.with_suffix(f".{writer}")
    torch.save({"step": step, "model": model.state_dict()}, partial_file)
    partial_file.replace(checkpoint)


def train(data, work, workers, steps=STEPS, limit=None, start=None):
    """`limit` takes only so many texts from each source, for a trial. `start` holds exported weights."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    work.mkdir(parents=True, exist_ok=True)
    sources = load_sources(data, work, workers, limit)
    model, checkpoint, step = Resolver(), work / "checkpoint.pt", multiprocessing.Value("i", 0)
    if checkpoint.exists():
        stored = torch.load(checkpoint)
        model.load_state_dict(stored["model"])
        step.value = stored["step"]
    elif start:
        restore(model, start)
    model.share_memory().train()
    job = partial(work_on, model, sources, step, steps, checkpoint)
    multiprocessing.start_processes(job, nprocs=workers, start_method="fork")
    save(model, step.value, checkpoint)
    return model.eval()
