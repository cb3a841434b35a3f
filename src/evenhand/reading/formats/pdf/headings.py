"""Finding headings by their type."""

import re
from collections.abc import Sequence

from evenhand.reading.chapters import CHAPTER_LABEL
from evenhand.reading.formats.pdf.page import Page
from evenhand.reading.formats.pdf.paragraphs import Paragraph

_ENDS_AS_PROSE = re.compile(r"[.,;][\"'”’)]*$|[!?][\"”]$")


def rank_headings(paragraphs: Sequence[Paragraph], pages: Sequence[Page], body_size: float) -> None:
    """The larger the type, the higher the heading."""
    headings = [each for each in paragraphs if _is_heading(each, pages[each.page], body_size)]
    sizes = sorted({round(heading.first.size) for heading in headings}, reverse=True)
    for heading in headings:
        heading.level = sizes.index(round(heading.first.size)) + 1


def _is_heading(paragraph: Paragraph, page: Page, body_size: float) -> bool:
    line, text = paragraph.first, paragraph.text
    if (
        paragraph.kind != "body"
        or len(text) > 160
        or len(paragraph.lines) > 4
        or not re.search(r"\w\w|\d", text)
    ):
        return False
    if (line.box and line.box.row) or _ENDS_AS_PROSE.search(text) or (len(text) > 60 and text[-1] in "?!:"):
        return False
    if line.size > 1.15 * max(body_size, page.main_size):
        return True
    label = CHAPTER_LABEL.match(text)
    is_label = label is not None and not text[label.end() :].lstrip(" ,")[:1].islower()
    return is_label or (line.size >= body_size and all(each.is_bold for _, each in paragraph.lines))
