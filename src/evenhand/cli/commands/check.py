from enum import StrEnum
from typing import Annotated

import typer

import evenhand
from evenhand.cli import options
from evenhand.cli.console import say, warn
from evenhand.english.assets import import_spacy_alone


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
    skip_other_languages: Annotated[
        bool,
        typer.Option("--skip-other-languages", help="Pass over a file that is not English, with a warning."),
    ] = False,
    config: options.Config = None,
    workers: options.Workers = None,
    text_columns: options.TextColumns = None,
    include: options.Include = None,
    ocr: options.Ocr = None,
    encoding: options.Encoding = None,
    enable: options.Enable = None,
    disable: options.Disable = None,
    allow: options.Allow = None,
) -> None:
    """Print the sentences to fix, as a linter does. A PATH of - is standard input.

    Exits with 0 when there are no flags or only notes, 1 when there are others, and 2 on an error.
    No file is changed.
    """
    flags = options.given(**locals())
    del flags["format"]
    import_spacy_alone()
    checked = evenhand.run_check(**flags)
    if printed := checked.render(format):
        say(printed)
    for warning in checked.warnings:
        warn(f"warning: {warning}")
    for error in checked.errors:
        warn(f"error: {error}")
    if format is Format.TEXT:
        warn(checked.describe())
    raise typer.Exit(checked.exit_code)
