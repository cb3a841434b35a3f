from pathlib import Path
from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli import console, options
from evenhand.english.plurals import plural


def _file(help: str, *flags: str) -> Any:
    return Option(*flags, metavar="FILE", help=help)


def command(
    folder: options.AuditFolder,
    output: Annotated[
        Path | None, _file("The sheet to write. By default DIR/pictures.xlsx.", "--output", "-o")
    ] = None,
    codings: Annotated[Path | None, _file("A filled-in sheet, to add to the corrections and count.")] = None,
    second: Annotated[
        Path | None, _file("A second reviewer's sheet or corrections, to compare with.")
    ] = None,
    settled: Annotated[
        Path | None, _file("A sheet in which the two reviewers' differences are settled.")
    ] = None,
    blank: Annotated[
        bool, Option("--blank", help="Leave the codings so far out of the sheet, for a second reviewer.")
    ] = False,
) -> None:
    """Write a sheet in which to code the pictures, or count a filled-in one."""
    given = {"picture": codings, "picture-second": second, "picture-settled": settled}
    review = evenhand.Review(folder)
    audit = review.audit
    rows = [row for action, file in given.items() if file for row in audit.album.codings_in(file, action)]
    if any(given.values()):
        audit = review.amend(*audit.album.amendment(rows))
        review.save()
        console.show(audit, folder)
    if output or not any(given.values()):
        if audit.pictures.is_empty() and audit.album.left_out.is_empty():
            raise evenhand.EvenhandError(f"the audit in {folder} has no pictures to code.")
        sheet = output or folder / "pictures.xlsx"
        if sheet.exists():
            raise evenhand.EvenhandError(
                f"{sheet} exists, and may hold your codings. Name a new file with -o."
            )
        audit.album.write_sheet(sheet, blank=blank)
        console.say(f"Wrote {plural(audit.pictures.height, 'picture')} to {sheet}")
        console.say("Fill it in, then run this command again with --codings and the sheet's name.")
    for aspect, pictures, agreed, kappa in audit.album.agreement.iter_rows():
        shown = "undefined" if kappa is None else f"{kappa:.2f}"
        console.say(f"{aspect:<27}agreed on {agreed:,} of {pictures:,}, kappa {shown}")
    if left := audit.album.differences.height:
        console.say(
            f"{plural(left, 'difference')} to settle: write a new sheet with -o, and give it to --settled."
        )
