from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import evenhand
from evenhand.cli import console, options
from evenhand.english.assets import import_spacy_alone


def command(
    source: Annotated[
        Path,
        Argument(
            metavar="wordnet|PATH",
            help="The word wordnet, a WordNet folder, a WN-LMF file, or a CSV, XLSX or JSONL file.",
        ),
    ],
    output: options.Output,
    headword_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of headwords, if it has an unusual name.")
    ] = None,
    definition_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of definitions, if it has an unusual name.")
    ] = None,
    method: Annotated[
        options.Method | None,
        Option(case_sensitive=False, help="'paper' uses the word lists and tests of Zhu et al. (2024)."),
    ] = None,
    name_guess: options.NameGuess = None,
    disable: options.Disable = None,
    allow: options.Allow = None,
    config: options.Config = None,
) -> None:
    """Measure how a dictionary or glossary defines people, and list the entries to rewrite."""
    flags = options.given(**locals())
    import_spacy_alone()
    with console.progress_bar() as progress:
        audit = evenhand.audit_dictionary(progress=progress, **flags)
    console.show(audit, output)
