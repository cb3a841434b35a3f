"""Has the workers read scanned pages, and keeps what they read for another run."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from evenhand import execution, reading
from evenhand.schema.progress import Progress
from evenhand.storage.cache import Kept

SCOPE = "ocr"


@dataclass(frozen=True)
class _Job:
    key: bytes
    picture: reading.Picture

    def __len__(self) -> int:
        """A page takes about as long as labelling this many characters, and travels alone."""
        return execution.BATCH_CHARACTERS

    def recognised(self) -> bytes:
        return reading.recognise(self.picture)


def on_workers(
    kept: Kept, workers: execution.Workers, progress: Progress, scans: Sequence[reading.Scan]
) -> Iterator[tuple[bytes, bytes]]:
    new = []
    for scan in scans:
        kept.want(SCOPE, scan.key)
        if (found := kept.get(SCOPE, scan.key)) is None:
            new.append(scan)
        else:
            yield scan.key, found
    if not new:
        return
    jobs = (_Job(scan.key, scan.draw()) for scan in new)
    progress("Reading scanned pages", 0, len(new))
    with closing(
        execution.run(_Job.recognised, jobs, len(new) * execution.BATCH_CHARACTERS, workers)
    ) as finished:
        for done, (job, result) in enumerate(finished, 1):
            progress("Reading scanned pages", done, len(new))
            if not isinstance(result, execution.Failure):
                kept.put(SCOPE, [(job.key, result)])
                yield job.key, result
    progress("Reading", 0, None)
