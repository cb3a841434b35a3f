"""QTI and Moodle XML. Only text changes, and never a name by which one element points to another."""

import html
import re
from collections.abc import Iterator

from evenhand.revising.cells import PICTURE, Cell
from evenhand.revising.formats.markup import ENTITY, Page, cell_views, escape_html, html_views
from evenhand.revising.views import View

_PREFIX = r"(?:[\w.-]+:)?"
_HOLDS_ITS_HTML_AS_TEXT = re.compile(rf"<{_PREFIX}(?:quiz|questestinterop|topic|assignment)[\s>]")
_PART = re.compile(
    rf"<{_PREFIX}(?:(?P<record>item|question|section|assessment)[\s>]|(?P<picture>matimage|file)\b"
    r"|(?P<name>text|mattext|matemtext|mat_formattedtext|varequal|description|instructor_text)"
    rf"(?:\s[^<>]*(?<!/))?>(?P<words>.*?)</{_PREFIX}(?P=name)>)",
    re.DOTALL | re.IGNORECASE,
)
_VERBATIM = re.compile(r"<!\[CDATA\[(.*?)\]\]>|((?:(?!<!\[CDATA\[).)++)", re.DOTALL)
_IDENTIFIER = re.compile(r"""\sident(?:ifier)?=["']([^"']*)""")
_KEY = re.compile(rf"<{_PREFIX}(?:qti-)?(?:value|base-?value)\b[^<>]*>([^<>]*)<", re.IGNORECASE)


class Items(Page):
    def _cells(self, whole: View) -> Iterator[Cell]:
        identifiers = set(_IDENTIFIER.findall(whole.text))
        cells = (
            _named_parts(whole) if _HOLDS_ITS_HTML_AS_TEXT.search(whole.text[:5_000]) else _one_item(whole)
        )
        return (cell for cell, is_key in cells if not (is_key and cell.text.strip() in identifiers))


def _one_item(whole: View) -> Iterator[tuple[Cell, bool]]:
    """QTI 2 and 3, in which an item is a file and its HTML is part of the XML."""
    shown, *attributes = html_views(whole.decoded(_KEY, lambda _: "<"))
    yield Cell(shown), False
    for view in (*attributes, *(whole.part(*key.span(1)) for key in _KEY.finditer(whole.text))):
        yield Cell(view), True


def _named_parts(whole: View) -> Iterator[tuple[Cell, bool]]:
    record = 0
    for part in _PART.finditer(whole.text):
        record += bool(part["record"])
        if part["picture"]:
            yield Cell(View(PICTURE), str(record)), False
        for piece in _VERBATIM.finditer(whole.text, *part.span("words")) if part["words"] else ():
            view = whole.part(*piece.span(piece.lastindex or 0))
            if piece[1] is not None:
                views = cell_views(view)
            elif "<" in view.text:
                views = html_views(view)
            else:
                views = cell_views(
                    view.decoded(re.compile(ENTITY), lambda it: html.unescape(it[0]), escape_html)
                )
            yield from ((Cell(view, str(record)), part["name"] == "varequal") for view in views)
