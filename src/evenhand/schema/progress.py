"""How a long run says where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Told the step in hand, how much of it is done, and the total if that is known."""
