"""The formats that can be read. Each is a module with `read(source, settings)`, and one line here."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module

from evenhand.reading.compose import Result
from evenhand.reading.source import (
    MAX_FILE_BYTES,
    MAX_TABLE_BYTES,
    MAX_TEXT_BYTES,
    OLD_OFFICE,
    Source,
    Unreadable,
    check_memory,
    damaged,
)
from evenhand.schema.documents import Skipped
from evenhand.schema.errors import EvenhandError
from evenhand.schema.settings import Settings


@dataclass(frozen=True)
class Format:
    module: str
    """Imported on first use, since a PDF library is no help to someone checking a Markdown file."""
    kind: str
    suffixes: tuple[str, ...]
    max_bytes: int = MAX_FILE_BYTES


ARCHIVES = (".zip", ".imscc")
FORMATS = (
    Format("plain", "a text file", (".txt", ".text", ""), MAX_TEXT_BYTES),
    Format("markdown", "Markdown", (".md", ".markdown", ".mdx", ".qmd", ".rmd"), MAX_TEXT_BYTES),
    Format("html", "a web page", (".html", ".htm", ".xhtml"), MAX_TABLE_BYTES),
    Format("item_bank", "a table", (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson"), MAX_TABLE_BYTES),
    Format("item_bank", "an Excel workbook", (".xlsx", ".xlsm", ".xls")),
    Format("item_bank", "an OpenDocument spreadsheet", (".ods",)),
    Format("pdf", "a PDF", (".pdf",)),
    Format("epub", "an EPUB book", (".epub",)),
    Format("word", "a Word document", (".docx", ".docm", ".dotx")),
    Format("converted", "a document", (".odt", ".rtf", ".doc"), MAX_TABLE_BYTES),
    Format("slides", "a PowerPoint deck", (".pptx", ".pptm", ".ppsx")),
    Format("lms", "QTI or Moodle XML", (".xml", ".qti"), MAX_TABLE_BYTES),
    Format("lms", "a ZIP archive", ARCHIVES),
)
_BY_SUFFIX = {suffix: known for known in FORMATS for suffix in known.suffixes}
READABLE_SUFFIXES = frozenset(_BY_SUFFIX)
_SAVE_AS = {
    suffix: f"is {kind}, which cannot be read; save it as {target}"
    for suffixes, kind, target in (
        (".mbz", "a Moodle backup", "Moodle XML, from the question bank's Export page"),
        (".ppt .pps", "a legacy PowerPoint file", ".pptx"),
        (".dot .pages .wpd", "a word-processor format", ".docx"),
        (".numbers .xlsb .parquet", "a table format", ".xlsx or .csv"),
        (".odp .key", "a slide format", ".pptx"),
        (".mobi .azw .azw3 .indd .idml .tex .djvu", "a book format", "EPUB or PDF"),
        (".7z .rar .tar .gz .tgz .bz2 .xz", "an archive format", ".zip, or unpack it"),
    )
    for suffix in suffixes.split()
}
_PICTURES = frozenset([".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".svg"])
NO_TEXT = "holds no text; check that it is the file you meant"


def format_named(suffix: str) -> Format:
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix in _PICTURES:
        raise Unreadable(
            "is a picture; if it shows a page of text, save the pages as one PDF, which is read by OCR"
        )
    raise Unreadable(
        _SAVE_AS.get(suffix)
        or "is not in a format that can be read; save it as PDF, EPUB, DOCX, HTML, XLSX, CSV or .txt"
    )


def format_of(source: Source) -> Format:
    """The format that the name promises, unless the first bytes plainly say otherwise."""
    if source.data.startswith(OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in source.data:
            raise Unreadable("is locked with a password; save a copy without one")
        if source.suffix == ".doc" or (
            source.suffix == ".docx" and "WordDocument".encode("utf-16-le") in source.data
        ):
            return format_named(".doc")
        if source.suffix not in (".xls", ".xlsx"):
            raise Unreadable("is a legacy Office file (.doc, .xls or .ppt); save it as .docx, .xlsx or .pptx")
    if source.data.startswith(b"{\\rtf"):
        return format_named(".rtf")
    return format_named(".pdf" if source.data.startswith(b"%PDF-") else source.suffix)


@contextmanager
def blaming(known: Format) -> Iterator[None]:
    """Parsers meet a damaged file with every kind of exception, and none may end the whole audit."""
    try:
        yield
    except EvenhandError:
        raise
    except RecursionError:
        raise Unreadable("is nested too deeply to be read; flatten it") from None
    except Exception as error:
        check_memory(error)
        raise damaged(known.kind) from error


def read_source(source: Source, settings: Settings) -> Iterable[Result]:
    """A book is read whole, so that a fault does not leave half of it in the audit. Items come one by one."""
    if not source.data or source.data.isspace():
        return [Skipped(source.path, NO_TEXT)]
    known = format_of(source)
    results = _results(source, settings, known)
    return results if known.module == "item_bank" else list(results)


def _results(source: Source, settings: Settings, known: Format) -> Iterator[Result]:
    module = import_module(f"{__name__}.{known.module}")
    with blaming(known):
        results = module.read(source, settings)
        yield next(results, Skipped(source.path, NO_TEXT))
        yield from results
