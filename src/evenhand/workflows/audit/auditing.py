"""A whole audit: read, label what is not yet labelled, assemble the tables, and measure."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from evenhand import execution, rules
from evenhand.english import assets
from evenhand.schema.audit import Labels, Results
from evenhand.schema.corrections import Correction
from evenhand.schema.documents import Document, LeftOut, Skipped
from evenhand.schema.progress import Progress
from evenhand.schema.settings import Settings
from evenhand.storage import folders, saved_audit
from evenhand.storage.cache import open_kept
from evenhand.workflows.audit import measuring
from evenhand.workflows.audit.assembling import assemble, documents_schema
from evenhand.workflows.audit.intake import Intake
from evenhand.workflows.audit.label_cache import KeptLabels
from evenhand.workflows.audit.labelling import Labeller

Read = Iterable[Document | Skipped | LeftOut]


@dataclass(frozen=True)
class Run:
    results: Results
    reused: float
    """The share of the text whose labels an earlier run had kept."""


def _unwatched(step: str, done: int, total: int | None) -> None:
    pass


@contextmanager
def audit_in(
    folder: Path,
    read: Read,
    settings: Settings,
    workers: execution.Workers,
    corrections: Sequence[tuple[int, Correction]] = (),
    progress: Progress = _unwatched,
) -> Iterator[Run]:
    """Keeps its work in an output folder, and holds that folder. The results can be read inside the block."""
    with folders.working(folder, saved_audit.KIND) as work, folders.scratch_in(work) as scratch:
        with folders.explained(folder):
            labels, settings, reused = _labels(read, settings, workers, work, scratch, progress)
            results = measuring.measure(labels, settings, scratch)
            if corrections:
                results = measuring.remeasure(results, settings, corrections, scratch)
        yield Run(results, reused)


def audit(read: Read, settings: Settings, workers: execution.Workers) -> Results:
    """Keeps nothing for another run."""
    with folders.explained(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as work:
        labels, settings, _ = _labels(read, settings, workers, Path(work), Path(work), _unwatched)
        return measuring.measure(labels, settings, None)


def _labels(
    read: Read, settings: Settings, workers: execution.Workers, work: Path, scratch: Path, progress: Progress
) -> tuple[Labels, Settings, float]:
    """With the settings as the tables spell them, and the share of the text that was labelled already."""
    rules.active_rules(settings)
    assets.locate_parser()  # fetched once here, not by every worker
    labeller = Labeller(settings)
    progress("Reading", 0, None)
    with open_kept(work) as database, tempfile.TemporaryFile(dir=work) as spool:
        kept, intake = KeptLabels(database), Intake(spool)
        intake.take(read, labeller, kept)
        settings = measuring.checked(settings, documents_schema(intake.fields).names())
        failures = _label(intake, labeller, kept, workers, partial(progress, "Finding people"))
        progress("Measuring", 0, None)
        labels = assemble(intake, kept, failures, scratch / "labels")
        kept.drop_unclaimed()
    return labels, settings, 1 - intake.characters_to_label / intake.characters if intake.characters else 0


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
    segments = (planned.segment for _, plan in intake for planned in plan if not planned.is_kept)
    with closing(execution.run(labeller, segments, total, workers)) as finished:
        for segment, result in finished:
            if isinstance(result, execution.Failure):
                failures[labeller.key(segment)] = result.cause
            else:
                kept.put(labeller.key(segment), result)
            done += len(segment)
            progress(done, total)
    return failures
