"""Plain text."""

import re
from collections.abc import Iterator

from evenhand.model.settings import Settings
from evenhand.reading.chapters import CHAPTER_LABEL
from evenhand.reading.compose import Result, compose
from evenhand.reading.lines import paragraphs
from evenhand.reading.positions import Positions, blanked
from evenhand.reading.source import Source

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def read(source: Source, settings: Settings) -> Iterator[Result]:
    text = source.text()
    blocks = list(paragraphs(_COLOUR_CODE.sub("", text)))
    for block in blocks:
        label = CHAPTER_LABEL.match(block.text)
        # "Chapter 3 shows how..." is a sentence.
        if label and len(block.text) < 100 and not block.text[label.end() :].lstrip(" ,")[:1].islower():
            block.level = {"part": 1, "unit": 2, "module": 2, "chapter": 3}.get(label[1].lower(), 4)
    visible = _COLOUR_CODE.sub(lambda code: blanked(code[0]), text)
    return compose(source, blocks, settings, Positions(text, visible))
