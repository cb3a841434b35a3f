"""The comments and text boxes of an XLS workbook, which calamine passes over. The format is [MS-XLS]."""

import io
import struct
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

import olefile

from evenhand.reading.blocks import count_words

_SHEET, _TEXT_OBJECT, _CONTINUATION = 0x85, 0x1B6, 0x3C
_HEADER = struct.Struct("<HH")


def words_by_sheet(data: bytes) -> Counter[int]:
    """By each sheet's place in the workbook."""
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        stream = file.openstream("Workbook").read() if file.exists("Workbook") else b""
    starts: list[tuple[int, int]] = []
    words: Counter[int] = Counter()
    text, length = "", 0
    for position, kind, body in _records(stream):
        if kind == _SHEET:
            starts = sorted([*starts, (int.from_bytes(body[:4], "little"), len(starts))])
        elif kind == _TEXT_OBJECT:
            text, length = "", int.from_bytes(body[10:12], "little")
        elif kind == _CONTINUATION and body and len(text) < length:
            text += body[1:].decode("utf-16-le" if body[0] else "latin-1", "replace")
            if len(text) >= length:
                words[starts[bisect_right(starts, (position, 0)) - 1][1]] += count_words(text)
        else:
            length = 0
    return words


def _records(stream: bytes) -> Iterator[tuple[int, int, bytes]]:
    position = 0
    while position + _HEADER.size <= len(stream):
        kind, size = _HEADER.unpack_from(stream, position)
        position += _HEADER.size + size
        yield position, kind, stream[position - size : position]
