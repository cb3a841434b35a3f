"""Runs a text audit, or measures a saved one again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.english.plurals import plural
from evenhand.execution import Workers
from evenhand.schema.audit import Results
from evenhand.schema.corrections import Correction
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_path, as_paths
from evenhand.schema.progress import Progress, log, unwatched
from evenhand.schema.settings import Settings
from evenhand.schema.settings_file import announced_settings, choices
from evenhand.storage import amendments, folders, saved_audit
from evenhand.workflows.audit import measuring, sheets
from evenhand.workflows.audit.result import Audit
from evenhand.workflows.audit.texts import as_records
from evenhand.workflows.saved import load, locked

if TYPE_CHECKING:
    from evenhand.workflows.audit.auditing import Read

_OF_MEASURING = {"by", "cluster_by", "animals", "agency_lexicon", "categories", "even_band"}


def audit(
    paths: PathLike | Iterable[PathLike],
    *,
    output: PathLike | None = None,
    corrections: PathLike | None = None,
    cast: PathLike | None = None,
    config: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Audit:
    """Audit files and folders.

    `settings` are those of `evenhand.toml`, such as `by="grade"` or `method="paper"`, and win over
    that file. `config` names the file in place of the nearest one. With `output`, the audit is saved
    to that folder and its work is kept there, so that a second call does only what is new or unfinished.
    `scheduler` is the address of a Dask cluster to do the work on. `progress` is called with the
    step in hand, how much of it is done, and the total or None. `cast` is a sheet of the book's
    people, with the columns name, gender and other names.
    """
    from evenhand.reading import reader

    chosen = announced_settings(config, **settings)
    where = Workers(workers, scheduler)
    read = reader(as_paths(paths), chosen)
    return _audit(read, chosen, where, output, sheets.read_rows(corrections, cast), progress or unwatched)


def audit_texts(
    texts: str | Iterable[str] | Mapping[str, str],
    *,
    metadata: Iterable[Mapping[str, object]] | None = None,
    output: PathLike | None = None,
    config: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Audit:
    """Audit strings. Like exam items, they stand alone: the Tom of one is not the Tom of another.

    A mapping's keys are the documents' ids; otherwise these are "1", "2" and so on. `metadata` holds
    one mapping for each text, such as `{"grade": 3}`, for `by` and `cluster_by` to name.
    """
    chosen = announced_settings(config, **settings)
    return _audit(as_records(texts, metadata, chosen), chosen, Workers(workers, scheduler), output)


def remeasure(
    folder: PathLike, *, corrections: PathLike | None = None, cast: PathLike | None = None, **settings: Any
) -> Any:
    """Measure a saved audit again from its original labels, rewrite its folder, and return it as `load` does.

    `corrections` replace the earlier ones, and `cast` the earlier cast list. `settings` are those that leave
    the labels alone, such as `by`. A dictionary audit or a probe takes none, and only gets its report again.
    """
    path, chosen = as_path(folder), choices(settings)
    if fixed := sorted(chosen.keys() - _OF_MEASURING):
        raise EvenhandError(f"{fixed[0]} cannot be changed in a saved audit. Audit the text again with it.")
    with locked(path), amendments.taken_in(path) as waiting:
        saved = load(path)
        if isinstance(saved, Audit):
            results = saved._results
            rows = amendments.applied(sheets.read_rows(corrections, cast, results.correction_rows), waiting)
            with folders.explained(path):
                settled = replace(results.settings, **chosen)
                _replace(path, measuring.remeasure(results, settled, rows, folders.scratch_of(path)), waiting)
        elif saved._KIND == "comparison":
            raise EvenhandError(f"{path} holds a comparison, not an audit. Compare its audits again.")
        elif saved._KIND == "revision":
            raise EvenhandError(f"{path} holds revised files, not an audit. Audit them first.")
        elif corrections is not None or cast is not None or chosen:
            raise EvenhandError(
                f"{path} is not an audit of text, so its report takes no options. Leave them out."
            )
        else:
            saved.save(path)
    return load(path)


def _audit(
    read: "Read",
    settings: Settings,
    workers: Workers,
    output: PathLike | None,
    rows: Sequence[tuple[int, Correction]] = (),
    progress: Progress = unwatched,
) -> Audit:
    with Audit._holding(output) as work:
        from evenhand.workflows.audit import auditing

        if output is None or work is None:
            return Audit(auditing.audit(read, settings, workers, rows, progress))
        folder = as_path(output)
        with amendments.taken_in(folder) as waiting:
            rows = amendments.applied(rows, waiting)
            with folders.explained(folder):
                results = auditing.audit(
                    read, settings, workers, rows, progress, work, folders.scratch_of(folder)
                )
            progress("Writing the report", 0, None)
            _replace(folder, results, waiting)
        del results  # a large audit's findings need not be in memory twice
    return Audit._load(folder)


def _replace(folder: Path, results: Results, waiting: list[amendments.Amendment]) -> None:
    saved = list(enumerate(saved_audit.saved_corrections(folder)))
    earlier = [row for _, row in amendments.applied(saved, waiting)]
    Audit(results).save(folder)
    if undone := set(earlier) - {outcome.correction for outcome in results.outcomes}:
        log.warning(
            f"warning: {plural(len(undone), 'earlier correction')} of this folder no longer in force, "
            "because --corrections and --cast did not name a file that has them."
        )
