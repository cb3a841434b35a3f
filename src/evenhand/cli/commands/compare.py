from pathlib import Path
from typing import Annotated

from typer import Argument

from evenhand.cli import options
from evenhand.cli.console import say, warn

_MOST_LINES = 12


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
    from evenhand.schema.comparison import FLAG_STATUSES
    from evenhand.stats.phrasing import change_in_words
    from evenhand.storage import folders
    from evenhand.workflows import compare as comparing

    folders.check_output(output, comparing.KIND)
    comparison = comparing.compare(audits)
    comparison.save(output)
    compared = comparison._compared
    for warning in compared.warnings:
        warn(f"warning: {warning}")
    first, *later = compared.editions
    for edition in later:
        say(f"{edition.name} against {first.name}")
        clear = [item for item in compared.differences if item.audit == edition.name and item.is_clear]
        for item in clear[:_MOST_LINES]:
            say(f"  {item.title}: {change_in_words(item)}")
        if len(clear) > _MOST_LINES:
            say(f"  ...and {len(clear) - _MOST_LINES:,} more.")
        if not clear:
            say("  No measure changed by more than chance could give.")
        flags = compared.flags.filter(audit=edition.name)
        counts = (f"{flags.filter(status=status).height:,} {status}" for status in FLAG_STATUSES)
        say(f"  Flags: {', '.join(counts)}.")
    say(f"Report: {output / 'report.html'}")
