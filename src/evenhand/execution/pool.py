"""What a local pool and a cluster have in common: a `concurrent.futures` executor whose workers may die."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import TypeVar

Result = TypeVar("Result")


class Pool(ABC):
    executor: Executor

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        return self.executor.submit(task)

    @abstractmethod
    def capacity(self) -> int:
        """How many tasks to have submitted at once."""

    @abstractmethod
    def result(self, future: Future[Result]) -> Result | None:
        """The result of a finished task, or None if its worker died."""

    @abstractmethod
    def recover(self) -> None:
        """Makes the pool usable after a worker has died."""

    @abstractmethod
    def check(self) -> None:
        """Called while waiting. Raises if no result can come."""

    @abstractmethod
    def close(self) -> None:
        """Drops the tasks in hand."""
