"""Everything that can change an audit's result."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Settings:
    """The same names serve as keyword arguments, as flags and as keys of `evenhand.toml`."""

    method: Literal["default", "paper"] = "default"

    text_columns: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    """Kinds of part to audit although they are left out by default, such as "index"."""

    name_guess: bool = True

    by: tuple[str, ...] = ()
    cluster_by: str | None = None
    animals: bool = True
    """Whether animal characters count as people."""
    agency_lexicon: str | None = None

    enable: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    """Words that no rule flags."""

    ocr: Literal["auto", "always", "never"] = "auto"
    """Which pages of a PDF are read by OCR. "auto" means those with no usable text layer."""
    encoding: str | None = None
    """Of the text files that do not state theirs."""
