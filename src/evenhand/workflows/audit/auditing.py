"""A whole audit: read, label what is not yet labelled, assemble the tables, and measure."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from evenhand import execution, rules
from evenhand.english import assets
from evenhand.reading import Reader
from evenhand.schema.audit import Labels, Results
from evenhand.schema.corrections import Correction
from evenhand.schema.documents import Document, Skipped
from evenhand.schema.progress import Progress, log
from evenhand.schema.settings import Settings
from evenhand.storage import folders
from evenhand.storage.cache import open_kept
from evenhand.workflows.audit import measuring
from evenhand.workflows.audit.assembling import assemble, documents_schema
from evenhand.workflows.audit.catalogue import Catalogue
from evenhand.workflows.audit.intake import Intake, Planned
from evenhand.workflows.audit.label_cache import KeptLabels
from evenhand.workflows.audit.labelling import Labeller
from evenhand.workflows.audit.library import Library

Read = Reader | Sequence[Document | Skipped]
"""Files, or texts that need no reading."""


def audit(
    read: Read,
    settings: Settings,
    workers: execution.Workers,
    corrections: Sequence[tuple[int, Correction]],
    progress: Progress,
    work: Path | None = None,
    scratch: Path | None = None,
) -> Results:
    """Labels are kept in `work` for another run, and the results may go on reading files in `scratch`."""
    with ExitStack() as stack:
        if scratch is None:
            stack.enter_context(folders.explained(Path(tempfile.gettempdir())))
        passing = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=scratch)))
        labels, settings = _labels(read, settings, workers, work or passing, passing, progress)
        return measuring.corrected(measuring.measure(labels, settings, scratch), corrections, scratch)


def _labels(
    read: Read, settings: Settings, workers: execution.Workers, work: Path, scratch: Path, progress: Progress
) -> tuple[Labels, Settings]:
    """With the settings as the tables spell them."""
    rules.active_rules(settings)
    assets.locate_parser()  # fetched once here, not by every worker
    labeller = Labeller(settings)
    catalogue = _catalogue(read, settings)
    progress("Reading", 0, None)
    with open_kept(work) as database, tempfile.TemporaryFile(dir=work) as spool:
        kept, intake = KeptLabels(database), Intake(spool)
        library = Library(database, workers, progress, scratch)
        results = library.read(read) if isinstance(read, Reader) else read
        with database.unless_refused_at_once():
            intake.take(catalogue.joined(results) if catalogue else results, labeller, kept)
            settings = measuring.checked(settings, documents_schema(intake.fields).names())
        failures = _label(intake, labeller, kept, workers, partial(progress, "Finding people"))
        progress("Measuring", 0, None)
        labels = assemble(intake, kept, failures, scratch / "labels")
        kept.drop_unclaimed()
    if reused := intake.characters - intake.characters_to_label:
        log.info(f"Reused the earlier work on {100 * reused // intake.characters}% of the text.")
    return replace(labels, unmatched=list(catalogue.unmatched()) if catalogue else ()), settings


def _catalogue(read: Read, settings: Settings) -> Catalogue | None:
    if not (settings.metadata_sheet and isinstance(read, Reader)):
        return None
    catalogue = Catalogue(Path(settings.metadata_sheet), settings.encoding)
    catalogue.check([file.path for file in read.files])
    return catalogue


def _label(
    intake: Intake,
    labeller: Labeller,
    kept: KeptLabels,
    workers: execution.Workers,
    progress: Callable[[int, int], None],
) -> dict[bytes, str]:
    """Keeps the labels of each segment that lacks them, and returns why any could not be labelled."""
    failures = {}
    done, total = 0, intake.characters_to_label
    progress(done, total)
    jobs = (planned for _, plan in intake for planned in plan if not planned.is_kept)
    with closing(
        execution.run(partial(Planned.labelled, labeller=labeller), jobs, total, workers)
    ) as finished:
        for planned, result in finished:
            if isinstance(result, execution.Failure):
                failures[planned.key] = result.cause
            else:
                kept.put(planned.key, result)
            done += len(planned)
            progress(done, total)
    return failures
