"""Finds an audit's sources again, and makes sure that they still say what was audited."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath

from evenhand import reading, revising
from evenhand.schema.audit import DOCUMENTS, Results, metadata_name
from evenhand.schema.documents import Document, Section, field_name
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import whereabouts
from evenhand.schema.revision import BESIDE_THE_COPIES, TYPESET_SUFFIXES
from evenhand.schema.settings import Settings

_MANIFEST = "imsmanifest.xml"
_ARCHIVES = (".zip", ".imscc")
_NO_FILE = ("<text>", "<stdin>")
_MOST_NAMED = 10


@dataclass
class Original:
    """What the user holds as one thing: a file, an archive, or the folder of an unpacked package."""

    name: str
    """As the audit has it."""
    path: Path | None
    settings: Settings
    documents: list[Document] = field(default_factory=list)

    @property
    def is_typeset(self) -> bool:
        return self.name.lower().endswith(TYPESET_SUFFIXES)

    @cached_property
    def manuscript(self) -> revising.Manuscript | None:
        if self.path is None or self.is_typeset:
            return None
        paths = (
            sorted(it for it in self.path.rglob("*") if it.is_file()) if self.path.is_dir() else [self.path]
        )
        files = {str(PurePath(self.name, it.relative_to(self.path))): it.read_bytes() for it in paths}

        def codec(data: bytes, is_markup: bool) -> str:
            return reading.Source("", "", data, encoding=self.settings.encoding).decoded(is_markup)[1]

        return revising.Manuscript(files, self.documents, codec)

    def read_back(self, files: Mapping[str, bytes], scratch: Path) -> list[Document]:
        """A revised copy's documents, under the names that the audit gave them."""
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            copy = Path(folder, PurePath(self.name).name or "package")
            self.write(files, copy)
            return self.read(copy)

    def write(self, files: Mapping[str, bytes], copy: Path) -> None:
        for name, data in files.items():
            path = copy / PurePath(name).relative_to(self.name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

    def read(self, path: Path, lines: bool = False) -> list[Document]:
        """Empty unless it holds as many documents as were audited."""
        # Of the columns that were named for several files, it may have only some.
        headings = {(it.heading or "").replace("_", "") for own in self.documents for it in own.sections}
        columns = tuple(
            it for it in self.settings.text_columns if field_name(it).replace("_", "") in headings
        )
        found = defaultdict(list)
        try:
            for result in reading.read([path], replace(self.settings, text_columns=columns), lines=lines):
                if isinstance(result, Document):
                    found[PurePath(self.name, PurePath(result.source).relative_to(path))].append(result)
        except reading.NothingToRead:
            return []
        queues = {source: iter(own) for source, own in found.items()}
        pairs = [(old, next(queues.get(PurePath(old.source), iter(())), None)) for old in self.documents]
        if any(new is None or next(queues[PurePath(old.source)], None) for old, new in pairs):
            return []
        ids = {new.id: old.id for old, new in pairs if new}
        documents = [_as_audited(new, old, ids) for old, new in pairs if new]
        if not self.settings.metadata_sheet:
            return documents
        # The sheet gave them fields that are not in the file.
        both = zip(self.documents, documents, strict=True)
        return [replace(new, metadata=old.metadata | new.metadata) for old, new in both]


def originals(results: Results, moved: Path | None) -> list[Original]:
    """With their documents read afresh, since an audit keeps less of a page's structure than is needed."""
    if moved and not moved.exists():
        raise EvenhandError(f"{moved} does not exist. Give the audited file, or the folder that holds it.")
    found: dict[str, Original] = {}
    holders = {source: _holder(source, results.base, moved) for source in results.tables.sources}
    for document in _audited(results):
        name, path = holders[document.source]
        found.setdefault(name, Original(name, path, results.settings)).documents.append(document)
    on_disk = [original for original in found.values() if original.path]
    if moved and moved.is_file() and len(on_disk) > 1:
        raise EvenhandError(f"the audit has {len(on_disk)} files. Give their folder with --source.")
    if missing := [str(it.path) for it in on_disk if it.path and not it.path.exists()]:
        raise EvenhandError(f"cannot find {_listed(missing)}. If it has moved, give its place with --source.")
    # OCR takes seconds a page, and nothing is written to a PDF.
    scanned = {part.source for part in results.recognised}
    if changed := [str(it.path) for it in on_disk if it.name not in scanned and not _refreshed(it)]:
        raise EvenhandError(
            f"{_listed(changed)} changed since the audit, or an earlier Evenhand read it otherwise. "
            "Audit it again, or give the audited version with --source."
        )
    return list(found.values())


def copy_names(sources: Sequence[Original]) -> dict[str, str]:
    """Their own names and subfolders, so that links hold. Office will not open two files of one name."""
    paths = {
        it.name: it.path.absolute().parent.resolve() / (PurePath(it.name).name or it.path.name)
        for it in sources
        if it.path
    }
    shared = os.path.commonpath([path.parent for path in paths.values()]) if paths else ""
    names: dict[str, str] = {}
    for name, path in paths.items():
        own = path.relative_to(shared)
        is_marked = own.suffix.lower() in revising.OFFICE_SUFFIXES
        while is_marked or own.as_posix().lower() in (*BESIDE_THE_COPIES, *map(str.lower, names.values())):
            own, is_marked = own.with_stem(f"{own.stem}-revised"), False
        names[name] = own.as_posix()
    return names


def _holder(source: str, base: str, moved: Path | None) -> tuple[str, Path | None]:
    if source in _NO_FILE:
        return source, None
    above = PurePath(source).parents
    for archive in (it for it in reversed(above) if it.suffix.lower() in _ARCHIVES):
        if not (path := whereabouts(str(archive), base, moved)).is_dir():
            return str(archive), path
    path = whereabouts(source, base, moved)
    for name, folder in zip(above, path.absolute().parents, strict=False):
        if (folder / _MANIFEST).is_file():
            return str(name), folder
    return source, path


def _audited(results: Results) -> list[Document]:
    sections = results.sections.collect().select(
        "document", "start", "end", "heading", "page", "chapter", "kind"
    )
    by_document = sections.rows_by_key("document")
    table = results.documents.collect()
    fields = [name for name in table.columns if name not in DOCUMENTS]
    return [
        Document(
            row["document"],
            row["source"],
            row["text"],
            tuple(Section(*section) for section in by_document[row["document"]]),
            {name: row[name] for name in fields if row[name] is not None},
            row["is_record"],
        )
        for row in table.iter_rows(named=True)
    ]


def _refreshed(original: Original) -> bool:
    assert original.path is not None
    fresh = original.read(original.path, lines=True)
    is_same = bool(fresh) and all(
        old.text == new.text and all(new.metadata.get(name) == value for name, value in old.metadata.items())
        for old, new in zip(original.documents, fresh, strict=True)
    )
    original.documents = fresh
    return is_same


def _as_audited(new: Document, old: Document, ids: Mapping[str, str]) -> Document:
    """A file that is read alone has other ids and chapters than it had among the rest."""
    sections = new.sections
    if len(sections) == len(old.sections):
        sections = tuple(
            replace(it, chapter=was.chapter) for it, was in zip(sections, old.sections, strict=True)
        )
    passage = new.passage and new.passage._replace(holder=ids.get(new.passage.holder, new.passage.holder))
    metadata = {metadata_name(name): value for name, value in new.metadata.items()}
    return replace(new, id=old.id, source=old.source, sections=sections, passage=passage, metadata=metadata)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
