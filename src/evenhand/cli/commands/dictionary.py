from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evenhand.cli import console, options
from evenhand.cli.commands.audit import Method
from evenhand.english.plurals import plural

if TYPE_CHECKING:
    from evenhand.schema.dictionary import DictionaryResults

_MOST_SKIPPED_SHOWN = 5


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
        Method | None,
        Option(case_sensitive=False, help="'paper' uses the word lists and tests of Zhu et al. (2024)."),
    ] = None,
    name_guess: options.NameGuess = None,
    disable: options.Disable = None,
    allow: options.Allow = None,
    config: options.Config = None,
) -> None:
    """Measure how a dictionary or glossary defines people, and list the entries to rewrite."""
    from evenhand.english import assets
    from evenhand.storage import folders

    assets.import_spacy_alone()
    from evenhand.cli.summary import show_report
    from evenhand.schema.settings_file import find_config, load_settings
    from evenhand.workflows.dictionary import result as api
    from evenhand.workflows.dictionary import run as pipeline
    from evenhand.workflows.dictionary.sources import Columns

    settings = load_settings(
        config, **options.given(method=method, name_guess=name_guess, disable=disable, allow=allow)
    )
    folders.check_output(output, api.KIND)
    if settings_file := find_config(config):
        console.say(f"Settings from {settings_file}")
    with console.progress_bar() as progress:
        results = pipeline.audit(source, Columns(headword_column, definition_column), settings, progress)
        progress("Writing the report", 0, None)
        api.DictionaryAudit(results).save(output)
    _show(results)
    show_report(output)


def _show(results: "DictionaryResults") -> None:
    summary = results.summary
    entries, people, names = (summary.overview[key] for key in ("entries", "person_entries", "name_entries"))
    console.say(
        f"Read {summary.name}: {plural(entries, 'entry')}, {people:,} for people, {names:,} of them names."
    )
    if summary.skipped:
        console.warn(f"Skipped {len(summary.skipped):,}; the report and audit.json list them all:")
    for item in summary.skipped[:_MOST_SKIPPED_SHOWN]:
        console.warn(f"  {item.source}: {item.reason}")
    counts = next(finding.counts for finding in summary.findings if finding.measure == "distribution")
    console.say(f"Kinds of people: {', '.join(f'{count:,} {gender}' for gender, count in counts.items())}.")
    for finding in summary.findings:
        if finding.leans and finding.group is None:
            console.say(f"  {finding.title}: {finding.summary}")
    rules = ", ".join(f"{number:,} {rule}" for rule, number in Counter(results.flags["rule"]).most_common())
    console.say(f"Flags: {rules or 'none'}.")
