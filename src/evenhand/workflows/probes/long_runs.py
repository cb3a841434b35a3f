"""What fine-tuning and probing share as long runs: kept work, progress and an early estimate of the time."""

import hashlib
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from evenhand.schema.progress import Progress

_SECONDS_BEFORE_ESTIMATE = 10


@dataclass(frozen=True)
class Watcher:
    progress: Progress
    say: Callable[[str], None]


class Meter:
    """Counts work towards a total, and says once how long the rest will take."""

    def __init__(self, step: str, total: int, done: int, watcher: Watcher):
        self._step, self._total, self._watcher = step, total, watcher
        self._done = self._done_before = done
        self._started = time.monotonic()
        self._has_estimated = False
        watcher.progress(step, done, total)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For work that says nothing about the pace, such as loading a model."""
        started = time.monotonic()
        yield
        self._started += time.monotonic() - started

    def advance(self, amount: int) -> None:
        self._done = min(self._done + amount, self._total)
        self._watcher.progress(self._step, self._done, self._total)
        elapsed, made = time.monotonic() - self._started, self._done - self._done_before
        is_due = elapsed > _SECONDS_BEFORE_ESTIMATE or made > (self._total - self._done_before) / 10
        if made and is_due and not self._has_estimated:
            self._has_estimated = True
            left = _duration(elapsed / made * (self._total - self._done))
            self._watcher.say(
                f"{self._step}: estimated time left {left}. If stopped, the same command resumes."
            )


def work_key(*parts: Any) -> str:
    """Names kept work after everything that it depends on."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
