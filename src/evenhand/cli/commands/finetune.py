from pathlib import Path
from typing import Annotated

from typer import Option

import evenhand
from evenhand.cli import console, options
from evenhand.english.plurals import plural


def command(
    paths: options.Paths,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="MODEL", help="A new or empty folder, or one with a run to resume."),
    ],
    model: Annotated[
        str | None,
        Option(
            metavar="NAME_OR_DIR", help="The masked language model to start from. Default bert-base-uncased."
        ),
    ] = None,
    epochs: Annotated[float | None, Option(metavar="N", help="Passes over the text. Default 3.")] = None,
    learning_rate: Annotated[float | None, Option(metavar="RATE", help="Default 5e-5.")] = None,
    batch_size: Annotated[
        int | None, Option(metavar="N", help="Blocks a step, accumulated if memory is short. Default 32.")
    ] = None,
    block_size: Annotated[int | None, Option(metavar="N", help="Tokens a block. Default 512.")] = None,
    eval_steps: Annotated[
        int | None, Option(metavar="N", help="Steps between validations. Default 500.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="For the split and the masks. Default 0.")] = None,
    text_columns: options.TextColumns = None,
    include: options.Include = None,
    config: options.Config = None,
) -> None:
    """Fine-tune BERT on a text, for `probe` to study. Needs the bert extra."""
    flags = options.given(**locals())
    with console.progress_bar() as progress:
        result = evenhand.finetune(progress=progress, **flags)
    console.say(
        f"Trained for {result.settings.epochs:g} {'epoch' if result.settings.epochs == 1 else 'epochs'} "
        f"({plural(result.steps, 'step')}). "
        f"On {plural(len(result.chapters['test']), 'held-out chapter')}, with the same masks:"
    )
    console.say(f"  loss        {result.loss_before:.3f} before, {result.loss_after:.3f} after")
    console.say(f"  perplexity  {result.perplexity_before:.2f} before, {result.perplexity_after:.2f} after")
    console.say(f"Model: {output}. Study it with: evenhand probe PATH -o DIR --model {output}")
