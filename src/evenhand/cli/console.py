"""Prints to the terminal. Users' text is never markup and carries no control characters."""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def say(text: str = "") -> None:
    print(_printable(text, sys.stdout.encoding))


def warn(text: str) -> None:
    print(_printable(text, sys.stderr.encoding), file=sys.stderr)


def show(result: Any, folder: Path) -> None:
    """A result that has been saved there."""
    for warning in result.warnings:
        warn(f"warning: {warning}")
    say(result.describe())
    say(f"Report: {folder / 'report.html'}")


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        (say if record.levelno < logging.WARNING else warn)(record.getMessage())


@contextmanager
def printing_the_log() -> Iterator[None]:
    log, printer = logging.getLogger("evenhand"), _Printer()
    log.addHandler(printer)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(printer)
        log.setLevel(logging.NOTSET)


@contextmanager
def on_interrupt(advice: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        warn(advice)
        raise


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """Yields a function of the step's name, the work done and the total. Draws only on a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = (
        "{task.description}",
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
    )
    with Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
        speed_estimate_period=600,
    ) as bar:

        def show(step: str, done: int, total: int | None) -> None:
            if bar.tasks and bar.tasks[0].description != step:
                bar.remove_task(bar.task_ids[0])
            if not bar.tasks:
                bar.add_task(step, total=total)
            bar.update(bar.task_ids[0], completed=done)

        yield show


def _printable(text: str, encoding: str) -> str:
    return _CONTROL.sub("?", text).encode(encoding, "replace").decode(encoding)
