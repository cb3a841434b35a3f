"""The XML parts of a Word, PowerPoint or Excel file, and the words in them that no reader has taken."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from evenhand.reading.blocks import COMMENTS, DELETED, HIDDEN, OVER_CELLS, RUNNING, Block
from evenhand.reading.markup import Element, name_of, parse_xml
from evenhand.reading.package import Package, resolve
from evenhand.reading.source import Source, damaged

_NAMESPACES = {
    "w": "wordprocessingml/2006/main",
    "a": "drawingml/2006/main",
    "p": "presentationml/2006/main",
    "r": "officeDocument/2006/relationships",
}
_USUAL, _STRICT = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
_TELLING = rb"/?[wa]:p[ />]|w:(?:drawing|pict|object|lastRendered|footnoteRef|endnoteRef)"
_EMPTY = (
    rb"<[wa]:p(?: [^<>]*+(?<!/))?>(?:\s*+<(?!%s)[^<>]*+>)*+\s*+</[wa]:p>|<[wa]:p(?: [^<>]*?)?/>" % _TELLING
)
_EMPTY_PARAGRAPHS = re.compile(rb"(?=<([wa]):p)(?:(?:%s)\s*+){2,}+" % _EMPTY)
_KIND_OF_PART = {
    "header": RUNNING,
    "footer": RUNNING,
    "comments": COMMENTS,
    "threadedComment": COMMENTS,
    "chart": "charts",
    "drawing": OVER_CELLS,
}


def qn(name: str) -> str:
    """ "w:p" as lxml spells it."""
    prefix, _, local = name.partition(":")
    return f"{{{_USUAL}{_NAMESPACES[prefix]}}}{local}"


class Link(NamedTuple):
    kind: str
    part: str


class OfficeFile(Package):
    def __init__(self, source: Source, kind: str) -> None:
        super().__init__(source, kind)
        self.check_markup_size()
        main = [link.part for link in self.links("").values() if link.kind == "officeDocument"]
        if not main:
            raise damaged(kind)
        self.main = main[0]

    def part(self, name: str) -> Element:
        """Each stretch of empty paragraphs is made one before it is parsed, so that cost follows content."""
        data = _EMPTY_PARAGRAPHS.sub(rb"<\1:p/>", self.read(name))
        if _STRICT.encode() in data[:5_000]:
            for path in _NAMESPACES.values():
                data = data.replace(
                    f"{_STRICT}{path.replace('2006/', '')}".encode(), f"{_USUAL}{path}".encode()
                )
        try:
            return parse_xml(data)
        except etree.XMLSyntaxError:
            raise damaged(self._kind) from None

    def links(self, name: str) -> dict[str, Link]:
        """The parts that one points to, by the ids that it gives them."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        links = {
            link.get("Id", ""): Link(
                link.get("Type", "").rpartition("/")[2], resolve(name, link.get("Target", ""))
            )
            for link in (self.xml(listing) if listing in self else ())
            if link.get("TargetMode") != "External"
        }
        return {key: link for key, link in links.items() if link.part in self}

    def images(self, name: str) -> dict[str, str]:
        """By the ids that a part gives them. One that is only linked to has no member."""
        return {key: link.part for key, link in self.links(name).items() if link.kind == "image"}

    def unread_beside(self, name: str) -> Iterator[Block]:
        """The running heads, comments and charts that go with a part."""
        for kind, part in self.links(name).values():
            if kind in _KIND_OF_PART:
                yield from untaken(self.part(part), _KIND_OF_PART[kind])


def image_link(element: Element, images: Mapping[str, str]) -> str | None:
    """For the element that shows an image, in today's markup or in Word 2003's."""
    if name_of(element) not in ("blip", "imagedata"):
        return None
    key = element.get(qn("r:embed")) or element.get(qn("r:link")) or element.get(qn("r:id"))
    return images.get(key, f"external:{key}") if key else None


def take(text: Element) -> str:
    """Readers empty each element that they read, so whatever they overlook is still there to be listed."""
    words, text.text = text.text or "", None
    return words


def untaken(root: Element, kind: str = HIDDEN) -> Iterator[Block]:
    left = (node for node in root.iter("{*}t", "{*}delText", "{*}text", "{*}v") if node.text)
    for reason, nodes in groupby(left, key=lambda node: _reason(node, kind)):
        if reason:
            yield Block("".join(node.text or "" for node in nodes), kind=reason[0])


def _reason(node: Element, kind: str) -> tuple[str, Element] | None:
    """With the paragraph. A text box is stored twice, and moved text at both its places."""
    above = {name_of(parent): parent for parent in reversed(list(node.iterancestors()))}
    if above.keys() & {"fallback", "movefrom", "numcache"}:
        return None
    is_deleted = "del" in above or above.get("tr", node).find("{*}trPr/{*}del") is not None
    return DELETED if is_deleted else kind, above.get("p", node)
