"""Word: tracked changes, each with its reason as a comment.

Word takes no comment inside a text box, and LibreOffice none inside a note. Those go on the box or on
the note's mark.
"""

import posixpath
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import count
from typing import Any

from lxml import etree

from evenhand.revising.archives import OfficeArchive, listing_of
from evenhand.revising.cells import PICTURE, Cell, Changes, Placed
from evenhand.revising.formats.tracking import AUTHOR, Tracker, name_of, pieces_of
from evenhand.revising.views import View

_TYPES = "[Content_Types].xml"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_UNTRACKED = "Word cannot track a change to a picture's description or a diagram, so type it in."


class Word:
    def __init__(self, data: bytes) -> None:
        self._file = file = OfficeArchive(data)
        self._parts = {
            it: file.xml(it) for it in (file.main, *file.linked(file.main, "footnotes", "endnotes"))
        }
        self._places = {
            Cell(View(_text(paragraph) + PICTURE * (paragraph.find(".//{*}blip") is not None))): (
                name,
                number,
            )
            for name, root in self._parts.items()
            for number, paragraph in enumerate(_paragraphs(root))
        }
        self.cells = [*self._places, *(Cell(View(text), locked=_UNTRACKED) for text in self._fixed_words())]

    def written(self, changes: Changes) -> bytes:
        parts = {name: deepcopy(root) for name, root in self._parts.items()}
        paragraphs = {name: _paragraphs(root) for name, root in parts.items()}
        comments = _Comments(self._file, parts)
        for cell, (name, number) in self._places.items():
            if cell in changes:
                paragraph, edits = paragraphs[name][number], [edit for edit, _ in changes[cell]]
                for twin in _twins(paragraph):
                    comments.tracker.track(twin, edits)
                comments.explain(paragraph, changes[cell], comments.tracker.track(paragraph, edits))
        return self._file.with_parts(parts)

    def _fixed_words(self) -> Iterator[str]:
        yield from (it.get("descr", "") for it in self._parts[self._file.main].iter("{*}docPr"))
        for name in self._file.linked(self._file.main, "diagramData"):
            yield from ("".join(label.itertext()) for label in self._file.xml(name).iter("{*}p"))


class _Comments:
    def __init__(self, file: OfficeArchive, parts: dict[str, Any]) -> None:
        """Adds to `parts` those that it changes."""
        self._body = parts[file.main]
        namespace = etree.QName(self._body).namespace or ""
        name = next(iter(file.linked(file.main, "comments")), None)
        self._root = (
            file.xml(name) if name else etree.Element(f"{{{namespace}}}comments", nsmap={"w": namespace})
        )
        used = (
            it.get(f"{{{namespace}}}id", "")
            for root in (*parts.values(), self._root)
            for it in root.iter("{*}*")
        )
        self._ids = count(max((int(it) for it in used if it.isdecimal()), default=0) + 1)
        self.tracker = Tracker(namespace, self._ids)
        parts[name or _announced(file, parts)] = self._root

    def explain(self, paragraph: Any, changes: Sequence[Placed], made: Sequence[Sequence[Any]]) -> None:
        """Changes that follow one another for one reason share a comment."""
        spans: list[tuple[str, Any, Any]] = []
        for (_, reason), elements in zip(changes, made, strict=True):
            first = spans.pop()[1] if spans and spans[-1][0] == reason else elements[0]
            spans.append((reason, first, elements[-1]))
        holder, new = self._holder(paragraph), self.tracker.new
        for reason, first, last in spans:
            key = next(self._ids)
            words = new("p", new("r", new("t", text=reason)))
            self._root.append(new("comment", words, id=key, author=AUTHOR, initials="EH"))
            ending = [new("commentRangeEnd", id=key), new("r", new("commentReference", id=key))]
            self.tracker.put(
                [new("commentRangeStart", id=key)], first if holder is None else holder, after=False
            )
            self.tracker.put(ending, last if holder is None else holder, after=True)

    def _holder(self, paragraph: Any) -> Any:
        """The run of the main text from which a box or a note hangs."""
        for note in paragraph.iterancestors("{*}footnote", "{*}endnote"):
            key = self.tracker.tag("id")
            marks = (it for it in self._body.iter(f"{note.tag}Reference") if it.get(key) == note.get(key))
            paragraph = next(marks, paragraph)
        return next(reversed(list(paragraph.iterancestors("{*}r"))), None)


def _announced(file: OfficeArchive, parts: dict[str, Any]) -> str:
    """The name of a new part for comments, which the package then lists."""
    name = posixpath.join(posixpath.dirname(file.main), "comments.xml")
    types = parts[_TYPES] = file.xml(_TYPES)
    if all(it.get("PartName") != f"/{name}" for it in types):
        tag = types.tag.replace("}Types", "}Override")
        etree.SubElement(types, tag, PartName=f"/{name}", ContentType=_COMMENTS_TYPE)
    top, listing = file.xml(listing_of("")), listing_of(file.main)
    links = parts[listing] = (
        file.xml(listing) if listing in file.names else top.makeelement(top.tag, nsmap=top.nsmap)
    )
    kind = next(it.get("Type") for it in top if it.get("Type", "").endswith("/officeDocument"))
    link = {"Id": "rIdEvenhand", "Type": f"{kind.rpartition('/')[0]}/comments", "Target": "comments.xml"}
    etree.SubElement(links, top.tag.removesuffix("s"), link)
    return name


def _paragraphs(root: Any) -> list[Any]:
    return [
        paragraph
        for paragraph in root.iter(f"{{{etree.QName(root).namespace}}}p")
        if not any(name_of(it) in ("Fallback", "del", "moveFrom") for it in paragraph.iterancestors())
    ]


def _text(paragraph: Any) -> str:
    return "".join(text for _, text in pieces_of(paragraph))


def _twins(paragraph: Any) -> Iterator[Any]:
    """A text box is stored a second time, for old versions of Word."""
    for choice in paragraph.iterancestors("{*}Choice"):
        for fallback in choice.itersiblings("{*}Fallback"):
            for own, twin in zip(choice.iter(paragraph.tag), fallback.iter(paragraph.tag), strict=False):
                if own is paragraph and _text(twin) == _text(own):
                    yield twin
