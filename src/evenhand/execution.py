"""Runs one function over batches of documents, in this process or in a pool of workers."""

import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, wait
from itertools import accumulate
from typing import TypeVar

# Unlike the standard pool, loky's never runs the caller's script again, so a notebook or a script
# without a `__main__` guard can use it, and it sets a worker's environment before any import.
import loky

from evenhand.model.documents import Document
from evenhand.model.errors import EvenhandError

Result = TypeVar("Result")
Advance = Callable[[int], None]
"""Told how many more characters are done."""
Work = Callable[[list[Document], Advance | None], Result]
"""Takes a batch and, in this process only, a way to show progress within it."""

BATCH_CHARACTERS = 40_000
"""Batches never depend on the number of workers, so neither do results."""

CHARACTERS_WORTH_A_WORKER = 100_000
"""A worker takes about as long to load the models as to read this much."""

MOST_WORKERS_BY_DEFAULT = 8
"""Each holds its own copy of the models."""

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
    "POLARS_MAX_THREADS",
)
_IDLE_SECONDS = 120


def check_workers(workers: int | None) -> None:
    if workers is not None and (not isinstance(workers, int) or workers < 1):
        raise EvenhandError(
            f"workers cannot be {workers!r}. Give 1 or more, or leave it out to use all cores."
        )


def run(
    work: Work[Result],
    documents: Iterable[Document],
    workers: int | None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Iterator[tuple[list[Document], Result]]:
    """Each batch with its result, in the documents' order. `workers=None` suits the machine and the input.

    `progress` is told the characters done and their total.
    """
    check_workers(workers)
    batches = list(_batches(documents))
    sizes = [sum(len(document.text) for document in batch) for batch in batches]
    done, total = 0, sum(sizes)

    def advance(characters: int) -> None:
        nonlocal done
        done += characters
        progress(done, total)

    if workers is None:
        workers = min(loky.cpu_count(), MOST_WORKERS_BY_DEFAULT, total // CHARACTERS_WORTH_A_WORKER)
    workers = min(workers, len(batches))
    results = _in_pool(work, batches, workers) if workers > 1 else (work(batch, advance) for batch in batches)
    progress(done, total)
    for batch, result, finished in zip(batches, results, accumulate(sizes), strict=True):
        advance(finished - done)
        yield batch, result


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        if batch and size + len(document.text) > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += len(document.text)
    if batch:
        yield batch


def _in_pool(work: Work[Result], batches: list[list[Document]], workers: int) -> Iterator[Result]:
    pool = loky.ProcessPoolExecutor(
        workers,
        env=dict.fromkeys(_THREAD_LIMITS, "1"),
        initializer=_leave_interrupts_to_the_parent,
        timeout=_IDLE_SECONDS,  # so that no worker outlives a parent that was killed
    )
    try:
        for future in [pool.submit(work, batch, None) for batch in batches]:
            # Polars sets up Ctrl-C so that it does not end an untimed wait.
            while not future.done():
                wait([future], timeout=0.2)
            yield future.result()
    except BrokenExecutor as error:
        raise EvenhandError(
            "a worker process stopped, most likely for lack of memory. Try again with fewer --workers."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
