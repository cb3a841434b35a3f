"""Plain text."""

from collections.abc import Iterator

from evenhand.reading.blocks import COLOUR_CODE
from evenhand.reading.compose import Result, compose
from evenhand.reading.positions import Positions, blanked, needs_positions
from evenhand.reading.rejoining import paragraphs
from evenhand.reading.source import Source
from evenhand.schema.settings import Settings


def read(source: Source, settings: Settings) -> Iterator[Result]:
    text = source.text()
    positions = None
    if needs_positions(source, text):
        positions = Positions(text, COLOUR_CODE.sub(lambda code: blanked(code[0]), text))
    return compose(source, paragraphs(text), settings, positions)
