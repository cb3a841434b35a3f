"""A file or a package that was audited, opened so that its words can be changed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from evenhand.english.anchoring import Lettered, letters_of
from evenhand.revising import placing
from evenhand.revising.archives import Archive
from evenhand.revising.cells import PICTURE, Cell, Editable, Placed, Refusal
from evenhand.revising.formats import Codec, open_file
from evenhand.revising.placing import Stretch
from evenhand.schema.documents import Document
from evenhand.schema.errors import EvenhandError
from evenhand.schema.flags import Edit
from evenhand.schema.revision import Rewording

Placements = list[tuple[Cell, Edit]]

_MAY_HOLD_A_COPY = (".xml", ".qti", ".dat", ".html", ".htm", ".xhtml", ".txt")
_KEY = re.compile(r"answer|key|correct|solution|title")
_ABOUT_THE_ITEM = re.compile(
    r"(^|_)(author|writer|reviewer|editor|owner|by|source|id|identifier|code|file|url|link|name|status)s?($|_)"
)
_PICTURE_FILE = re.compile(r"\.(png|jpe?g|gif|svg|bmp|webp|tiff?)\b", re.IGNORECASE)
_OPENING_LETTERS = 40
_FURTHEST_ITEM = 1_000


class Unaudited(NamedTuple):
    """A cell of an item that the audit did not read, such as its key."""

    cell: Cell
    is_key: bool


class Manuscript:
    def __init__(self, files: Mapping[str, bytes], documents: Sequence[Document], codec: Codec) -> None:
        """`files` are by the names that the documents give as their sources, or as their archives."""
        self._files, self._codec = files, codec
        self._documents = {document.id: document for document in documents}
        self._sources = {_posix(document.source) for document in documents}
        self._archives: dict[str, Archive] = {}
        self._opened: dict[str, Editable] = {}
        self.refused: dict[str, str] = {}
        """The files that cannot be changed, and why."""
        for name, data in files.items():
            self._open(_posix(name), data, is_in_package=len(files) > 1)
        self._whole = cache(lambda name: Stretch(name, self._opened[name].cells))
        self._lettered = cache(lambda name: Lettered(self._documents[name].text))

    def place(self, rewording: Rewording) -> Placements:
        placed: Placements = []
        for name, edits in rewording.edits.items():
            document = self._documents[name]
            self.check(document)
            for edit in edits:
                placed += self._places(document, edit)
            for cell, is_key in self.unaudited(document) if rewording.beside else ():
                taken = [edit for other, edit in placed if other is cell]
                own = rewording.beside(cell.text, is_key) if rewording.beside and not cell.locked else ()
                placed += [(cell, it) for it in own if not any(map(it.clashes_with, taken))]
        return placed

    def check(self, document: Document) -> None:
        if reason := self.refused.get(_posix(document.source)):
            raise Refusal(reason)

    def written(self, placed: Mapping[Rewording, Placements]) -> dict[str, bytes]:
        reasons: dict[Cell, dict[Edit, str]] = defaultdict(dict)
        for rewording, placements in placed.items():
            for cell, edit in placements:
                if not any(map(edit.clashes_with, reasons[cell])):
                    reasons[cell].setdefault(edit, f"{rewording.reason} ({rewording.rule})")
        changes = {cell: [Placed(*pair) for pair in sorted(own.items())] for cell, own in reasons.items()}

        def revised(name: str) -> bytes | None:
            if archive := self._archives.get(name):
                members = {it: data for it in archive.names if (data := revised(f"{name}/{it}"))}
                return archive.written(members) if members else None
            file = self._opened.get(name)
            return file.written(changes) if file and any(cell in changes for cell in file.cells) else None

        return {name: revised(_posix(name)) or data for name, data in self._files.items()}

    def has_picture(self, document: Document, start: int, end: int) -> bool:
        if not document.is_record:
            return placing.has_picture_near(self._lettered(document.id), start, end, self._home(document))
        texts = [item.text for item in (*self._items.get(document.id, ()), *self._with_passage(document))]
        return any(PICTURE in text or _PICTURE_FILE.search(text) for text in texts)

    def unaudited(self, document: Document) -> Iterator[Unaudited]:
        """But for the cells that say who wrote the item or where it is kept."""
        shown = f"{document.text}\n{document.passage.text if document.passage else ''}"
        paragraphs = set(map(letters_of, shown.split("\n")))
        fields = {letters_of(value): name for name, value in document.metadata.items()}
        for cell in (cell for item in self._items.get(document.id, ()) for cell in item.cells):
            letters = letters_of(cell.text)
            field = fields.get(letters, "key")
            is_key = bool(_KEY.search(field))
            is_read = 2 * sum(len(paragraph) for paragraph in paragraphs if paragraph in letters) >= len(
                letters
            )
            if letters != letters_of(document.id) and (letters in fields or not is_read):
                yield from [Unaudited(cell, is_key)] if is_key or not _ABOUT_THE_ITEM.search(field) else []

    def _open(self, name: str, data: bytes, is_in_package: bool) -> None:
        if name in self._sources:
            try:
                self._opened[name] = open_file(name, data, self._codec)
            except Refusal as refusal:
                self.refused[name] = str(refusal)
        elif is_in_package and name.lower().endswith(_MAY_HOLD_A_COPY):
            with suppress(Refusal, EvenhandError):
                self._opened[name] = open_file(name, data, self._codec)
        elif data.startswith(b"PK") and any(source.startswith(f"{name}/") for source in self._sources):
            archive = self._archives[name] = Archive(data)
            is_package = any(member.endswith("imsmanifest.xml") for member in archive.names)
            for member in archive.names:
                self._open(f"{name}/{member}", archive.read(member), is_package)

    def _places(self, document: Document, edit: Edit) -> Placements:
        ours, found = self._lettered(document.id), []
        for item in self._items.get(document.id, ()):
            found += list(placing.in_item(edit, ours, item)) or list(placing.in_book(edit, ours, item))
        if document.id not in self._items:
            found += placing.in_book(edit, ours, self._home(document))
        for other in self._with_passage(document, edit.start, is_missing=not found):
            found += placing.in_item(edit, ours, other)
        free = [(cell, own) for cell, own in found if not cell.locked]
        if not free:
            raise Refusal(found[0][0].locked if found else placing.NOT_FOUND)
        return free

    def _home(self, document: Document) -> Stretch:
        return self._whole(_posix(document.source))

    def _with_passage(
        self, document: Document, offset: int | None = None, is_missing: bool = True
    ) -> list[Stretch]:
        """The other places that hold the item's passage. A hidden sheet's copy is none of the audit's."""
        slots = [
            it for it in document.slots if it.role == "passage" and it.start <= (offset or it.start) < it.end
        ]
        passages = [letters_of(document.text[slot.start : slot.end]) for slot in slots]
        own, source = self._items.get(document.id, []), _posix(document.source)
        return [
            other
            for other in (self._records if passages else ())
            if (is_missing or other.file != source or id(other) in self._claimed)
            and all(other is not it for it in own)
            and any(passage in other.letters for passage in passages)
        ]

    @cached_property
    def _records(self) -> list[Stretch]:
        records = []
        for name, file in self._opened.items():
            cells = defaultdict(list)
            for cell in file.cells:
                cells[cell.record].append(cell)
            records += [Stretch(name, own) for own in cells.values()]
        return records

    @cached_property
    def _claimed(self) -> set[int]:
        return {id(item) for items in self._items.values() for item in items}

    @cached_property
    def _items(self) -> dict[str, list[Stretch]]:
        """For each document that is a record, its rows or its element, and the copies in other files."""
        documents = [document for document in self._documents.values() if document.is_record]
        by_file = {
            name: list(own) for name, own in groupby(self._records if documents else (), lambda it: it.file)
        }
        items: dict[str, list[Stretch]] = {}
        for source, own in groupby(documents, lambda document: _posix(document.source)):
            items |= {name: [found] for name, found in _matched(own, by_file.get(source, []))}
        taken = {id(cell) for (item,) in items.values() for cell in item.cells}
        spare = defaultdict(list)
        for record in self._records if len(by_file) > 1 else ():
            if id(record.cells[0]) not in taken:
                spare[_wording(record)].append(record)
        for own_items in items.values():
            own_items += [it for it in spare.get(_wording(own_items[0]), ()) if it.file != own_items[0].file]
        return items


def _matched(documents: Iterable[Document], records: Sequence[Stretch]) -> Iterator[tuple[str, Stretch]]:
    """A row goes by its number. Other records come in the file's order, some of them unread."""
    rows = {record.cells[0].record: record for record in records}
    done = 0
    for document in documents:
        own = [rows[page] for page in dict.fromkeys(it.page for it in document.sections) if page in rows]
        text = document.text
        for slot in (slot for slot in reversed(document.slots) if slot.role == "passage"):
            text = text[: slot.start] + text[slot.end :]
        longest = sorted(map(letters_of, (text.strip() or document.text).split("\n")), key=len, reverse=True)
        openings = [paragraph[:_OPENING_LETTERS] for paragraph in longest[:2] if paragraph]
        if any(opening in row.letters for row in own for opening in openings):
            cells = [cell for row in own for cell in row.cells]
            yield document.id, own[0] if len(own) == 1 else Stretch(own[0].file, cells)
            continue
        ahead = range(done, min(done + _FURTHEST_ITEM, len(records)))
        found = next((at for opening in openings for at in ahead if opening in records[at].letters), None)
        if found is not None:
            done = found + 1
            yield document.id, records[found]


def _wording(record: Stretch) -> frozenset[str]:
    return frozenset(letters_of(cell.text) for cell in record.cells)


def _posix(name: str) -> str:
    return PurePath(name).as_posix()
