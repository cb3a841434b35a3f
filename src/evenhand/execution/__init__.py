"""Runs one function on many jobs: in this process, in a local pool, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from evenhand.execution.pool import Pool
from evenhand.schema.errors import EvenhandError

Job = TypeVar("Job", bound=Sized)
Result = TypeVar("Result")

BATCH_CHARACTERS = 20_000
"""Short jobs travel together, to save on messages. Each is still worked on alone."""

CHARACTERS_WORTH_A_WORKER = 40_000
"""A worker takes about as long to load the models as to read this much."""

MOST_WORKERS_BY_DEFAULT = 8
"""Each holds its own copy of the models."""

MOST_CRASHES_IN_A_ROW = 8
"""Beyond this the fault is the workers', not the documents'."""

OTHER_VERSION = (
    "a worker has another version of Evenhand or of a library, whose labels could differ. "
    "Install the same versions everywhere, and restart the workers."
)


@dataclass(frozen=True)
class Workers:
    """Where the work runs. A `count` of None suits the machine and the input, or uses the whole cluster."""

    count: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None and (not isinstance(self.count, int) or self.count < 1):
            raise EvenhandError(
                f"workers cannot be {self.count!r}. Give 1 or more, or leave it out to use all cores."
            )


@dataclass(frozen=True)
class Failure:
    """Stands for the result of a job that raised an error or killed its worker."""

    cause: str


def run(
    work: Callable[[Job], Result], jobs: Iterable[Job], total: int, workers: Workers, may_crash: bool = False
) -> Generator[tuple[Job, Result | Failure], None, None]:
    """Each job with its result, as they finish. Only a few are held at a time.

    A job's length is its characters, and `total` is their sum. An `EvenhandError` from `work` ends the run.
    Several jobs that `may_crash` their process get a worker however small they are, unless `count` is 1.
    """
    pool = _pool(workers, total, may_crash and workers.count != 1 and total > BATCH_CHARACTERS)
    if pool is None:
        yield from ((job, _attempt(work, job)) for job in jobs)
        return
    with closing(pool):
        yield from _in_pool(pool, work, _batches(jobs))


def _pool(workers: Workers, total: int, needs_worker: bool) -> Pool | None:
    if workers.scheduler is not None:
        from evenhand.execution.cluster import Cluster

        return Cluster(workers.scheduler, workers.count)
    if workers.count is None and total < 2 * CHARACTERS_WORTH_A_WORKER and not needs_worker:
        return None
    from evenhand.execution.local import LocalPool, cores

    suited = min(cores(), MOST_WORKERS_BY_DEFAULT, total // CHARACTERS_WORTH_A_WORKER)
    count = min(workers.count or suited, -(-total // BATCH_CHARACTERS))
    return LocalPool(max(count, 1)) if count > 1 or needs_worker else None


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    characters = 0
    for job in jobs:
        if batch and characters + len(job) > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
        batch.append(job)
        characters += len(job)
    if batch:
        yield batch


def _in_pool(
    pool: Pool, work: Callable[[Job], Result], batches: Iterator[list[Job]]
) -> Iterator[tuple[Job, Result | Failure]]:
    running: dict[Future[Any], list[Job]] = {}
    lost: list[list[Job]] = []
    while True:
        while not lost and len(running) < pool.capacity() and (batch := next(batches, None)):
            running[pool.submit(partial(_attempt_each, work, batch))] = batch
        if not running and not lost:
            return
        if not running:
            pool.recover()
            yield from _again_alone(pool, work, lost)
            lost = []
            continue
        for future in _finished(pool, running):
            batch = running.pop(future)
            if (results := pool.result(future)) is None:
                lost.append(batch)
            else:
                yield from zip(batch, results, strict=True)


def _again_alone(
    pool: Pool, work: Callable[[Job], Result], lost: list[list[Job]]
) -> Iterator[tuple[Job, Result | Failure]]:
    """A crash may be chance, or another job's doing. Only a job that crashes with no other is given up."""
    waiting = deque(lost)
    crashes = 0
    while waiting:
        batch = waiting.popleft()
        (future,) = _finished(pool, [pool.submit(partial(_attempt_each, work, batch))])
        if (results := pool.result(future)) is not None:
            crashes = 0
            yield from zip(batch, results, strict=True)
            continue
        crashes += 1
        if crashes == MOST_CRASHES_IN_A_ROW:
            raise EvenhandError(
                "the workers keep stopping, most likely for lack of memory. Try again with fewer --workers."
            )
        pool.recover()
        if len(batch) > 1:
            waiting.extendleft([job] for job in reversed(batch))
        else:
            yield batch[0], Failure("its worker stopped twice, perhaps for lack of memory")


def _finished(pool: Pool, futures: Iterable[Future[Any]]) -> set[Future[Any]]:
    # Polars sets up Ctrl-C so that it does not end an untimed wait.
    while not (done := wait(futures, timeout=0.2, return_when=FIRST_COMPLETED).done):
        pool.check()
    return done


def _attempt_each(work: Callable[[Job], Result], batch: list[Job]) -> list[Result | Failure]:
    return [_attempt(work, job) for job in batch]


def _attempt(work: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return work(job)
    except EvenhandError:
        raise
    except Exception as error:  # one odd text must not cost a library
        return Failure(f"{type(error).__name__}: {error}".partition("\n")[0][:200])
