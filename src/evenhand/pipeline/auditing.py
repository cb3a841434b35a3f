"""A whole audit: read, label what is not yet labelled, assemble the tables, and measure."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from evenhand import assets, execution, flags, folders, store
from evenhand.model.audit import Results
from evenhand.model.documents import Document, LeftOut, Skipped
from evenhand.model.settings import Settings
from evenhand.pipeline import measuring
from evenhand.pipeline.assembling import assemble, documents_schema
from evenhand.pipeline.intake import Intake
from evenhand.pipeline.kept import KeptLabels, kept_labels
from evenhand.pipeline.labelling import Labeller

Read = Iterable[Document | Skipped | LeftOut]
Progress = Callable[[str, int, int | None], None]
"""Told the step in hand, how much of it is done, and the total if that is known."""

_SCRATCH = "scratch"


@dataclass(frozen=True)
class Run:
    results: Results
    reused: float
    """The share of the text whose labels an earlier run had kept."""


class _TemporaryFolder:
    """Removed once nothing refers to it, which `TemporaryDirectory` would warn about."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="evenhand-"))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def _unwatched(step: str, done: int, total: int | None) -> None:
    pass


@contextmanager
def audit_in(
    folder: Path, read: Read, settings: Settings, workers: execution.Workers, progress: Progress = _unwatched
) -> Iterator[Run]:
    """Keeps its work in an output folder, and holds that folder. The results can be read inside the block."""
    with folders.working(folder, store.KIND) as work:
        clear = partial(shutil.rmtree, work / _SCRATCH, ignore_errors=True)
        clear()  # what a killed run left
        try:
            with folders.explained(folder):
                run = _audit(read, settings, workers, work, progress)
            yield run
        finally:
            clear()


def audit(read: Read, settings: Settings, workers: execution.Workers) -> Results:
    """Works in a temporary folder, which lasts as long as the results do."""
    temporary = _TemporaryFolder()
    with folders.explained(temporary.path):
        return replace(_audit(read, settings, workers, temporary.path, _unwatched).results, keep=temporary)


def _audit(read: Read, settings: Settings, workers: execution.Workers, work: Path, progress: Progress) -> Run:
    flags.active_rules(settings)
    assets.locate_parser()  # fetched once here, not by every worker
    labeller = Labeller(settings)
    progress("Reading", 0, None)
    with kept_labels(work) as kept, tempfile.TemporaryFile(dir=work) as spool:
        intake = Intake(spool)
        intake.take(read, labeller, kept)
        settings = measuring.checked(settings, documents_schema(intake.fields).names())
        failures = _label(intake, labeller, kept, workers, partial(progress, "Finding people"))
        progress("Measuring", 0, None)
        labels = assemble(intake, kept, failures, work / _SCRATCH / "labels")
        kept.drop_unclaimed()
    (scratch := work / _SCRATCH / "measures").mkdir()
    reused = 1 - intake.characters_to_label / intake.characters if intake.characters else 0
    return Run(measuring.measure(labels, settings, scratch), reused)


def _label(
    intake: Intake,
    labeller: Labeller,
    kept: KeptLabels,
    workers: execution.Workers,
    progress: Callable[[int, int], None],
) -> dict[bytes, str]:
    """Keeps the labels of each part that lacks them, and returns why any could not be labelled."""
    failures = {}
    done, total = 0, intake.characters_to_label
    progress(done, total)
    parts = (planned.part for _, plan in intake for planned in plan if not planned.is_kept)
    with closing(execution.run(labeller, parts, total, workers)) as finished:
        for part, result in finished:
            if isinstance(result, execution.Failure):
                failures[labeller.key(part)] = result.cause
            else:
                kept.put(labeller.key(part), result)
            done += len(part)
            progress(done, total)
    return failures
