"""Workers behind a Dask scheduler. A task carries its text and returns its labels, so they share no disk."""

import time
from concurrent.futures import CancelledError, Future

from evenhand.execution.pool import Pool, Result
from evenhand.schema.errors import EvenhandError
from evenhand.schema.progress import log

try:
    from distributed import Client, KilledWorker
except ImportError as missing:
    raise EvenhandError(
        "--scheduler needs the extra evenhand[cluster]. In Evenhand's folder, run: "
        ".venv/bin/pip install -e '.[cluster]'"
    ) from missing

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 120
"""How long a cluster may be without workers, as when they restart or wait in a queue."""
_COUNT_EVERY_SECONDS = 2


class Cluster(Pool):
    def __init__(self, address: str, most_tasks: int | None) -> None:
        self._address, self._most_tasks = address, most_tasks
        if not address.strip():
            raise EvenhandError("--scheduler is empty. Give the address that `dask scheduler` printed.")
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError) as error:
            raise EvenhandError(
                f"no Dask scheduler answers at {address} ({error}). Give the address that "
                "`dask scheduler` printed, such as tcp://127.0.0.1:8786."
            ) from error
        self.executor = self._client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        self._threads = 0
        self._counted = -float("inf")
        self._last_manned = time.monotonic()

    def capacity(self) -> int:
        self.check()
        return self._most_tasks or 2 * max(self._threads, 1)

    def result(self, future: Future[Result]) -> Result | None:
        try:
            return future.result()
        except KilledWorker:  # raised only after Dask has tried the task on other workers
            return None
        except EvenhandError:
            raise
        except (CancelledError, OSError) as error:
            raise self._gone() from error
        except Exception as error:
            raise EvenhandError(
                f"the cluster cannot run Evenhand ({str(error).splitlines()[0]}). Install the same "
                "Evenhand, with its cluster extra, for the scheduler and every worker."
            ) from error

    def recover(self) -> None:
        """Dask restarts its workers itself."""

    def check(self) -> None:
        now = time.monotonic()
        if now - self._counted < _COUNT_EVERY_SECONDS:
            return
        if self._client.status != "running":
            raise self._gone()
        try:
            threads = self._client.nthreads(callback_timeout=PATIENCE_SECONDS)  # type: ignore[no-untyped-call]
        except OSError as error:
            raise self._gone() from error
        was_manned = self._threads or self._counted < 0
        self._threads, self._counted = sum(threads.values()), now
        if self._threads:
            self._last_manned = now
        elif was_manned:
            log.warning("Waiting for a worker to join %s.", self._address)
        elif now - self._last_manned > PATIENCE_SECONDS:
            raise EvenhandError(
                f"the scheduler at {self._address} has no workers. Start some with `dask worker`."
            )

    def close(self) -> None:
        self._client.close()  # type: ignore[no-untyped-call]

    def _gone(self) -> EvenhandError:
        return EvenhandError(f"the scheduler at {self._address} stopped answering. Start it, and run again.")
