"""Reading a list of files, and the archives among them, so that one bad file costs only itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evenhand.reading.blocks import without_surrogates
from evenhand.reading.books import MOST_LISTED, Book, in_english
from evenhand.reading.compose import Result
from evenhand.reading.files import File, in_archive
from evenhand.reading.formats import ARCHIVES, NO_TEXT, blaming, format_named, read_source
from evenhand.reading.formats.lms.package import find_packages, other_documents, read_package
from evenhand.reading.language import Foreign, OtherLanguage
from evenhand.reading.package import Package
from evenhand.reading.pictures.linked import Beside, with_images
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
from evenhand.schema.documents import Skipped
from evenhand.schema.settings import Settings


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
    defers: bool = False
    """Gives each `Book` unread, for the caller to read where it likes."""

    def read(self, files: Sequence[File]) -> Iterator[Result | Book]:
        return self._files(files, len(files) == 1, 0, None)

    def _files(
        self, files: Sequence[File], is_alone: bool, depth: int, unpacked: _Unpacked | None
    ) -> Iterator[Result | Book]:
        packages, loose = find_packages(files)
        is_alone = is_alone and not packages
        for package in packages:
            try:
                with within_memory(package.manifest.path), blaming(format_named(".xml")):
                    items = in_english(read_package(package, self.settings), self.settings)
                    yield from with_images(items, Beside(list(package.files.values()), True), self.settings)
            except Unreadable as error:
                yield Skipped(package.manifest.path, f"heads a package of which a part {error}")
            loose += other_documents(package)
        beside = Beside(files, bool(packages))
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
                    if (depth or packages) and format_named(suffix).module in ("html", "markdown"):
                        # Its images are at hand only while the archive is open.
                        page = read_source(self._opened(file, is_alone), self.settings)
                        yield from with_images(page, beside, self.settings)
                    else:
                        yield from self._source(self._opened(file, is_alone), depth, unpacked)
            except OtherLanguage as error:
                yield Foreign(path, str(error), error.read_anyway) if is_alone else Skipped(path, str(error))
            except Unreadable as error:
                yield Skipped(path, str(error))
        # A book's 300 pictures take one line, so that they do not bury the chapter that failed.
        for (suffix, reason), paths in unknown.items():
            if len(paths) > MOST_LISTED:
                yield Skipped(f"{paths[0]} and {len(paths) - 1:,} more {suffix} files", f"each {reason}")
            else:
                yield from (Skipped(path, reason) for path in paths)

    def _opened(self, file: File, is_alone: bool) -> Source:
        encoding = self.settings.encoding
        return file.open(is_alone=is_alone, wants_lines=self.wants_lines, encoding=encoding)

    def _source(self, source: Source, depth: int, unpacked: _Unpacked | None) -> Iterator[Result | Book]:
        """Not a generator, so that a book's bytes are let go while its text is audited."""
        if source.suffix in ARCHIVES:
            return self._archive(source, depth + 1, unpacked or _Unpacked())
        if unpacked and source.data.startswith(ZIP):  # An Office file or an EPUB is an archive too.
            unpacked.add(Package(source, format_named(source.suffix).kind))
        return self._book(source)

    def _book(self, source: Source) -> Iterator[Result | Book]:
        if self.defers and (book := Book.of(source, self.settings)):
            return iter([book])
        return in_english(read_source(source, self.settings), self.settings)

    def _archive(self, source: Source, depth: int, unpacked: _Unpacked) -> Iterator[Result | Book]:
        if depth > MAX_NESTING:
            raise Unreadable(f"is an archive nested over the limit of {MAX_NESTING} deep; unpack it first")
        package = Package(source, "a ZIP archive")
        unpacked.add(package)
        if "META-INF/container.xml" in package:
            return self._book(replace(source, id=f"{source.id}.epub"))
        files = in_archive(source, package)
        if not files:
            raise Unreadable(NO_TEXT)
        return self._files(files, source.is_alone and len(files) == 1, depth, unpacked)
