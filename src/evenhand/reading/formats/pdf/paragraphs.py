"""Joining a PDF's lines into paragraphs, across columns and pages and past whatever interrupts them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

from evenhand.reading.blocks import CAPTION, LEADER, SENTENCE_END, Block, Holder
from evenhand.reading.chapters import CHAPTER_LABEL
from evenhand.reading.formats.pdf.boxes import is_bubble
from evenhand.reading.formats.pdf.lines import Box, Line
from evenhand.reading.formats.pdf.page import Page
from evenhand.reading.rejoining import LIST_MARKER, SPEAKER, Vocabulary, opens_line, runs_on

_NOTE_OPENING = re.compile(r"(\d{1,3}\.?|[*†‡]) ?[A-Z“\"]")
_LONGEST_INTERRUPTION = 12
"""In paragraphs: the footnotes, captions and sidebars between one part of a sentence and the next."""


@dataclass(eq=False)
class Paragraph:
    lines: list[tuple[int, Line]]
    """Each with the index of its page."""
    kind: str = "body"
    level: int = 0
    holder: Holder | None = None

    @property
    def page(self) -> int:
        return self.lines[0][0]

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
        for paragraph in _joined(page.lines, index, body_size, pitch):
            paragraph.kind = _kind(paragraph, page, body_size)
            if paragraph.first.box and is_bubble(paragraph.first.box) and paragraph.kind == "body":
                paragraph.kind, paragraph.holder = "sidebar", Holder("bubble")
            if unfinished := _interrupted(paragraphs, paragraph, body_size):
                unfinished.lines += paragraph.lines
            else:
                paragraphs.append(paragraph)
        paragraphs += [
            replace(each, kind="sidebar") for each in _joined(page.slanted, index, body_size, pitch)
        ]
        paragraphs += [Paragraph([(index, Line(text, 0, 0, 0, 0))], "alt-text") for text in page.alt_texts]
    return paragraphs


def _joined(lines: Sequence[Line], page: int, body_size: float, pitch: float) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for line in lines:
        if paragraphs and _is_next_line(paragraphs[-1], line, body_size, pitch):
            paragraphs[-1].lines.append((page, line))
        else:
            paragraphs.append(Paragraph([(page, line)]))
    return paragraphs


def blocks_of(paragraph: Paragraph, pages: Sequence[Page], vocabulary: Vocabulary) -> Iterator[Block]:
    """A block for each page that the paragraph is on."""
    words: list[tuple[int, str]] = []
    for page, line in paragraph.lines:
        page = paragraph.lines[0][0] if paragraph.level else page
        if words:
            earlier, before = words.pop()
            joined = vocabulary.join(before, line.text).split(" ")
            words += [(earlier, joined[0]), *((page, word) for word in joined[1:])]
        else:
            words = [(page, word) for word in line.text.split(" ")]
    box = paragraph.first.box
    template = Block("", paragraph.level, paragraph.kind, holder=paragraph.holder)
    if box:
        template.row, template.cell = box.row, box.cell
    for number, (page, group) in enumerate(groupby(words, key=itemgetter(0))):
        text = " ".join(word for _, word in group)
        yield replace(template, text=text, page=pages[page].label, is_continuation=number > 0)


def _is_next_line(paragraph: Paragraph, line: Line, body_size: float, pitch: float) -> bool:
    last, box = paragraph.last, line.box
    drop = (line.baseline - last.baseline) / line.size
    is_in_one_box = box is not None and box is last.box
    is_under = (
        last.is_same_type(line)
        and 0.5 < drop < 1.3 * max(pitch, 1.15)
        and line.left < last.right + 4 * line.size
        and line.right > last.left - 4 * line.size
        and not (_is_cell(last) or _is_cell(line))
    )
    if not (is_in_one_box or is_under) or opens_line(paragraph.first.text, last.text, line.text):
        return False
    has_ended = bool(SENTENCE_END.search(last.text))
    if LEADER.search(last.text[-60:]) or line.text[0] == "•" or (has_ended and line.is_bold > last.is_bold):
        return False
    if _runs_on(last, line) or (box and is_in_one_box and _carries_on(paragraph, line, box)):
        return True
    if line.size > 1.15 * body_size and not has_ended and last.is_bold == line.is_bold:
        return True
    if (last.is_bold and paragraph.first.is_bold) != line.is_bold and len(paragraph.lines) == 1:
        return False
    is_indented = line.left - last.left > 0.7 * line.size and not LIST_MARKER.match(last.text)
    is_reply = last.text[-1] in "”’" and line.text[0] in "“‘"
    return _is_full(last, line) and not (
        has_ended and (is_indented or is_reply or _NOTE_OPENING.match(line.text))
    )


def _carries_on(paragraph: Paragraph, line: Line, box: Box) -> bool:
    """Beside a picture or in a bubble lines are short, so only their neighbours tell whether one is full."""
    last = paragraph.last
    if LIST_MARKER.match(line.text):
        return False
    if (line.text[0].islower() and not re.search(r"\w\.$", last.text)) or is_bubble(box) or box.row:
        return True
    if SENTENCE_END.search(last.text):
        is_speaking = paragraph.text.rfind("“") > paragraph.text.rfind("”")
        return is_speaking and line.text[0] != "“"
    at = box.lines.index(line)
    around = box.lines[max(at - 3, 0) : at + 3]
    is_verse = len(around) > 2 and all(other.text.lstrip("“‘")[:1].isupper() for other in around)
    if is_verse or (last.is_bold and not line.is_bold and len(paragraph.lines) == 1):
        return False
    widest = max(other.right - other.left for other in box.lines[max(at - 2, 0) : at + 1])
    is_full = last.right - last.left + _first_word_width(line) > 0.9 * widest
    ends_soon = any(re.search(r"[.!?:]", other.text) for other in box.lines[at : at + 4])
    return ends_soon and (is_full or (runs_on(last.text, line.text) and last.text[-1] != ","))


def _is_cell(line: Line) -> bool:
    return bool(line.box and line.box.row)


def _interrupted(paragraphs: list[Paragraph], rest: Paragraph, body_size: float) -> Paragraph | None:
    """The paragraph that breaks off for `rest` to carry on, if there is one."""
    page, line = rest.lines[0]
    opens_anew = LIST_MARKER.match(line.text) or SPEAKER.match(line.text) or CHAPTER_LABEL.match(line.text)
    if rest.kind == "caption" or rest.holder or _is_cell(line) or opens_anew or not paragraphs:
        return None
    starts_column = paragraphs[-1].last.column_left != line.column_left
    is_adjacent = True
    for back, earlier in enumerate(reversed(paragraphs[-_LONGEST_INTERRUPTION:])):
        last_page, last = earlier.lines[-1]
        if earlier.kind == rest.kind and last.is_same_type(line) and page - last_page <= 3:
            has_turned = page > last_page or line.baseline < last.baseline
            if _is_cell(last) or not (has_turned or back or _is_widened_line(last, line)):
                return None
            if _runs_on(last, line) and (not back or _is_full(last, line)):
                return earlier
            if is_adjacent and has_turned and line.size <= 1.15 * body_size and _overflows(earlier, line):
                return earlier
            # A sidebar may be set in the body's type, but then the sentence resumes in another column.
            if not line.text[0].islower() or not (starts_column or has_turned):
                return None
        is_adjacent = is_adjacent and (earlier.kind != "body" or last.size < line.size)
    return None


def _runs_on(last: Line, line: Line) -> bool:
    """A short line that ends in a comma, before a capital, is verse or a letter's greeting."""
    is_plain = runs_on(last.text, line.text) and (line.text[0].islower() or _is_full(last, line))
    return is_plain or _is_hyphenated(last)


def _is_widened_line(last: Line, line: Line) -> bool:
    """Whether the space below `last` was made for a formula or a picture, and not to end a paragraph."""
    drop = (line.baseline - last.baseline) / line.size
    return _is_hyphenated(last) or (_is_full(last, line) and line.text[0].islower() and not 1.9 < drop < 4)


def _overflows(paragraph: Paragraph, line: Line) -> bool:
    """Whether the top of a column looks like more of the paragraph at the foot of the one before."""
    last = paragraph.last
    if last.text.count(" ") < 3 or last.is_bold != line.is_bold:
        return False
    if SENTENCE_END.search(last.text):
        # A lone line, such as a page's one exercise, may only seem full because it sets the column's width.
        is_full = len(paragraph.lines) > 1 and _is_full(last, line, slack=0)
        return is_full and line.left - line.column_left < 0.7 * line.size
    return _is_full(last, line)


def _is_hyphenated(line: Line) -> bool:
    return line.text[-1] in "-\u00ad" and line.text[-2:-1].isalpha()


def _is_full(line: Line, following: Line, slack: float = 0.12) -> bool:
    """Whether the next word would not have fitted, with some slack for a ragged margin."""
    width = _first_word_width(following)
    is_wide = line.column_right - line.column_left > 10 * line.size
    return is_wide and line.right + width > line.column_right - slack * (line.column_right - line.column_left)


def _first_word_width(line: Line) -> float:
    return (line.right - line.left) * (len(line.text.split(" ")[0]) + 1) / len(line.text)


def _kind(paragraph: Paragraph, page: Page, body_size: float) -> str:
    line = paragraph.first
    if CAPTION.match(line.text) and line.size <= 1.15 * body_size:
        return "caption"
    is_low = line.baseline > page.top + 0.6 * (page.bottom - page.top)
    is_small = line.size < (0.86 if LIST_MARKER.match(line.text) else 0.93) * min(
        body_size, page.main_size or body_size
    )
    return "footnote" if is_small and is_low and _NOTE_OPENING.match(line.text) else "body"
