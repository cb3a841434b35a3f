from pathlib import Path
from typing import Annotated

from typer import Argument

import evenhand
from evenhand.cli import console, options


def command(
    audits: Annotated[
        list[Path],
        Argument(metavar="DIR DIR...", help="Folders of audits, the earliest first.", show_default=False),
    ],
    output: options.Output,
) -> None:
    """Put editions, books or dictionaries side by side: what changed, and which flags are fixed or new.

    Each later audit is compared with the first.
    """
    console.show(evenhand.compare(audits, output=output), output)
