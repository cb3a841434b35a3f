"""The files that a learning platform exported together, and what has been read of them so far."""

import posixpath
from dataclasses import dataclass, field
from pathlib import PurePath

from lxml import etree

from evenhand.reading.blocks import Block
from evenhand.reading.files import File
from evenhand.reading.markup import Element, parse_xml
from evenhand.reading.records import Passages
from evenhand.reading.source import MAX_TABLE_BYTES, Source, Unreadable

MANIFEST = "imsmanifest.xml"


@dataclass
class Export:
    manifest: File
    """Or the one file, where there is no package."""
    files: dict[str, File] = field(default_factory=dict)
    passages: Passages = field(default_factory=Passages)
    used: dict[str, list[Block]] = field(default_factory=dict)
    """The files that have been read, with their blocks if items link to them as passages."""
    items: set[tuple[str, str]] = field(default_factory=set)
    """The id and stem of each QTI 1.2 item, since Canvas exports one up to three times."""

    def source(self, file: File) -> Source:
        """An item's chapter is named after its package."""
        return Source(self.manifest.id.removesuffix(f"/{MANIFEST}"), file.path, b"")


def member(file: File) -> str:
    return posixpath.normpath(PurePath(file.path).as_posix()).lstrip("/")


def parse(file: File) -> Element:
    try:
        return parse_xml(file.load(MAX_TABLE_BYTES))
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"is not well-formed XML (line {error.lineno}); export it again") from None
