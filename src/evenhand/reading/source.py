"""A file's bytes and names, and the limits on how much is read."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from bs4.dammit import EncodingDetector, UnicodeDammit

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
MAX_CELLS = 50_000_000

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
"""How such files begin."""

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_NO_MEMORY = re.compile(
    r"(?i)out of memory|memory allocation|allocate memory|failed to map segment|Error -4 "
)
_WINDOWS = "windows-1252"
_AS_BROWSERS_READ = dict.fromkeys(("iso-8859-1", "latin1", "us-ascii", "utf-16"), _WINDOWS)
_MISREAD = re.compile(r"â€|[ÃÂ][\xa0-\xbf]|[a-z][À-ÖÙ-ÞŽŠ‡ˆ‰]|\b[ÒÔ][A-Z][a-z]|[.,!?][ÓÕ]| [ÐÑ] |[À-ÿ]{4}")
"""Any bytes pass for Windows-1252. These are what other encodings look like in it, and English never does."""
_ADVICE = "save it as UTF-8, or name its encoding, as in --encoding mac-roman"

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # Our own message says more.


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
    encoding: str | None = None
    recognise: "Recognise | None" = None
    """Where OCR is done, if not in this process."""

    @property
    def suffix(self) -> str:
        return suffix_of(self.id)

    def text(self, is_markup: bool = False) -> str:
        """With `is_markup`, the text may state its own encoding."""
        return self.decoded(is_markup)[0].replace("\r\n", "\n").replace("\r", "\n").replace("\x00", " ")

    def decoded(self, is_markup: bool) -> tuple[str, str]:
        """The text as it is, and its encoding."""
        if not self.data:  # The library would name no encoding.
            return "", "utf-8"
        stated = self.encoding or (is_markup and EncodingDetector.find_declared_encoding(self.data, True))
        encodings = ["utf-8", _AS_BROWSERS_READ.get(stated, stated) if stated else _WINDOWS]
        # Without a byte-order mark, English in UTF-16 passes for UTF-8.
        is_wide = bool(self.encoding and "a".encode(self.encoding) != b"a")
        found = UnicodeDammit(self.data, user_encodings=[*encodings[is_wide:], _WINDOWS])
        text = found.unicode_markup or ""
        if len(_CONTROL.findall(text[:20_000])) > max(2, len(text[:20_000]) // 25):
            raise Unreadable(f"is binary data, not text; if it should be text, {_ADVICE}")
        used = found.original_encoding or ""
        is_trusted = used.startswith("utf") or (bool(stated) and used == encodings[1].lower())
        is_likely = used == _WINDOWS and not self.encoding and not _MISREAD.search(text)
        if found.contains_replacement_characters or not (is_trusted or is_likely):
            raise _undecodable(self.data, self.encoding)
        return text, used


def _undecodable(data: bytes, encoding: str | None) -> Unreadable:
    text = data.decode(errors="replace")
    line = text.count("\n", 0, text.find("\ufffd")) + 1
    fault = f"is not in {encoding or 'UTF-8 or Windows-1252'}"
    if re.search("[‘’“”é–—]", text):
        fault = "mixes UTF-8 with another encoding"
    return Unreadable(f"{fault}, so it would be garbled (see line {line}); {_ADVICE}")


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def check_size(size: int, limit: int, verb: str = "is") -> None:
    if size > limit:
        digits = next(n for n in range(7) if round(size / MEGABYTE, n) > limit / MEGABYTE)
        raise Unreadable(
            f"{verb} {size / MEGABYTE:,.{digits}f} MB, over the limit of {limit // MEGABYTE:,} MB; "
            "split it into smaller files"
        )


def check_memory(error: BaseException | None) -> None:
    """Parsers report a lack of memory as a fault of the file, each in words of its own."""
    while error:
        if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
            raise MemoryError from error
        error = error.__cause__ or error.__context__


@contextmanager
def within_memory(path: str) -> Iterator[None]:
    """Ends the run, since an audit that lacks a sound file must not pass for a whole one."""
    try:
        yield
    except MemoryError:
        raise EvenhandError(
            f"{path}: the computer ran out of memory while reading it. "
            "Close other programs, or split it into smaller files."
        ) from None


def damaged(kind: str) -> Unreadable:
    return Unreadable(f"is damaged, or is not {kind}; open it in the program that made it and save it again")
