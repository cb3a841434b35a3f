from pathlib import Path
from typing import Annotated

from typer import Option

import evenhand
from evenhand.cli import console, options
from evenhand.english.plurals import plural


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
    if score and output:
        raise evenhand.EvenhandError("--score reads a sheet and -o writes one. Give only one of them.")
    if not score:
        sheet = output or folder / "sample.csv"
        with options.held_audit(folder) as audit:
            drawn = audit.sample(sheet, size=size, seed=seed)
        console.say(f"Wrote {plural(drawn, 'mention')} to {sheet}")
        console.say(
            "Under 'correct', write yes if the [[marked]] words are a person with that label, else no."
        )
        console.say("Then run this command again with --score and the sheet's name.")
        return

    with options.held_audit(folder) as audit:
        scores = audit.score_sample(score)
    for labels, right, checked, low, high in scores.iter_rows():
        console.say(
            f"{labels + ' labels':<17}{right / checked:7.1%} right "
            f"({right:,} of {checked:,}; 95% interval {low:.1%} to {high:.1%})"
        )
    console.say("This is the accuracy of the mentions found. It does not show people whom the audit missed.")
