from enum import StrEnum
from typing import Annotated

import typer

from evenhand.cli import options
from evenhand.cli.console import say, warn
from evenhand.english.plurals import plural


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"


def command(
    paths: options.Paths,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to print the flags.")
    ] = Format.TEXT,
    stdin_filename: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name, and so the format, of what - reads.")
    ] = None,
    config: options.Config = None,
    workers: options.Workers = None,
    text_columns: options.TextColumns = None,
    include: options.Include = None,
    enable: options.Enable = None,
    disable: options.Disable = None,
    allow: options.Allow = None,
) -> None:
    """Print the sentences to fix, as a linter does. A PATH of - is standard input.

    Exits with 0 when there are no flags or only notes, 1 when there are others, and 2 on an error.
    No file is changed.
    """
    from evenhand.english import assets

    assets.import_spacy_alone()
    from evenhand.workflows.check import FORMATS, check_settings, run_check

    chosen = options.given(
        text_columns=text_columns, include=include, enable=enable, disable=disable, allow=allow
    )
    outcome = run_check(paths, check_settings(config, chosen), workers, stdin_filename)
    if printed := FORMATS[format](outcome):
        say(printed)
    for warning in outcome.warnings:
        warn(f"warning: {warning}")
    for skipped in outcome.unread:
        warn(f"error: {skipped.source}: {skipped.reason}.")
    if format is Format.TEXT:
        warn(f"{plural(len(outcome.diagnostics), 'flag')} in {plural(len(outcome.sources), 'file')}.")
    raise typer.Exit(2 if outcome.unread else 1 if outcome.has_more_than_notes else 0)
