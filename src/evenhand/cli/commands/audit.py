from typing import Annotated

from typer import Option

import evenhand
from evenhand.cli import console, options
from evenhand.english.assets import import_spacy_alone


def command(
    paths: options.Paths,
    output: options.Output,
    text_columns: options.TextColumns = None,
    id_column: options.IdColumn = None,
    include: options.Include = None,
    ocr: options.Ocr = None,
    encoding: options.Encoding = None,
    pictures: Annotated[
        bool | None, Option("--pictures/--no-pictures", help="Find the pictures, to be coded. On by default.")
    ] = None,
    method: Annotated[
        options.Method | None,
        Option(
            case_sensitive=False, help="'paper' uses the word lists, vote and tests of Zhu et al. (2024)."
        ),
    ] = None,
    metadata_sheet: options.MetadataSheet = None,
    by: options.By = None,
    cluster_by: options.ClusterBy = None,
    name_guess: options.NameGuess = None,
    animals: options.Animals = None,
    agency_lexicon: options.AgencyLexicon = None,
    categories: options.Categories = None,
    even_band: options.EvenBand = None,
    enable: options.Enable = None,
    disable: options.Disable = None,
    allow: options.Allow = None,
    corrections: options.Corrections = None,
    cast: options.Cast = None,
    config: options.Config = None,
    workers: options.Workers = None,
    scheduler: Annotated[
        str | None,
        Option(
            metavar="ADDRESS", help="Send the files to this Dask scheduler's workers, to be audited there."
        ),
    ] = None,
) -> None:
    """Find the people in books or exam items, measure how they appear, and write a report.

    Finished work is kept in the output folder, so the same command carries on after an interruption,
    and after a revision does only what has changed.
    """
    flags = options.given(**locals())
    with evenhand.locked(output, create=True), console.on_interrupt("Stopped. The same command carries on."):
        with console.progress_bar() as progress:
            import_spacy_alone()
            audit = evenhand.audit(progress=progress, **flags)
        console.show(audit, output)
        if audit.ran_out_of_memory:
            raise evenhand.EvenhandError("the audit lacks files for which memory ran out. Run it again.")
