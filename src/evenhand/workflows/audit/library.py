"""Has the workers read the files, and keeps what they read so that an unchanged file is read once."""

import hashlib
import pickle
import tempfile
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

from pydantic import TypeAdapter

from evenhand import execution, reading
from evenhand.reading import Book, Result
from evenhand.schema.documents import NO_MEMORY, Skipped
from evenhand.schema.errors import EvenhandError
from evenhand.schema.progress import Progress, log
from evenhand.storage.cache import Kept
from evenhand.storage.fingerprint import fingerprint
from evenhand.workflows.audit import recognising

_SCOPE = "files"
_LARGEST_SENT_BYTES = 100_000_000
"""Several files are on their way to the workers at once, so a larger one is read where it is."""
_LIGHT_FILES_A_BATCH = 200
_BYTES_A_CHARACTER = 100
"""Reading so many bytes takes about as long as labelling one character."""
_ONE_AT_A_TIME = threading.Lock()
"""A Dask worker may have several threads, and PDFium allows only one."""


@dataclass
class _Contents:
    results: list[Result]
    scans: list[str]
    """The keys of its scanned pages, which stay kept for when a setting has the file read again."""
    is_lasting: bool = True
    """False if the machine was at fault, and another run may do better."""

    def pack(self) -> bytes:
        """JSON, since an audit folder gets passed around and a pickle could run code."""
        return bytes([self.is_lasting]) + zlib.compress(_adapter().dump_json(self), 1)


@cache
def _adapter() -> TypeAdapter[_Contents]:
    return TypeAdapter(_Contents)


@cache
def _build(module: str) -> str:
    return fingerprint(module) + fingerprint(reading.__name__, with_data=True)


class _TooManyScans(EvenhandError):
    pass


@dataclass(frozen=True)
class _Job:
    book: Book
    key: bytes
    build: str

    def __len__(self) -> int:
        return max(_weight(self.book.source.id), len(self.book.source.data) // _BYTES_A_CHARACTER)

    def on_a_worker(self, most_scans: int) -> bytes | None:
        """None for a book whose scanned pages are better shared among the workers."""

        def recognise(scans: Sequence[reading.Scan]) -> Iterable[tuple[bytes, bytes]]:
            if len(scans) > most_scans:
                raise _TooManyScans
            return reading.recognise_one_by_one(scans)

        if _build(self.book.module) != self.build:
            raise EvenhandError(execution.OTHER_VERSION)
        with _ONE_AT_A_TIME, suppress(_TooManyScans):
            return self.read(recognise)
        return None

    def read(self, recognise: reading.Recognise) -> bytes:
        pages: dict[bytes, bool] = {}

        def noting(scans: Sequence[reading.Scan]) -> Iterator[tuple[bytes, bytes]]:
            pages.update((scan.key, False) for scan in scans)
            for key, found in recognise(scans):
                pages[key] = True
                yield key, found

        try:
            results = self.book.read(noting)
        except MemoryError:
            return self.failed(f"the computer ran {NO_MEMORY}")
        is_lasting = all(pages.values()) and not any(map(reading.lacks_a_program, results))
        return _Contents(results, [key.hex() for key in pages], is_lasting).pack()

    def failed(self, cause: str) -> bytes:
        reason = f"could not be read ({cause}); run again, with fewer --workers or other programs closed"
        return _Contents([Skipped(self.book.source.path, reason)], [], is_lasting=False).pack()


def _weight(name: str) -> int:
    return execution.BATCH_CHARACTERS // (1 if reading.is_slow_to_read(name) else _LIGHT_FILES_A_BATCH)


class Library:
    """Files finish in any order. Their contents wait on disk, and are given in the order of the files."""

    def __init__(self, kept: Kept, workers: execution.Workers, progress: Progress, scratch: Path) -> None:
        self._kept, self._workers, self._progress, self._scratch = kept, workers, progress, scratch
        self._recognise = partial(recognising.on_workers, kept, workers, progress)
        self._files = self._done = self._reused = 0

    def read(self, reader: reading.Reader) -> Iterator[Result]:
        self._files = len(reader.files)
        return reader.read(partial(self._opened, [file.id for file in reader.files]))

    def _opened(self, names: Sequence[str], found: Iterable[Result | Book]) -> Iterator[Result]:
        with tempfile.TemporaryFile(dir=self._scratch) as order:
            with tempfile.TemporaryFile(dir=self._scratch) as own:
                self._on_workers(names, self._jobs(found, order, own), own)
                for job in _replayed(own):
                    self._keep(job, job.read(self._recognise))
            if self._reused and self._files > 1:
                log.info(f"Unchanged, and not read again: {self._reused:,} of {self._done:,} files.")
            for entry in _replayed(order):
                yield from self._contents(entry) if isinstance(entry, bytes) else [entry]

    def _jobs(self, found: Iterable[Result | Book], order: IO[bytes], own: IO[bytes]) -> Iterator[_Job]:
        for entry in found:
            if not isinstance(entry, Book):
                pickle.dump(entry, order)
                continue
            job = _job(entry)
            pickle.dump(job.key, order)
            if self._claim(job.key):
                self._reused += 1
                self._count()
            elif entry.source.is_alone or len(entry.source.data) > _LARGEST_SENT_BYTES:
                pickle.dump(job, own)
            else:
                yield job

    def _on_workers(self, names: Sequence[str], jobs: Iterator[_Job], own: IO[bytes]) -> None:
        # With more scanned pages than there are files, a book would hold up one worker after the rest end.
        work = partial(_Job.on_a_worker, most_scans=len(names))
        total = sum(_weight(name) * (8 if reading.is_archive(name) else 1) for name in names)
        with closing(execution.run(work, jobs, total, self._workers, may_crash=True)) as finished:
            for job, result in finished:
                if result is None:
                    pickle.dump(job, own)
                else:
                    self._keep(
                        job, job.failed(result.cause) if isinstance(result, execution.Failure) else result
                    )

    def _claim(self, key: bytes) -> bool:
        self._kept.want(_SCOPE, key)
        packed = self._kept.get(_SCOPE, key) or b"\0"
        try:
            return bool(packed[0] and zlib.decompress(packed[1:]))
        except zlib.error:
            return False

    def _keep(self, job: _Job, packed: bytes) -> None:
        self._kept.put(_SCOPE, [(job.key, packed)])
        self._count()

    def _count(self) -> None:
        self._done += 1
        self._progress("Reading", self._done, self._files if self._done <= self._files > 1 else None)

    def _contents(self, key: bytes) -> list[Result]:
        contents = _adapter().validate_json(zlib.decompress((self._kept.get(_SCOPE, key) or b"")[1:]))
        for scan in contents.scans:
            self._kept.want(recognising.SCOPE, bytes.fromhex(scan))
        return contents.results


def _job(book: Book) -> _Job:
    build = _build(book.module)
    key = hashlib.sha256(
        f"{build}{book.programs}{book.settings!a}{replace(book.source, data=b'')!a}".encode()
    )
    key.update(book.source.data)
    return _Job(book, key.digest(), build)


def _replayed(spool: IO[bytes]) -> Iterator[Any]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield pickle.load(spool)
