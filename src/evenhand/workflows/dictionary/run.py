"""Runs a dictionary audit."""

from typing import Any

from evenhand.schema.paths import PathLike, as_path
from evenhand.schema.progress import Progress, unwatched
from evenhand.schema.settings_file import announced_settings
from evenhand.workflows.dictionary import auditing
from evenhand.workflows.dictionary.result import DictionaryAudit
from evenhand.workflows.dictionary.sources import Columns


def audit_dictionary(
    source: PathLike = "wordnet",
    *,
    output: PathLike | None = None,
    headword_column: str | None = None,
    definition_column: str | None = None,
    config: PathLike | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> DictionaryAudit:
    """Audit the installed WordNet, a WordNet folder, a WN-LMF file or a table of headwords and definitions.

    Of the `settings` of `evenhand.toml`, a dictionary uses `method`, `name_guess`, `disable` and `allow`.
    `output` and `progress` are as for `audit`.
    """
    chosen, columns = announced_settings(config, **settings), Columns(headword_column, definition_column)
    progress = progress or unwatched
    with DictionaryAudit._holding(output):
        result = DictionaryAudit(auditing.audit(as_path(source), columns, chosen, progress))
        if output is not None:
            progress("Writing the report", 0, None)
            result.save(output)
    return result
