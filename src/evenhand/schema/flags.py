"""A place in the text that an editor should look at."""

from dataclasses import dataclass

THROUGH = "defined-through-counterpart"
"""The one rule that only dictionaries have. An `evenhand.toml` that names it must serve texts too."""


@dataclass(frozen=True)
class Flag:
    """`suggestion` replaces the characters from `fix_start` to `fix_end`, which may reach past the flag."""

    document: str
    start: int
    end: int
    text: str
    rule: str
    message: str
    suggestion: str | None = None
    fix_start: int | None = None
    fix_end: int | None = None
    quoted: bool = False
    sentence_start: int = 0
    sentence_end: int = 0
