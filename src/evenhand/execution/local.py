"""Worker processes on this machine."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future

# Unlike the standard pool, loky's never runs the caller's script again, so a notebook or a script
# without a `__main__` guard can use it, and it sets a worker's environment before any import.
import loky

from evenhand.execution.pool import Pool, Result

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
)
_IDLE_SECONDS = 120


def cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine's."""
    return int(loky.cpu_count())


class LocalPool(Pool):
    def __init__(self, count: int) -> None:
        self._count = count
        self._start()

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        try:
            return super().submit(task)
        except BrokenExecutor as error:  # a worker died since the last result
            lost: Future[Result] = Future()
            lost.set_exception(error)
            return lost

    def capacity(self) -> int:
        return 2 * self._count

    def result(self, future: Future[Result]) -> Result | None:
        return None if isinstance(future.exception(), BrokenExecutor) else future.result()

    def recover(self) -> None:
        self.close()
        self._start()

    def check(self) -> None:
        """Loky notices a dead worker by itself."""

    def close(self) -> None:
        self.executor.shutdown(kill_workers=True)  # type: ignore[call-arg]

    def _start(self) -> None:
        self.executor = loky.ProcessPoolExecutor(
            self._count,
            env=dict.fromkeys(_THREAD_LIMITS, "1"),
            initializer=_become_worker,
            initargs=(os.getpid(),),
            timeout=_IDLE_SECONDS,  # Windows does not tell a process that its parent was killed
        )


def _become_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.set_threshold(50_000)  # The models are half a million lasting objects to search each time.
    # spaCy would import torch if it could, at a cost of seconds and 200 MB.
    sys.modules["torch"] = None  # type: ignore[assignment]


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
