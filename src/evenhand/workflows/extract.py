"""The text as it will be audited."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from evenhand import reading
from evenhand.english.plurals import plural
from evenhand.schema.documents import Document, LeftOut, Recognised, Skipped, page_name
from evenhand.schema.paths import PathLike, as_paths
from evenhand.schema.progress import log
from evenhand.schema.settings_file import load_settings


def extract(
    paths: PathLike | Iterable[PathLike],
    *,
    places: bool = False,
    config: PathLike | None = None,
    **settings: Any,
) -> Iterator[tuple[str, str]]:
    """Each document's id and text. What is skipped or left out is logged as a warning, after the last.

    With `places`, each section has its chapter, page and kind on a line above it.
    """
    files, chosen = as_paths(paths), load_settings(config, **settings)
    notes: list[str] = []

    def texts(results: Iterable[Document | Skipped | LeftOut]) -> Iterator[tuple[str, str]]:
        for document in _documents(results, notes):
            yield document.id, _with_places(document) if places else document.text

    try:
        yield from texts(reading.read(files, chosen))
    except reading.NothingToRead as error:
        if not any(map(reading.is_other_language, error.skipped)) or "-" in map(str, files):
            raise
        # Only the text itself can tell the user whether it is foreign or garbled.
        log.warning(f"warning: {error} An audit would refuse the text below.")
        notes.clear()
        widened = replace(chosen, include=(*chosen.include, "other-languages"))
        yield from texts(error.read_anyway() if error.read_anyway else reading.read(files, widened))
    for note in notes:
        log.warning(note)


def _documents(results: Iterable[Document | Skipped | LeftOut], notes: list[str]) -> Iterator[Document]:
    for result in results:
        if isinstance(result, Document):
            notes += [f"{result.source}: {Recognised.of(result)}"] if result.scanned else []
            yield result
        elif isinstance(result, Skipped):
            notes.append(f"skipped {result.source}: {result.reason}")
        else:
            title = f' "{result.heading}"' if result.heading else ""
            notes.append(f"left out of {result.source}: {result.kind}{title}, {plural(result.words, 'word')}")


def _with_places(document: Document) -> str:
    lines = []
    for section in document.sections:
        labels = (section.chapter, page_name(section.page), section.kind if section.kind != "body" else None)
        lines += [
            f"[{' | '.join(filter(None, labels))}]",
            document.text[section.start : section.end].strip(),
            "",
        ]
    return "\n".join(lines[:-1])
