"""How a long run says where it is, and what else it has to say on the way."""

import logging
from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Told the step in hand, how much of it is done, and the total if that is known."""

log = logging.getLogger("evenhand")
"""The command line prints all of it. A program sees the warnings, unless it sets up logging."""


def unwatched(step: str, done: int, total: int | None) -> None:
    pass
