from typing import Annotated

from typer import Exit, Option

import evenhand
from evenhand.cli import console, options


def command(
    folder: options.AuditFolder,
    output: options.Output,
    everything: Annotated[
        bool, Option("--all", help="Make every suggested rewrite that was not dismissed, safe or not.")
    ] = False,
    rebalance: Annotated[
        bool,
        Option("--rebalance", help="Also change the gender of a few invented people, to even out the items."),
    ] = False,
    source: options.Source = None,
    workers: options.Workers = None,
) -> None:
    """Write revised copies of the audited files, with a list of the changes.

    It makes the rewrites that are safe, and those that a reviewer accepted or typed. In Word they are
    tracked changes. The originals are never changed.
    """
    with evenhand.locked(folder), console.progress_bar() as progress:
        flags = {"all": everything, "rebalance": rebalance}
        revision = evenhand.fix(
            folder, output=output, source=source, workers=workers, progress=progress, **flags
        )
    for warning in revision.warnings:
        console.warn(f"warning: {warning}")
    console.say(revision.describe())
    console.say(f"The list of changes is {output / 'changes.xlsx'}.")
    if revision.warnings:
        raise Exit(2)
