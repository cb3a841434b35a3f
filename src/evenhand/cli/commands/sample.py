from pathlib import Path
from typing import Annotated

from typer import Option

from evenhand.cli import console, options
from evenhand.english.plurals import plural
from evenhand.schema.errors import EvenhandError


def command(
    folder: options.AuditFolder,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="The sheet to write. By default DIR/sample.csv."),
    ] = None,
    size: Annotated[int, Option(metavar="N", help="How many mentions to draw.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="Another seed draws another sample.")] = 0,
    score: Annotated[
        Path | None, Option(metavar="FILE", help="A filled sheet to score, in place of drawing one.")
    ] = None,
) -> None:
    """Draw random mentions to check in a spreadsheet, or score the filled sheet."""
    from evenhand import review
    from evenhand.storage import saved_audit
    from evenhand.workflows.audit.measuring import read_sheet

    if score and output:
        raise EvenhandError("--score reads a sheet and -o writes one. Give only one of them.")
    results = saved_audit.open_in_place(folder)
    if not score:
        sheet = output or folder / "sample.csv"
        drawn = review.write_sample(results, sheet, size, seed)
        console.say(f"Wrote {plural(drawn, 'mention')} to {sheet}")
        console.say(
            "Under 'correct', write yes if the [[marked]] words are a person with that label, else no."
        )
        console.say("Then run this command again with --score and the sheet's name.")
        return

    rows = read_sheet(score, review.SAMPLE_HEADERS)
    accuracies, blank = review.score_sample(results, rows, str(score))
    for item in accuracies:
        low, high = item.interval
        console.say(
            f"{item.labels + ' labels':<17}{item.right / item.checked:7.1%} right "
            f"({item.right:,} of {item.checked:,}; 95% interval {low:.1%} to {high:.1%})"
        )
    if blank:
        console.say(f"Left out {plural(blank, 'row')} with no answer.")
    console.say("This is the accuracy of the mentions found. It does not show people whom the audit missed.")
