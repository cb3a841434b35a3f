"""Turns the user's files into documents, and says what could not be read or was left out."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from evenhand.reading.books import Book
from evenhand.reading.cells import as_label
from evenhand.reading.compose import Result
from evenhand.reading.files import File, find_files, on_disk
from evenhand.reading.formats import ARCHIVES, READABLE_SUFFIXES, blaming, format_named, format_of
from evenhand.reading.language import Foreign, not_english, other_language
from evenhand.reading.ocr import Picture, Recognise, Scan, recognise, recognise_one_by_one
from evenhand.reading.package import Package
from evenhand.reading.pictures.linked import Beside, with_images
from evenhand.reading.previewing import Sheet, sheets_of, size_limit
from evenhand.reading.source import (
    MAX_FILE_BYTES,
    MAX_TABLE_BYTES,
    Source,
    Unreadable,
    check_size,
    suffix_of,
    within_memory,
)
from evenhand.reading.tables import tables_of
from evenhand.reading.tables.table import Row, Table
from evenhand.reading.traversal import Traversal
from evenhand.schema.documents import OPTIONAL_PARTS, Document, Skipped, field_name
from evenhand.schema.errors import EvenhandError
from evenhand.schema.settings import Settings

__all__ = [
    "MAX_FILE_BYTES",
    "Book",
    "NothingToRead",
    "Package",
    "Picture",
    "Reader",
    "Recognise",
    "Result",
    "Row",
    "Scan",
    "Sheet",
    "Source",
    "Table",
    "Unreadable",
    "as_label",
    "check_size",
    "has_known_format",
    "is_archive",
    "is_other_language",
    "is_slow_to_read",
    "lacks_a_program",
    "not_english",
    "other_language",
    "read",
    "read_tables",
    "read_text",
    "reader",
    "recognise",
    "recognise_one_by_one",
    "sheets_of",
    "size_limit",
]


@dataclass(frozen=True)
class Reader:
    """Files that have been found, with settings that have been checked."""

    files: Sequence[File]
    settings: Settings
    lines: bool = False

    def __post_init__(self) -> None:
        for part in self.settings.include:
            if part not in (*OPTIONAL_PARTS, "feedback"):  # Feedback is always read, but scripts name it.
                choices = ", ".join(OPTIONAL_PARTS)
                raise EvenhandError(f"--include does not know {part!r}; choose from {choices}.")
        _check_encoding(self.settings.encoding)

    def read(
        self, open_books: Callable[[Iterator[Result | Book]], Iterator[Result]] | None = None
    ) -> Iterator[Result]:
        """`open_books` puts each book's contents in its place. Without it, books are read here in turn."""
        found = Traversal(self.settings, self.lines, defers=open_books is not None).read(self.files)
        results = open_books(found) if open_books else cast("Iterator[Result]", found)
        # A web page's images are other files, which may change while the page does not.
        return _with_unique_ids(with_images(results, Beside(self.files, False), self.settings))


class NothingToRead(EvenhandError):
    """Every file was skipped."""

    def __init__(self, skipped: Sequence[Skipped]) -> None:
        self.skipped = tuple(skipped)
        first = (
            f"{skipped[0].source}: {skipped[0].reason}." if skipped else "The files hold no text to audit."
        )
        self.read_anyway = next((item.read_anyway for item in skipped if isinstance(item, Foreign)), None)
        others = len({entry.source for entry in skipped}) - 1
        super().__init__(f"{first} The other {others:,} could not be read either." if others > 0 else first)


def read(paths: Sequence[Path], settings: Settings, *, lines: bool = False) -> Iterator[Result]:
    """Read files, folders and archives in order. The path "-" is standard input, read as Markdown.

    With `lines`, `Document.locate` gives lines and columns too. Pictures are not looked for.
    """
    return reader(paths, replace(settings, pictures=False), lines=lines).read()


def reader(paths: Sequence[Path], settings: Settings, *, lines: bool = False) -> Reader:
    """Refuses a wrong path or setting at once, and reads when it is told to."""
    if not paths:
        raise EvenhandError("There is nothing to read; give a file or a folder.")
    files = find_files(paths)
    if sheet := settings.metadata_sheet:  # It may lie among the books that it describes.
        name = Path(sheet).name
        files = [
            it
            for it in files
            if not (it.path.endswith(name) and Path(it.path).resolve() == Path(sheet).resolve())
        ]
        if not files:
            raise EvenhandError(f"{sheet} is the metadata sheet; give the books too.")
    return Reader(files, settings, lines)


def read_text(text: str, name: str, settings: Settings) -> Iterator[Result]:
    """Read a string as if it were a file called `name`, with its lines."""
    file = File(name, name, lambda _: text.encode(errors="replace"))
    return Reader([file], replace(settings, encoding=None, pictures=False), lines=True).read()


def has_known_format(name: str) -> bool:
    return suffix_of(name) in READABLE_SUFFIXES


def is_archive(name: str) -> bool:
    return suffix_of(name) in ARCHIVES


def is_slow_to_read(name: str) -> bool:
    """Whatever its size, unlike a text file."""
    return has_known_format(name) and format_named(suffix_of(name)).max_bytes > MAX_TABLE_BYTES


def lacks_a_program(result: Result) -> bool:
    return isinstance(result, Skipped) and any(name in result.reason for name in ("Tesseract", "LibreOffice"))


def is_other_language(skipped: Skipped) -> bool:
    return "--include other-languages" in skipped.reason


def read_tables(path: Path, expect: Collection[str] = (), encoding: str | None = None) -> list[Table]:
    """A spreadsheet or JSON file as a table a sheet. `expect` holds names that tell the header row."""
    expected = {field_name(name) for name in expect}
    _check_encoding(encoding)
    try:
        source = on_disk(path, path.name).open(encoding=encoding)
        with within_memory(str(path)), blaming(format_of(source)):
            return tables_of(source, expected.__contains__)
    except Unreadable as error:
        raise EvenhandError(f"{path}: {error}.") from error


def _check_encoding(name: str | None) -> None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise EvenhandError(
            f"--encoding does not know {name!r}; give a name such as mac-roman or cp1250."
        ) from None


def _with_unique_ids(results: Iterable[Result]) -> Iterator[Result]:
    taken: set[str] = set()
    clashes: Counter[str] = Counter()
    skipped = []
    renamed: dict[str, str] = {}
    for result in results:
        if isinstance(result, Document):
            identifier = result.id
            while identifier in taken:
                clashes[result.id] += 1
                identifier = f"{result.id}~{clashes[result.id] + 1}"
            taken.add(identifier)
            if identifier != result.id:
                if any(slot.role == "passage" for slot in result.slots):
                    renamed[result.id] = identifier
                result = replace(result, id=identifier)
            if result.passage and (holder := renamed.get(result.passage.holder)):
                result = replace(result, passage=result.passage._replace(holder=holder))
        elif isinstance(result, Skipped):
            skipped.append(result)
        yield result
    if not taken:
        raise NothingToRead(skipped)
