"""Gets every model's answers: from kept work where it has them, and else from the model."""

from collections.abc import Sequence

import numpy as np

from evenhand.storage.cache import Kept
from evenhand.storage.fingerprint import fingerprint
from evenhand.workflows.probes import models, passes
from evenhand.workflows.probes.long_runs import Meter, Watcher, work_key
from evenhand.workflows.probes.questions import Question, length

Answers = dict[Question, passes.Answer]


def answer(
    asked: Sequence[tuple[models.Source, set[Question]]], bf16: bool, kept: Kept, watcher: Watcher
) -> list[Answers]:
    """One model is in memory at a time."""
    scopes = [
        work_key(fingerprint(__name__), source.identity, models.describe_device(bf16)) for source, _ in asked
    ]
    found: list[Answers] = [
        {
            question: np.frombuffer(value, np.float32)
            for question in questions
            if (value := kept.get(scope, question.key))
        }
        for scope, (_, questions) in zip(scopes, asked, strict=True)
    ]
    plans = [
        list(passes.batches(list(questions - answers.keys())))
        for (_, questions), answers in zip(asked, found, strict=True)
    ]
    if reused := sum(map(len, found)):
        watcher.say(f"Resuming: {reused:,} of {sum(len(its) for _, its in asked):,} results were kept.")
    meter = Meter("Running the models", sum(_size(batch) for plan in plans for batch in plan), 0, watcher)
    for (source, _), scope, plan, answers in zip(asked, scopes, plans, found, strict=True):
        if not plan:
            continue
        with meter.paused():
            runner = passes.Runner(source, bf16)
        for batch in plan:
            fresh = dict(runner.answer(batch))
            kept.put(scope, ((question.key, values.tobytes()) for question, values in fresh.items()))
            answers |= fresh
            meter.advance(_size(batch))
        del runner
    return found


def _size(batch: passes.Batch) -> int:
    return sum(length(asked[0].tokens) for asked in batch)
