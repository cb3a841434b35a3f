from pathlib import Path
from typing import Annotated

from typer import Option

import evenhand
from evenhand.cli import console, options


def command(
    paths: options.Paths,
    output: options.Output,
    models: Annotated[
        list[str] | None,
        Option(
            "--model",
            metavar="NAME_OR_DIR",
            help="A masked language model; default bert-base-uncased. One that `finetune` wrote brings the "
            "model it came from. May be repeated.",
        ),
    ] = None,
    words: Annotated[
        Path | None,
        Option(metavar="FILE", help="Your own word lists: a table with columns category and word."),
    ] = None,
    period: Annotated[
        list[str] | None,
        Option(
            metavar="CHAPTER=YEARS", help="Date a chapter yourself: 3=1860, Preface=undated. May be repeated."
        ),
    ] = None,
    periods: Annotated[
        Path | None, Option(metavar="FILE", help="The same, as a table with columns chapter and period.")
    ] = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="Mask at most N woman words and N man words, drawn at random.")
    ] = None,
    controls: Annotated[
        int | None,
        Option(metavar="N", help="Ablate and swap at most N of each. These take most of the time."),
    ] = None,
    window: Annotated[
        int | None, Option(metavar="N", help="Tokens around a masked word. Default 512.")
    ] = None,
    max_distance: Annotated[
        int | None, Option(metavar="N", help="Most words from a masked word to an interest word. Default 50.")
    ] = None,
    bootstraps: Annotated[int | None, Option(metavar="N", help="Runs of word2vec. Default 50.")] = None,
    fp32: Annotated[bool, Option("--fp32", help="Full precision, even where bf16 is faster.")] = False,
    seed: Annotated[int | None, Option(metavar="N", help="For the sample and word2vec. Default 0.")] = None,
    text_columns: options.TextColumns = None,
    include: options.Include = None,
    config: options.Config = None,
) -> None:
    """Study how BERT relates a text's gender words to home, work and achievement. Needs the bert extra."""
    flags = options.given(**locals())
    flags["periods"] = [*filter(None, [periods]), dict(map(_assignment, flags.pop("period", ())))]
    with console.progress_bar() as progress:
        probe = evenhand.probe(progress=progress, **flags)
    console.show(probe, output)


def _assignment(typed: str) -> tuple[str, str]:
    chapter, _, years = typed.rpartition("=" if "=" in typed else ":")
    if not chapter.strip():
        raise evenhand.EvenhandError(
            f"--period {typed} names no chapter. Write it as in --period 'Chapter 3=1860'."
        )
    return chapter, years
