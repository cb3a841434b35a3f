"""The paragraph, which every format of running text is reduced to."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.schema.documents import Role
from evenhand.schema.pictures import FoundPicture

_INVISIBLE = re.compile(r"[\u00ad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_BLANK = r"[\s\x00-\x1f\x7f-\x9f]"
_UNTIDY_SPACE = re.compile(rf"{_BLANK}(?:{_BLANK}+|(?<! ))")
_LINE = re.compile(r".+\n?|\n")
_PIECE = re.compile(r".{1,100000}\S*", re.DOTALL)
_UNUSUAL = re.compile(r"[^ -\u017f\u2012-\u2026]")
"""Anything but Latin letters and common punctuation, which need no normalising."""
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LIGATURE_OR_WIDE_LETTER = re.compile(r"[\ufb00-\ufb06\uff01-\uff5e]")
_NOTE_NUMBER = re.compile(r"\s*[\[(]?(\d{1,3}([,–-] ?\d{1,3})*|[*†‡§]+)[\])]?\s*")
_BEFORE_NOTE_NUMBER = re.compile(r"([^\W\d_]{3}|\b(he|He)|[.,;:!?”’\"'])$")

HIDDEN, DELETED, COMMENTS = "hidden text", "tracked deletions", "comments"
RUNNING = "running heads and page numbers"
OVER_CELLS = "comments and text boxes"
"""Of a spreadsheet."""
NEVER_READ = frozenset(
    (HIDDEN, DELETED, COMMENTS, RUNNING, "charts", "front matter", "notes for scorers", "answer keys")
)
"""The kinds of block that are only counted, so that the report can list them."""

CAPTION = re.compile(r"(?i:figure|fig\.|table|plate|map|photo|exhibit) ?[A-Z]?\d+([.–-]\d+)*[.:]? +[A-Z“\"(]")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
LEADER = re.compile(r"(\. ?){5}\s*(\d+(, \d+)*|[ivxl]+)$")
"""The dots that lead to a page number in a table of contents or an index."""
SENTENCE_END = re.compile(r"[.!?:…][\"'”’)\]]*$")


@dataclass(eq=False, slots=True)
class Holder:
    """A row, list item or part of an item. Blocks that share one stand in one slot."""

    role: Role


@dataclass(slots=True)
class Block:
    """A paragraph, heading, list item or table cell."""

    text: str
    level: int = 0
    """1 for a top heading, 2 for the next; 0 for anything but a heading."""
    kind: str = "body"
    page: str | None = None
    line: int | None = None
    """The line of the source on which the block starts, where the format has lines."""
    is_quoted: bool = False
    is_continuation: bool = False
    """The rest of the previous block's paragraph, as after the turn of a page."""
    is_bookmark: bool = False
    """An entry of the book's outline: it names what follows, and is not itself text."""
    language: str | None = None
    """Set only where it is not English."""
    holder: Holder | None = None
    """The list item, option, passage or feedback that the block is in."""
    row: Holder | None = None
    cell: int = 0
    """Tells the cells of `row` apart."""
    pictures: tuple[FoundPicture, ...] = ()
    """Those that stand beside it. A block with no text only marks their place."""


def clean(text: str) -> str:
    """One line of text as a reader sees it, without the characters that only a typesetter needs."""
    if not text.isascii() and (_UNUSUAL.search(text) or not text.isprintable()):
        text = _INVISIBLE.sub("", without_surrogates(text)).replace("\u2011", "-").replace("\u2010", "-")
        text = _LIGATURE_OR_WIDE_LETTER.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = unicodedata.normalize("NFC", text)
    if "  " in text or not text.isprintable():
        text = _UNTIDY_SPACE.sub(" ", COLOUR_CODE.sub("", text))
    return text.strip()


def without_surrogates(text: str) -> str:
    """Replace halves of a character, which cannot be stored, leaving every offset as it was."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def count_words(text: str) -> int:
    return len(text.split()) if len(text) < 100_000 else sum(len(piece.split()) for piece in pieces_of(text))


def pieces_of(text: str) -> Iterator[str]:
    """A text cut between words, since a list of all the words of a long one takes ten times its memory."""
    return (piece[0] for piece in _PIECE.finditer(text))


def lines_of(text: str) -> Iterator[str]:
    """One at a time, each with its line break."""
    return (line[0] for line in _LINE.finditer(text))


def is_note_mark(before: str, raised: str) -> bool:
    """Whether raised text points to a note, as in "queen³", and is not a power, as in "cm³"."""
    return bool(_NOTE_NUMBER.fullmatch(raised) and _BEFORE_NOTE_NUMBER.search(before[-4:]))
