"""Runs one function over batches of documents, in this process or in a pool of workers."""

import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, wait
from typing import TypeVar

# Unlike the standard pool, loky's never runs the caller's script again, so a notebook or a script
# without a `__main__` guard can use it, and it sets a worker's environment before any import.
import loky

from evenhand.model.documents import Document
from evenhand.model.errors import EvenhandError

Result = TypeVar("Result")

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
    work: Callable[[list[Document]], Result], documents: Iterable[Document], workers: int | None
) -> Iterator[tuple[list[Document], Result]]:
    """Each batch with its result, in the documents' order. `workers=None` suits the machine and the input."""
    check_workers(workers)
    batches = list(_batches(documents))
    if workers is None:
        worthwhile = sum(map(characters, batches)) // CHARACTERS_WORTH_A_WORKER
        workers = min(loky.cpu_count(), MOST_WORKERS_BY_DEFAULT, worthwhile)
    workers = min(workers, len(batches))
    results = map(work, batches) if workers <= 1 else _in_pool(work, batches, workers)
    yield from zip(batches, results, strict=True)


def characters(documents: Iterable[Document]) -> int:
    return sum(len(document.text) for document in documents)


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


def _in_pool(
    work: Callable[[list[Document]], Result], batches: list[list[Document]], workers: int
) -> Iterator[Result]:
    pool = loky.ProcessPoolExecutor(
        workers,
        env=dict.fromkeys(_THREAD_LIMITS, "1"),
        initializer=_leave_interrupts_to_the_parent,
        timeout=_IDLE_SECONDS,  # so that no worker outlives a parent that was killed
    )
    try:
        for future in [pool.submit(work, batch) for batch in batches]:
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
