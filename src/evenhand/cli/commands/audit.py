from enum import StrEnum
from typing import Annotated

from typer import Option

from evenhand.cli import console, options


class Method(StrEnum):
    default = "default"
    paper = "paper"


def command(
    paths: options.Paths,
    output: options.Output,
    text_columns: options.TextColumns = None,
    include: options.Include = None,
    method: Annotated[
        Method | None,
        Option(
            case_sensitive=False, help="'paper' uses the word lists, vote and tests of Zhu et al. (2024)."
        ),
    ] = None,
    by: options.By = None,
    cluster_by: options.ClusterBy = None,
    name_guess: options.NameGuess = None,
    animals: options.Animals = None,
    agency_lexicon: options.AgencyLexicon = None,
    enable: options.Enable = None,
    disable: options.Disable = None,
    allow: options.Allow = None,
    corrections: options.Corrections = None,
    config: options.Config = None,
    workers: options.Workers = None,
) -> None:
    """Find the people in books or exam items, measure how they appear, and write a report."""
    from evenhand import folders, pipeline, store
    from evenhand.api import Audit
    from evenhand.cli import summary
    from evenhand.config import find_config, load_settings
    from evenhand.reading import read

    flags = options.given(
        text_columns=text_columns,
        include=include,
        method=method,
        by=by,
        cluster_by=cluster_by,
        name_guess=name_guess,
        animals=animals,
        agency_lexicon=agency_lexicon,
        enable=enable,
        disable=disable,
        allow=allow,
    )
    settings = load_settings(config, **flags)
    folders.check_output(output, store.KIND)
    earlier = store.saved_corrections(output)
    rows = pipeline.read_corrections(corrections) if corrections else []
    if settings_file := find_config(config):
        console.say(f"Settings from {settings_file}")

    with console.progress_bar() as progress:
        results = pipeline.audit(read(paths, settings), settings, workers, progress)
        if rows:
            results = pipeline.remeasure(results, settings, rows)
        progress("Writing the report", 0, None)
        Audit(results).save(output)
    summary.show_audit(results)
    summary.show_corrections(results, earlier)
    summary.show_report(output)
