"""Reading the members of a ZIP file, which EPUB, Office and QTI files all are. Nothing is written to disk."""

import io
import posixpath
import zipfile
import zlib
from urllib.parse import unquote

from lxml import etree

from evenhand.reading.markup import Element, parse_xml
from evenhand.reading.source import (
    MAX_MEMBERS,
    MAX_TABLE_BYTES,
    MAX_UNPACKED_BYTES,
    Source,
    Unreadable,
    check_memory,
    check_size,
    damaged,
    suffix_of,
)

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, ValueError, RuntimeError)


class Package:
    def __init__(self, source: Source, kind: str) -> None:
        """`kind` names the format in messages: "an EPUB book"."""
        self._kind = kind
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(source.data))
        except _ZIP_ERRORS:
            raise damaged(kind) from None
        members = [member for member in self._archive.infolist() if not member.filename.endswith("/")]
        if len(members) > MAX_MEMBERS:
            raise Unreadable(f"holds {len(members):,} files, over the limit of {MAX_MEMBERS:,}; split it up")
        self.members = {member.filename.replace("\\", "/"): member for member in members}
        self._any_case = {name.lower(): name for name in self.members}
        self.unpacked_bytes = sum(member.file_size for member in members)
        check_size(self.unpacked_bytes, MAX_UNPACKED_BYTES, "unpacks to")

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._any_case

    def size_of(self, name: str) -> int:
        return self.members[self._any_case[name.lower()]].file_size if name in self else 0

    def read(self, name: str, limit: int = MAX_TABLE_BYTES) -> bytes:
        if name not in self:
            raise damaged(self._kind)
        member = self.members.get(name) or self.members[self._any_case[name.lower()]]
        check_size(member.file_size, limit, "unpacks to")
        if member.flag_bits & 1:
            raise Unreadable("is locked with a password; unpack it and give the folder")
        # The other methods cannot be unpacked a bounded amount at a time.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("is packed by an unusual method; unpack it and give the folder")
        try:
            with self._archive.open(member) as stream:
                return stream.read(member.file_size + 1)
        except _ZIP_ERRORS as error:
            check_memory(error)
            raise damaged(self._kind) from None

    def xml(self, name: str) -> Element:
        try:
            return parse_xml(self.read(name))
        except etree.XMLSyntaxError:
            raise damaged(self._kind) from None

    def check_markup_size(self) -> None:
        """Call before a library loads the package, as XML takes many times its size in memory."""
        sizes = (m.file_size for name, m in self.members.items() if suffix_of(name) in (".xml", ".rels"))
        check_size(sum(sizes), MAX_TABLE_BYTES, "unpacks to")


def resolve(base: str, link: str) -> str:
    """The member that a link in the member `base` points to."""
    path = unquote(link.partition("#")[0]).replace("\\", "/")
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), path)).lstrip("/") if path else base
