"""ZIP files, written again with some members changed and all else as it was."""

import io
import posixpath
import zipfile
from collections.abc import Mapping
from copy import copy
from typing import Any

from lxml import etree

from evenhand.revising.cells import Refusal


class Archive:
    """Reading has already refused one that is damaged or that unpacks to too much."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._members = {it.filename.replace("\\", "/"): it for it in self._zip.infolist()}
        self.names = [name for name in self._members if not name.endswith("/")]

    def read(self, name: str) -> bytes:
        return self._zip.read(self._members[name])

    def written(self, changed: Mapping[str, bytes]) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.comment = self._zip.comment
            for name, member in self._members.items():
                archive.writestr(copy(member), changed[name] if name in changed else self.read(name))
            for name in sorted(changed.keys() - self._members.keys()):
                archive.writestr(zipfile.ZipInfo(name), changed[name], zipfile.ZIP_DEFLATED)
        return packed.getvalue()


class OfficeArchive(Archive):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._any_case = {name.lower(): name for name in self.names}
        self.main = self.linked("", "officeDocument")[0]

    def xml(self, name: str) -> Any:
        return etree.fromstring(self.read(name), etree.XMLParser(resolve_entities=False, huge_tree=True))

    def links(self, name: str) -> dict[str, tuple[str, str]]:
        """By its id, the kind and the name of each part that one points to."""
        found = {}
        for link in self.xml(listing_of(name)) if listing_of(name) in self._members else ():
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), link.get("Target", "")))
            if part := self._any_case.get(path.lstrip("/").lower()):
                found[link.get("Id")] = link.get("Type", "").rpartition("/")[2], part
        return found

    def linked(self, name: str, *kinds: str) -> list[str]:
        return [part for kind, part in self.links(name).values() if kind in kinds]

    def with_parts(self, parts: Mapping[str, Any]) -> bytes:
        if any(name.startswith("_xmlsignatures/") for name in self._any_case):
            raise Refusal("Its digital signature would be lost. Save an unsigned copy, and audit that.")
        return self.written(
            {
                name: etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
                for name, root in parts.items()
            }
        )


def listing_of(part: str) -> str:
    folder, file = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{file}.rels")
