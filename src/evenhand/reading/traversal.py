"""Reading a list of files, and the archives among them, so that one bad file costs only itself."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.reading.blocks import without_surrogates
from evenhand.reading.compose import Result
from evenhand.reading.files import File, in_archive
from evenhand.reading.formats import ARCHIVES, NO_TEXT, format_named, read_source
from evenhand.reading.formats.lms.package import find_packages, other_documents, read_package
from evenhand.reading.language import Foreign, OtherLanguage, not_english, other_language
from evenhand.reading.ocr import Recognise
from evenhand.reading.package import Package
from evenhand.reading.source import (
    MAX_MEMBERS,
    MAX_NESTING,
    MAX_UNPACKED_BYTES,
    ZIP,
    Source,
    Unreadable,
    check_size,
    suffix_of,
    within_memory,
)
from evenhand.schema.documents import Document, Skipped
from evenhand.schema.settings import Settings

_MOST_LISTED = 5


@dataclass
class _Unpacked:
    """What one archive has cost so far, with all the archives inside it."""

    bytes: int = 0
    members: int = 0

    def add(self, package: Package) -> None:
        self.bytes += package.unpacked_bytes
        self.members += len(package.members)
        check_size(self.bytes, MAX_UNPACKED_BYTES, "brings its archive's unpacked size to")
        if self.members > MAX_MEMBERS:
            raise Unreadable(f"brings its archive over the limit of {MAX_MEMBERS:,} files; split it up")


@dataclass(frozen=True)
class Traversal:
    settings: Settings
    wants_lines: bool
    recognise: Recognise | None = None

    def read(self, files: Sequence[File]) -> Iterator[Result]:
        return self._files(files, len(files) == 1, 0, None)

    def _files(
        self, files: Sequence[File], is_alone: bool, depth: int, unpacked: _Unpacked | None
    ) -> Iterator[Result]:
        packages, loose = find_packages(files)
        is_alone = is_alone and not packages
        for package in packages:
            with within_memory(package.manifest.path):
                yield from _in_english(read_package(package, self.settings), self.settings)
            loose += other_documents(package)
        unknown: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for file in loose:
            path, suffix = without_surrogates(file.path), suffix_of(file.id)
            try:
                format_named(suffix)
            except Unreadable as error:
                unknown[suffix, str(error)].append(path)
                continue
            try:
                with within_memory(path):
                    yield from self._source(self._opened(file, is_alone), depth, unpacked)
            except OtherLanguage as error:
                yield Foreign(path, str(error), error.read_anyway) if is_alone else Skipped(path, str(error))
            except Unreadable as error:
                yield Skipped(path, str(error))
        # A book's 300 pictures take one line, so that they do not bury the chapter that failed.
        for (suffix, reason), paths in unknown.items():
            if len(paths) > _MOST_LISTED:
                yield Skipped(f"{paths[0]} and {len(paths) - 1:,} more {suffix} files", f"each {reason}")
            else:
                yield from (Skipped(path, reason) for path in paths)

    def _opened(self, file: File, is_alone: bool) -> Source:
        encoding = self.settings.encoding
        return file.open(
            is_alone=is_alone, wants_lines=self.wants_lines, encoding=encoding, recognise=self.recognise
        )

    def _source(self, source: Source, depth: int, unpacked: _Unpacked | None) -> Iterator[Result]:
        """Not a generator, so that a book's bytes are let go while its text is audited."""
        if source.suffix in ARCHIVES:
            return self._archive(source, depth + 1, unpacked or _Unpacked())
        if unpacked and source.data.startswith(ZIP):  # An Office file or an EPUB is an archive too.
            unpacked.add(Package(source, format_named(source.suffix).kind))
        return _in_english(read_source(source, self.settings), self.settings)

    def _archive(self, source: Source, depth: int, unpacked: _Unpacked) -> Iterator[Result]:
        if depth > MAX_NESTING:
            raise Unreadable(f"is an archive nested over the limit of {MAX_NESTING} deep; unpack it first")
        package = Package(source, "a ZIP archive")
        unpacked.add(package)
        if "META-INF/container.xml" in package:
            return iter(read_source(replace(source, id=f"{source.id}.epub"), self.settings))
        files = in_archive(source, package)
        if not files:
            raise Unreadable(NO_TEXT)
        return self._files(files, source.is_alone and len(files) == 1, depth, unpacked)


def _in_english(results: Iterable[Result], settings: Settings) -> Iterator[Result]:
    """Skip the records in other languages. A book's paragraphs have been checked already."""
    foreign: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for result in results:
        is_checked = (
            isinstance(result, Document) and result.is_record and "other-languages" not in settings.include
        )
        if isinstance(result, Document) and is_checked and (language := other_language(result.text)):
            foreign[result.source, language].append(result.sections[0].page or result.id)
        else:
            yield result
    for (source, language), places in foreign.items():
        more = f" and {len(places) - _MOST_LISTED:,} more" if len(places) > _MOST_LISTED else ""
        yield Skipped(source, f"the text of {'; '.join(places[:_MOST_LISTED])}{more} {not_english(language)}")
