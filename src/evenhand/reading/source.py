"""A file's bytes and names, and the limits on how much is read."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from bs4 import UnicodeDammit

from evenhand.schema.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.reading.ocr import Recognise

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 1_000 * MEGABYTE
MAX_TABLE_BYTES = 250 * MEGABYTE
MAX_TEXT_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 2_000 * MEGABYTE
MAX_MEMBERS = 100_000
MAX_NESTING = 3
MAX_PAGES = 20_000

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")


class Unreadable(EvenhandError):
    """Why a file cannot be read, worded to follow the file's name: "is a picture; run OCR"."""


@dataclass(frozen=True)
class Source:
    """One file, on disk or inside an archive."""

    id: str
    """The path from the folder that the user named."""
    path: str
    """The path as the user would type it."""
    data: bytes
    is_alone: bool = False
    """The only file given, and so more likely a whole book than one chapter of it."""
    wants_lines: bool = False
    """The caller will lead offsets back to lines and columns."""
    recognise: "Recognise | None" = None
    """Where OCR is done, if not in this process."""

    @property
    def suffix(self) -> str:
        return suffix_of(self.id)

    def text(self) -> str:
        decoded = UnicodeDammit(self.data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
        sample = decoded[:20_000]
        if len(_CONTROL.findall(sample)) > max(2, len(sample) // 25):
            raise Unreadable("is binary data, not text; if it should be text, save it again as UTF-8")
        return decoded.replace("\r\n", "\n").replace("\r", "\n").replace("\x00", " ")


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def check_size(size: int, limit: int, verb: str = "is") -> None:
    if size > limit:
        raise Unreadable(
            f"{verb} {size / MEGABYTE:,.0f} MB, over the limit of {limit // MEGABYTE:,} MB; "
            "split it into smaller files"
        )


def damaged(kind: str) -> Unreadable:
    return Unreadable(f"is damaged, or is not {kind}; open it in the program that made it and save it again")
