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
    source: Annotated[
        Path | None, Option(metavar="PATH", help="Where the audited file or folder is now, if it has moved.")
    ] = None,
) -> None:
    """Copy each audited Word or PDF file with its flags as comments in place.

    The originals are never changed. The workbook and the charts are already in the audit's folder.
    """
    from evenhand.report import write_commented_copies
    from evenhand.storage import saved_audit

    copies = write_commented_copies(saved_audit.open_in_place(folder), output or folder / "commented", source)
    for copy in copies:
        if copy.problem:
            warn(f"No copy of {copy.source}: {copy.problem}")
        elif copy.path:
            say(f"{copy.path}: {plural(copy.placed, 'comment')}")
        else:
            say(f"{copy.source} has no flags, so it needs no copy.")
        for flag in copy.unplaced:
            warn(f"Not placed in {copy.source}: {flag}")
    if not copies:
        say("This audit has no Word or PDF file to comment on.")
    say(f"The workbook is {folder / 'findings.xlsx'}, and the charts are in {folder / 'charts'}.")
    if any(copy.problem for copy in copies):
        raise Exit(2)
