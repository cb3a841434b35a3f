"""Joining a PDF's lines into paragraphs, across columns and pages and past whatever interrupts them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from evenhand.reading.blocks import CAPTION, SENTENCE_END, Block, Holder
from evenhand.reading.chapters import CHAPTER_LABEL
from evenhand.reading.formats.pdf.lines import Line
from evenhand.reading.formats.pdf.page import Page
from evenhand.reading.rejoining import LIST_MARKER, Vocabulary, opens_line, runs_on

_NOTE_OPENING = re.compile(r"(\d{1,3}\.?|[*†‡]) ?[A-Z“\"]")
_LONGEST_INTERRUPTION = 12
"""In paragraphs: the footnotes, captions and sidebars between one part of a sentence and the next."""


@dataclass
class Paragraph:
    lines: list[tuple[int, Line]]
    """Each with the index of its page."""
    kind: str = "body"
    level: int = 0

    @property
    def first(self) -> Line:
        return self.lines[0][1]

    @property
    def last(self) -> Line:
        return self.lines[-1][1]

    @property
    def text(self) -> str:
        return " ".join(line.text for _, line in self.lines)


def find_paragraphs(pages: Sequence[Page], body_size: float, pitch: float) -> list[Paragraph]:
    """`pitch` is the usual distance between baselines, in ems."""
    paragraphs: list[Paragraph] = []
    for index, page in enumerate(pages):
        on_page: list[Paragraph] = []
        for line in page.lines:
            if on_page and _is_next_line(on_page[-1], line, body_size, pitch):
                on_page[-1].lines.append((index, line))
            else:
                on_page.append(Paragraph([(index, line)]))
        for paragraph in on_page:
            paragraph.kind = _kind(paragraph, page, body_size)
            if unfinished := _interrupted(paragraphs, paragraph, body_size):
                unfinished.lines += paragraph.lines
            else:
                paragraphs.append(paragraph)
        paragraphs += [Paragraph([(index, line)], "sidebar") for line in page.slanted]
        paragraphs += [Paragraph([(index, Line(text, 0, 0, 0, 0))], "alt-text") for text in page.alt_texts]
    _rank_headings(paragraphs, body_size)
    return paragraphs


def blocks_of(paragraph: Paragraph, pages: Sequence[Page], vocabulary: Vocabulary) -> Iterator[Block]:
    """A block for each page that the paragraph is on, or for each cell of a table's row."""
    words: list[tuple[int, str]] = []
    for page, line in paragraph.lines:
        page = paragraph.lines[0][0] if paragraph.level else page
        if words:
            earlier, before = words.pop()
            joined = vocabulary.join(before, line.text).split(" ")
            words += [(earlier, joined[0]), *((page, word) for word in joined[1:])]
        else:
            words = [(page, word) for word in line.text.split(" ")]
    for number, (page, group) in enumerate(groupby(words, key=itemgetter(0))):
        text = " ".join(word for _, word in group)
        is_cells = paragraph.first.is_row and not paragraph.level and not text[-1:].isdigit()
        row = Holder("row") if is_cells else None
        for index, cell in enumerate(text.split("\t") if is_cells else [text]):
            label = pages[page].label
            yield Block(
                cell, paragraph.level, paragraph.kind, label, is_continuation=number > 0, row=row, cell=index
            )


def _is_next_line(paragraph: Paragraph, line: Line, body_size: float, pitch: float) -> bool:
    last = paragraph.last
    drop = (line.baseline - last.baseline) / line.size
    if (
        not _is_same_type(last, line)
        or not 0 < drop < 1.3 * max(pitch, 1.15)
        or line.left > last.right + 4 * line.size
    ):
        return False
    if opens_line(paragraph.first.text, last.text, line.text):
        return False
    if line.size > 1.15 * body_size and not SENTENCE_END.search(last.text):
        return True
    if _runs_on(last, line):
        return True
    if (
        line.is_row
        or last.is_row
        or ((last.is_bold and paragraph.first.is_bold) != line.is_bold and len(paragraph.lines) == 1)
    ):
        return False
    has_ended = bool(SENTENCE_END.search(last.text))
    if LIST_MARKER.match(line.text) and (
        has_ended or LIST_MARKER.match(paragraph.first.text) or line.text[0] == "•"
    ):
        return False
    is_indented = line.left - last.left > 0.7 * line.size and not LIST_MARKER.match(last.text)
    return _is_full(last, line) and not (has_ended and (is_indented or _NOTE_OPENING.match(line.text)))


def _interrupted(paragraphs: list[Paragraph], rest: Paragraph, body_size: float) -> Paragraph | None:
    """The paragraph that breaks off for `rest` to carry on, if there is one."""
    page, line = rest.lines[0]
    opens_anew = LIST_MARKER.match(line.text) or CHAPTER_LABEL.match(line.text)
    if rest.kind == "caption" or line.is_row or opens_anew or not paragraphs:
        return None
    starts_column = paragraphs[-1].last.column_left != line.column_left
    is_adjacent = True
    for back, earlier in enumerate(reversed(paragraphs[-_LONGEST_INTERRUPTION:])):
        last_page, last = earlier.lines[-1]
        if earlier.kind == rest.kind and _is_same_type(last, line) and page - last_page <= 3:
            has_turned = page > last_page or line.baseline < last.baseline
            if last.is_row or not (has_turned or back or _is_widened_line(last, line)):
                return None
            if _runs_on(last, line) and (not back or _is_full(last, line)):
                return earlier
            if is_adjacent and has_turned and line.size <= 1.15 * body_size and _overflows(last, line):
                return earlier
            # A sidebar may be set in the body's type, but then the sentence resumes in another column.
            if not line.text[0].islower() or not (starts_column or has_turned):
                return None
        is_adjacent = is_adjacent and (earlier.kind != "body" or last.size < line.size)
    return None


def _is_same_type(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.07 * one.size


def _runs_on(last: Line, line: Line) -> bool:
    """A short line that ends in a comma, before a capital, is verse or a letter's greeting."""
    is_plain = runs_on(last.text, line.text) and (line.text[0].islower() or _is_full(last, line))
    return is_plain or _is_hyphenated(last)


def _is_widened_line(last: Line, line: Line) -> bool:
    """Whether the space below `last` was made for a formula or a picture, and not to end a paragraph."""
    drop = (line.baseline - last.baseline) / line.size
    return _is_hyphenated(last) or (_is_full(last, line) and line.text[0].islower() and not 1.9 < drop < 4)


def _overflows(last: Line, line: Line) -> bool:
    """Whether the top of a column looks like more of the paragraph at the foot of the one before."""
    if last.text.count(" ") < 3 or last.is_bold != line.is_bold:
        return False
    if SENTENCE_END.search(last.text):
        return _is_full(last, line, slack=0) and line.left - line.column_left < 0.7 * line.size
    return _is_full(last, line)


def _is_hyphenated(line: Line) -> bool:
    return line.text[-1] in "-\u00ad" and line.text[-2:-1].isalpha()


def _is_full(line: Line, following: Line, slack: float = 0.12) -> bool:
    """Whether the next word would not have fitted, with some slack for a ragged margin."""
    word = following.text.split(" ")[0]
    width = (following.right - following.left) * (len(word) + 1) / len(following.text)
    is_wide = line.column_right - line.column_left > 10 * line.size
    return is_wide and line.right + width > line.column_right - slack * (line.column_right - line.column_left)


def _kind(paragraph: Paragraph, page: Page, body_size: float) -> str:
    line = paragraph.first
    if CAPTION.match(line.text) and line.size <= 1.15 * body_size:
        return "caption"
    is_low = line.baseline > page.top + 0.6 * (page.bottom - page.top)
    return (
        "footnote" if line.size < 0.93 * body_size and is_low and _NOTE_OPENING.match(line.text) else "body"
    )


def _rank_headings(paragraphs: Sequence[Paragraph], body_size: float) -> None:
    """The larger the type, the higher the heading."""
    headings = [paragraph for paragraph in paragraphs if _is_heading(paragraph, body_size)]
    sizes = sorted({round(heading.first.size) for heading in headings}, reverse=True)
    for heading in headings:
        heading.level = sizes.index(round(heading.first.size)) + 1


def _is_heading(paragraph: Paragraph, body_size: float) -> bool:
    line, text = paragraph.first, paragraph.text
    if paragraph.kind != "body" or len(text) > 160 or len(paragraph.lines) > 4 or not re.search(r"\w", text):
        return False
    if line.size > 1.15 * body_size:
        return not (len(text) > 60 and SENTENCE_END.search(text))
    is_set_off = line.size >= body_size and not line.is_row and not text.endswith((".", ",", ";"))
    return is_set_off and (
        all(each.is_bold for _, each in paragraph.lines) or bool(CHAPTER_LABEL.match(text))
    )
