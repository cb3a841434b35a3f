"""Web pages."""

import re
from collections.abc import Iterator

from evenhand.reading.compose import Result, compose
from evenhand.reading.markup import Walker, parse_html
from evenhand.reading.positions import Positions, blanked, needs_positions
from evenhand.reading.source import Source
from evenhand.schema.settings import Settings

_MARKUP = re.compile(
    r"<!--.*?(-->|\Z)|<(script|style|title)\b[^<>]*(?<!/)>.*?(</\2>|\Z)|</?[a-z!?][^<>]*>|&#?\w+;",
    re.DOTALL | re.IGNORECASE,
)
_PICTURE_TEXT = re.compile(r"""\s(?:alt|title)=("[^"]*"|'[^']*')""", re.IGNORECASE)


def read(source: Source, settings: Settings) -> Iterator[Result]:
    text = source.text(is_markup=True)
    walker = Walker()
    blocks = walker.walk(parse_html(text)) + walker.unread
    positions = Positions(text, blank_tags(text)) if needs_positions(source, text) else None
    return compose(source, blocks, settings, positions)


def blank_tags(text: str) -> str:
    """The same lines and columns, holding only what a reader sees."""
    return _MARKUP.sub(_blank_tag, text)


def _blank_tag(match: re.Match[str]) -> str:
    if not match[0].lower().startswith("<img"):
        return blanked(match[0])
    blank = blanked(match[0])
    for shown in _PICTURE_TEXT.finditer(match[0]):
        blank = blank[: shown.start(1)] + blank_tags(shown[1]) + blank[shown.end(1) :]
    return blank
