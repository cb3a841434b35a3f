from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from evenhand.cli import console, options
from evenhand.schema.errors import EvenhandError

if TYPE_CHECKING:
    from evenhand.schema.probe import ProbeResults

_SHOWN = {
    "similarity": "Cosine similarity to woman / man words",
    "prediction": "Probability of the correct gender, woman / man",
}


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
    from evenhand.cli.summary import show_report
    from evenhand.workflows.probes.periods import read_overrides
    from evenhand.workflows.probes.result import run_probe
    from evenhand.workflows.probes.running import Watcher

    choices = options.given(
        sample=sample,
        controls=controls,
        window=window,
        max_distance=max_distance,
        bootstraps=bootstraps,
        fp32=fp32,
        seed=seed,
        text_columns=text_columns,
        include=include,
        config=config,
    )
    overrides = read_overrides(periods) | read_overrides(dict(map(_assignment, period or ())))
    with console.progress_bar() as progress:
        watcher = Watcher(progress, console.warn)
        results = run_probe(list(map(str, paths)), output, models or [], words, overrides, choices, watcher)
    _show(results)
    show_report(output)


def _assignment(typed: str) -> tuple[str, str]:
    chapter, _, years = typed.rpartition("=" if "=" in typed else ":")
    if not chapter.strip():
        raise EvenhandError(f"--period {typed} names no chapter. Write it as in --period 'Chapter 3=1860'.")
    return chapter, years


def _show(results: "ProbeResults") -> None:
    summary = results.summary
    for note in summary.notes:
        console.warn(note)
    for measure, title in _SHOWN.items():
        for model in summary.models:
            found = results.findings.filter(measure=measure, model=model.label).rows(named=True)
            if rows := [row for row in found if not row["by"] and not row["word"]]:
                console.say(f"{title}, by {model.label}:")
            for row in rows:
                means = (
                    "-" if mean is None else f"{mean:.3f}" for mean in (row["first_mean"], row["second_mean"])
                )
                counts = f"({row['first_count']:,} / {row['second_count']:,} pairs)"
                console.say(
                    f"  {row['category'] or 'all':<12} {' / '.join(means)}  {row['verdict']} {counts}"
                )
    if summary.masked_words != summary.maskable_words:
        masked, maskable = (sum(its.values()) for its in (summary.masked_words, summary.maskable_words))
        console.say(f"Predictions are for a random sample of {masked:,} of {maskable:,} gender words.")
