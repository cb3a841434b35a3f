"""Joins our labels of the primary readers and folk tales, which hold only offsets, to their text."""

import hashlib
import json
import random
import re
from functools import cache
from itertools import accumulate
from pathlib import Path

LABELS = Path(__file__).parent / "readers.jsonl"
MARKUP = re.compile(r"(?m)^#+ *\n?|\* License(?s:.*)|[_*]+")
LINE_BREAK = re.compile(r"(?<=[^\n#])\n\n(?=[^\n#])")
RUN_ON_SHARE = 0.35


@cache
def _tales(data):
    lines = (data / "fairytales.jsonl").read_text(encoding="utf-8").strip().split("\n")
    return {f"fairytales/{tale['id']}": tale["text"] for tale in map(json.loads, lines)}


def labelled(data, record):
    """The record with its `text`, free of Markdown, and its offsets moved to match."""
    source = _tales(data).get(record["id"]) or (data / "readers" / f"{record['id']}.md").read_text("utf-8")
    if not hashlib.sha256(source.encode()).hexdigest().startswith(record["digest"]):
        raise ValueError(f"{record['id']} is not the text that was labelled")
    characters = list(source)
    # Most readers set a sentence a paragraph. Other books do not.
    if random.Random(record["id"]).random() < RUN_ON_SHARE:
        for match in LINE_BREAK.finditer(source):
            characters[match.start() : match.end()] = " ", ""
    for match in MARKUP.finditer(source):
        characters[match.start() : match.end()] = [""] * len(match[0])
    moved = [0, *accumulate(map(len, characters))]
    spans = {
        key: [[moved[start], moved[end], *rest] for start, end, *rest in record[key]]
        for key in ("mentions", "turns")
    }
    return record | spans | {"text": "".join(characters)}
