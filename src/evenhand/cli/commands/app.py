from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evenhand.cli.console import say


def command(
    folder: Annotated[
        Path | None,
        Argument(
            metavar="[DIR]",
            help="An audit to open, or the folder to keep audits in. By default ~/Evenhand.",
            show_default=False,
        ),
    ] = None,
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="The port to use. By default a free one.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Review a book in your browser: audit it, read it, correct it, and take the results away.

    It serves this computer alone, behind the key in the address that it prints. Ctrl-C stops it.
    """
    from evenhand.app import serve

    serve(folder, port or 0, opens_browser=not no_browser, announce=say)
