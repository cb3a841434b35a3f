from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from evenhand.cli import options
from evenhand.cli.console import say, warn
from evenhand.english.plurals import plural


def command(
    folder: options.AuditFolder,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Where the copies go. By default DIR/commented."),
    ] = None,
    source: options.Source = None,
) -> None:
    """Copy each audited Word or PDF file with its flags as comments in place.

    The originals are never changed. The workbook and the charts are already in the audit's folder.
    """
    with options.held_audit(folder) as audit:
        copies = audit.export(output or folder / "commented", source)
    for name, path, placed, unplaced, problem in copies.select(
        "source", "path", "placed", "unplaced", "problem"
    ).iter_rows():
        if problem:
            warn(f"No copy of {name}: {problem}")
        else:
            say(
                f"{path}: {plural(placed, 'comment')}"
                if path
                else f"{name} has no flags, so it needs no copy."
            )
        for flag in unplaced:
            warn(f"Not placed in {name}: {flag}")
    if copies.is_empty():
        say("This audit has no Word or PDF file to comment on.")
    say(f"The workbook is {folder / 'findings.xlsx'}, and the charts are in {folder / 'charts'}.")
    if copies["problem"].count():
        raise Exit(2)
