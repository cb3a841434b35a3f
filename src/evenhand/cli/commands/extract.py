"""`evenhand extract`: prints the text as it will be audited."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Annotated

from typer import Option

from evenhand.cli import options
from evenhand.cli.console import say, warn
from evenhand.english.plurals import plural
from evenhand.schema.documents import Document, LeftOut, Skipped


def command(
    paths: options.Paths,
    text_columns: options.TextColumns = None,
    include: options.Include = None,
    places: Annotated[
        bool, Option("--places", help="Put each section's chapter, page and kind on a line above it.")
    ] = False,
    config: options.Config = None,
) -> None:
    """Print the text as it will be audited, to check that a file is read rightly."""
    from evenhand import reading
    from evenhand.schema.settings_file import load_settings

    settings = load_settings(config, **options.given(text_columns=text_columns, include=include))
    try:
        _show(reading.read(paths, settings), places)
    except reading.NothingToRead as error:
        is_foreign = any("--include other-languages" in skipped.reason for skipped in error.skipped)
        if not is_foreign or "-" in map(str, paths):
            raise
        # Only the text itself can tell the user whether it is foreign or garbled.
        warn(f"warning: {error} An audit would refuse the text below.")
        _show(reading.read(paths, replace(settings, include=(*settings.include, "other-languages"))), places)


def _show(results: Iterable[Document | Skipped | LeftOut], places: bool) -> None:
    notes: list[str] = []
    documents = _documents(results, notes)
    first = list(islice(documents, 2))
    for document in chain(first, documents):
        if len(first) > 1:
            say(f"==> {document.id} <==")
        say(_with_places(document) if places else document.text)
        if len(first) > 1:
            say()
    for note in notes:
        warn(note)


def _documents(results: Iterable[Document | Skipped | LeftOut], notes: list[str]) -> Iterator[Document]:
    for result in results:
        if isinstance(result, Document):
            yield result
        elif isinstance(result, Skipped):
            notes.append(f"skipped {result.source}: {result.reason}")
        else:
            title = f' "{result.heading}"' if result.heading else ""
            notes.append(f"left out of {result.source}: {result.kind}{title}, {plural(result.words, 'word')}")


def _with_places(document: Document) -> str:
    lines = []
    for section in document.sections:
        place = document.locate(section.start).place if section.page else None
        labels = (section.chapter, place, section.kind if section.kind != "body" else None)
        lines += [
            f"[{' | '.join(filter(None, labels))}]",
            document.text[section.start : section.end].strip(),
            "",
        ]
    return "\n".join(lines[:-1])
