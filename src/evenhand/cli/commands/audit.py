from contextlib import ExitStack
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
    scheduler: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Send the text to this Dask scheduler's workers, and label it there."),
    ] = None,
) -> None:
    """Find the people in books or exam items, measure how they appear, and write a report.

    Finished work is kept in the output folder, so the same command carries on after an interruption,
    and after a revision does only what has changed.
    """
    from evenhand.cli import summary
    from evenhand.english import assets
    from evenhand.execution import Workers
    from evenhand.reading import read
    from evenhand.schema.settings_file import find_config, load_settings
    from evenhand.storage import folders, saved_audit
    from evenhand.workflows.audit import measuring
    from evenhand.workflows.audit.result import Audit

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
    where = Workers(workers, scheduler)
    with folders.working(output, saved_audit.KIND), ExitStack() as until_shown:
        earlier = saved_audit.saved_corrections(output)
        rows = measuring.read_corrections(corrections) if corrections else []
        if settings_file := find_config(config):
            console.say(f"Settings from {settings_file}")
        with (
            console.on_interrupt("Stopped. The same command carries on."),
            console.progress_bar() as progress,
        ):
            items = read(paths, settings)
            assets.import_spacy_alone()
            from evenhand.workflows.audit.auditing import audit_in

            run = until_shown.enter_context(audit_in(output, items, settings, where, rows, progress))
            progress("Writing the report", 0, None)
            Audit(run.results).save(output)
        if run.reused:
            console.say(f"Reused the earlier work on {int(100 * run.reused)}% of the text.")
        summary.show_audit(run.results)
        summary.show_corrections(run.results, earlier)
    summary.show_report(output)
