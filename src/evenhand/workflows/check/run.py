"""Runs a check."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand import execution, reading
from evenhand.rules import RULES, active_rules
from evenhand.schema.documents import Document, LeftOut, Skipped
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_paths
from evenhand.schema.settings import Settings
from evenhand.schema.settings_file import load_settings
from evenhand.workflows.check.diagnostics import Outcome, diagnose
from evenhand.workflows.check.flagging import find_flags
from evenhand.workflows.check.result import Check

if TYPE_CHECKING:
    import polars as pl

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
    checked = run_check(paths, config=config, workers=workers, **settings)
    if checked.errors:
        raise EvenhandError(checked.errors[0])
    return checked.flags


def run_check(
    paths: PathLike | Iterable[PathLike],
    *,
    config: PathLike | None = None,
    workers: int | None = None,
    stdin_filename: str | None = None,
    skip_other_languages: bool = False,
    **settings: Any,
) -> Check:
    """`check` as the command does it: a file that cannot be read is listed, and the rest are checked."""
    files, chosen, where = as_paths(paths), load_settings(config, **settings), execution.Workers(workers)
    active_rules(chosen)  # refuses a mistyped rule before any slow work

    def is_passed_over(item: Skipped) -> bool:
        return _is_empty(item) or (skip_other_languages and reading.is_other_language(item))

    outcome = Outcome()
    items = _read(files, chosen, stdin_filename, is_passed_over)
    for documents in _rounds(items, files, outcome, is_passed_over):
        for document, flags in find_flags(documents, chosen, where):
            outcome.diagnostics += [diagnose(document, flag) for flag in flags]
    return Check(outcome)


def _rounds(
    items: Iterable[Document | Skipped | LeftOut],
    paths: Sequence[Path],
    outcome: Outcome,
    is_passed_over: Callable[[Skipped], bool],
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
        elif isinstance(item, Skipped) and (is_passed_over(item) or _is_stray(item, paths)):
            outcome.warnings.append(f"{item.source} was passed over: {item.reason}.")
        elif isinstance(item, Skipped):
            outcome.unread.append(item)
        if characters >= _CHARACTERS_A_ROUND:
            yield documents
            documents, characters = [], 0
    if documents:
        yield documents


def _read(
    paths: Sequence[Path],
    settings: Settings,
    stdin_name: str | None,
    is_passed_over: Callable[[Skipped], bool],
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
        # A commit of one such file must pass its hook.
        if not all(map(is_passed_over, error.skipped)):
            raise


def _is_empty(skipped: Skipped) -> bool:
    return skipped.reason.startswith("holds no text")


def _is_stray(skipped: Skipped, paths: Sequence[Path]) -> bool:
    """A picture that lay in a folder, unlike a broken file or one asked for by name."""
    return not reading.has_known_format(skipped.source) and Path(skipped.source) not in paths


def _mistyped_ignores(document: Document) -> list[str]:
    known = {rule.name for rule in RULES}
    mistyped = {name for ignore in document.ignores for name in ignore.rules} - known
    return [
        f'{document.source}: an ignore comment names "{name}", which is no rule.' for name in sorted(mistyped)
    ]
