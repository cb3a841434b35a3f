"""Everything that can change an audit's result."""

from dataclasses import dataclass
from typing import Literal

from evenhand.schema.errors import EvenhandError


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
    even_band: float = 10
    """A split is about even up to this many points either side of 50%."""
    categories: str | None = None
    """A table of rules that come before ours in sorting activities and traits."""
    id_column: str | None = None
    """The column of a table that holds each item's id, where its name is not a usual one."""
    metadata_sheet: str | None = None
    """A table with a row for each file or folder, whose other columns become its fields."""
    pictures: bool = True
    """Whether pictures are looked for."""

    def __post_init__(self) -> None:
        if not 0 <= self.even_band < 50:
            raise EvenhandError(
                f"even_band cannot be {self.even_band:g}. Give the points either side of 50% that count as "
                "even, under 50: 10 stands for 40 to 60%."
            )
