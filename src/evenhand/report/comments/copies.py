"""Finds an audit's Word and PDF sources, and writes a commented copy of each."""

from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path

import polars as pl

from evenhand.report.comments.anchoring import Comment
from evenhand.report.filters import writable
from evenhand.report.passages import Excerpts, Row, located
from evenhand.schema.audit import Results
from evenhand.schema.chunks import height
from evenhand.schema.documents import ScannedWord
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import whereabouts
from evenhand.storage.folders import unused_path

_MODULES = {".docx": "word", ".pdf": "pdf"}


@dataclass(frozen=True)
class CommentedCopy:
    """What became of one source file."""

    source: str
    path: Path | None
    """None where no copy was made: the file has no flags, or there is a `problem`."""
    placed: int = 0
    unplaced: tuple[str, ...] = ()
    """Each flag whose words were not found for certain, with its place and comment."""
    problem: str | None = None


def write_commented_copies(results: Results, folder: Path, source: Path | None = None) -> list[CommentedCopy]:
    """`source` is where the file, or the folder of files, is now. No existing file is written to."""
    audited = [name for name in results.tables.sources if Path(name).suffix.lower() in _MODULES]
    is_wanted = pl.col("source").is_in(audited)
    documents = height(results.documents.filter(is_wanted))
    if source and not source.exists():
        raise EvenhandError(f"{source} does not exist. Give the audited file, or the folder that holds it.")
    if source and source.is_file() and documents > 1:
        raise EvenhandError(f"the audit has {documents} Word or PDF files. Give their folder as the source.")
    excerpts = Excerpts(results)
    copies = []
    for chunk in results.tables.chunks():
        flags = (
            located(chunk.read("flags"), chunk)
            .filter(is_wanted)
            .rows_by_key("document", named=True, include_key=True)
        )
        for name, file in chunk.documents.filter(is_wanted).select("document", "source").iter_rows():
            original = whereabouts(file, results.base, source)
            scanned = results.scanned_words.filter(document=name).drop("document")
            text, its_flags = chunk.texts[name], flags.get(name, [])
            copies.append(_copy(file, text, its_flags, scanned, original, excerpts, folder))
    return copies


def _copy(
    name: str,
    text: str,
    flags: list[Row],
    scanned: pl.LazyFrame,
    original: Path,
    excerpts: Excerpts,
    folder: Path,
) -> CommentedCopy:
    if not flags:
        return CommentedCopy(name, None)
    if not original.is_file():
        problem = (
            f"{original} is not there. If it has moved or is inside an archive, give its place with --source."
        )
        return CommentedCopy(name, None, problem=problem)
    comments = [Comment(flag["start"], flag["end"], _comment(flag, text)) for flag in flags]
    module = import_module(f"{__package__}.{_MODULES[Path(name).suffix.lower()]}")
    words = [ScannedWord(*row) for row in scanned.collect().iter_rows()]
    add_comments = partial(module.add_comments, scanned=words) if words else module.add_comments
    try:
        content, placed = add_comments(original.read_bytes(), text, comments)
    except Exception as error:  # A damaged file fails in whatever way its parser happens to.
        problem = f"{original} could not be opened ({error}). Give the file that was audited with --source."
        return CommentedCopy(name, None, problem=problem)
    if not any(placed):
        problem = f"none of the flagged sentences is in {original}. If the file has changed, audit it again."
        return CommentedCopy(name, None, problem=problem)
    unplaced = tuple(
        ": ".join(filter(None, (excerpts.place(flag), comment.text.replace("\n", " "))))
        for flag, comment, is_placed in zip(flags, comments, placed, strict=True)
        if not is_placed
    )
    return CommentedCopy(name, _write_new(folder, Path(name), content), sum(placed), unplaced)


def _comment(flag: Row, text: str) -> str:
    lines = [f"{flag['message']} ({flag['rule']})"]
    if flag["suggestion"] is not None:
        lines.append(f"Suggested: “{flag['suggestion']}” for “{text[flag['fix_start'] : flag['fix_end']]}”.")
    return writable("\n".join(lines))


def _write_new(folder: Path, name: Path, content: bytes) -> Path:
    """An earlier copy may hold a reviewer's replies by now, so it is kept."""
    path = unused_path(folder, name.stem, "-commented", name.suffix)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise EvenhandError(f"cannot write {path}: {error.strerror}. Choose another folder.") from error
    return path
