"""Checks files as a linter does: flags alone, placed in the user's files, with nothing written."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand import execution, reading
from evenhand.rules import RULES, active_rules
from evenhand.schema.documents import Document, LeftOut, Skipped
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, listed
from evenhand.schema.settings import Settings
from evenhand.schema.settings_file import load_settings
from evenhand.workflows.audit.flagging import find_flags
from evenhand.workflows.check.diagnostics import Outcome, diagnose
from evenhand.workflows.check.printing import FORMATS

if TYPE_CHECKING:
    import polars as pl

__all__ = ["FORMATS", "check", "check_settings", "run_check"]


_STANDARD_INPUT = Path("-")
_CHARACTERS_A_ROUND = 10_000_000
"""So much text is held at once, whatever the corpus."""


def check(
    paths: PathLike | Iterable[PathLike],
    *,
    config: PathLike | None = None,
    workers: int | None = None,
    **settings: Any,
) -> "pl.DataFrame":
    """The flags in some files and folders, each with its line and column, or its page or item.

    `settings` are those of `evenhand.toml`, such as `enable="binary-pair"`. A file that cannot be read
    raises `EvenhandError`, so an empty table always means a clean text.
    """
    from evenhand.workflows.check.diagnostics_table import (
        as_table,  # The command starts sooner without Polars.
    )

    outcome = run_check([*map(Path, listed(paths))], check_settings(config, settings), workers)
    if outcome.unread:
        raise EvenhandError(f"{outcome.unread[0].source}: {outcome.unread[0].reason}.")
    return as_table(outcome)


def check_settings(config: PathLike | None, chosen: Mapping[str, Any]) -> Settings:
    settings = load_settings(config, **chosen)
    active_rules(settings)  # refuses a mistyped rule before any slow work
    return settings


def run_check(
    paths: Sequence[Path], settings: Settings, workers: int | None, stdin_name: str | None = None
) -> Outcome:
    where = execution.Workers(workers)
    outcome = Outcome()
    for documents in _rounds(_read(paths, settings, stdin_name), paths, outcome):
        for document, flags in find_flags(documents, settings, where):
            outcome.diagnostics += [diagnose(document, flag) for flag in flags]
    return outcome


def _rounds(
    items: Iterable[Document | Skipped | LeftOut], paths: Sequence[Path], outcome: Outcome
) -> Iterator[list[Document]]:
    """The documents, some at a time. What is to be said of the rest goes into `outcome`."""
    documents: list[Document] = []
    characters = 0
    for item in items:
        if isinstance(item, Document):
            documents.append(item)
            characters += len(item.text)
            outcome.sources.add(item.source)
            outcome.warnings += _mistyped_ignores(item)
        elif isinstance(item, Skipped) and _had_nothing_to_check(item, paths):
            outcome.warnings.append(f"{item.source} was passed over: {item.reason}.")
        elif isinstance(item, Skipped):
            outcome.unread.append(item)
        if characters >= _CHARACTERS_A_ROUND:
            yield documents
            documents, characters = [], 0
    if documents:
        yield documents


def _read(
    paths: Sequence[Path], settings: Settings, stdin_name: str | None
) -> Iterator[Document | Skipped | LeftOut]:
    if stdin_name is not None and list(paths) != [_STANDARD_INPUT]:
        raise EvenhandError("--stdin-filename names standard input. Give - as the only path.")
    try:
        if stdin_name is None:
            yield from reading.read(paths, settings, lines=True)
        else:
            yield from reading.read_text(sys.stdin.buffer.read().decode("utf-8-sig"), stdin_name, settings)
    except UnicodeDecodeError as error:
        raise EvenhandError(f"{stdin_name}: standard input is not UTF-8. Give the file's path.") from error
    except reading.NothingToRead as error:
        # A commit of one empty file must pass its hook.
        if not all(map(_is_empty, error.skipped)):
            raise


def _is_empty(skipped: Skipped) -> bool:
    return skipped.reason.startswith("holds no text")


def _had_nothing_to_check(skipped: Skipped, paths: Sequence[Path]) -> bool:
    """An empty file, or a picture that lay in a folder, unlike a broken file or one asked for by name."""
    if reading.has_known_format(skipped.source):
        return _is_empty(skipped)
    return Path(skipped.source) not in paths


def _mistyped_ignores(document: Document) -> list[str]:
    known = {rule.name for rule in RULES}
    mistyped = {name for ignore in document.ignores for name in ignore.rules} - known
    return [
        f'{document.source}: an ignore comment names "{name}", which is no rule.' for name in sorted(mistyped)
    ]
