"""What rows and QTI items have in common: each is a document, and several may share a passage."""

import re
from hashlib import blake2b

from evenhand.reading.blocks import clean
from evenhand.schema.documents import Document, Section


def record(
    identifier: str, source: str, text: str, place: str, chapter: str, metadata: dict[str, str]
) -> Document:
    section = Section(0, len(text), page=place, chapter=metadata.get("chapter") or chapter)
    return Document(identifier, source, text, (section,), metadata, is_record=True)


class Passages:
    """A shared passage is audited with the first item that uses it, and so counts once."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()

    def is_new(self, passage: str) -> bool:
        # Copies drift apart in their spaces and quotation marks.
        key = blake2b(re.sub(r"\W+", "", clean(passage)).encode(), digest_size=16).digest()
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new
