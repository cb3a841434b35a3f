"""PDF, which stores where each letter stands and nothing of words, paragraphs or reading order."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import Any

import pypdfium2

from evenhand.reading.blocks import RUNNING, Block, clean
from evenhand.reading.compose import Result, compose
from evenhand.reading.formats.pdf.chapters import Chapters
from evenhand.reading.formats.pdf.furniture import remove_furniture
from evenhand.reading.formats.pdf.headings import rank_headings
from evenhand.reading.formats.pdf.order import in_reading_order
from evenhand.reading.formats.pdf.page import Page, mend_quotation_marks, read_page, usual_type
from evenhand.reading.formats.pdf.paragraphs import Paragraph, blocks_of, find_paragraphs
from evenhand.reading.formats.pdf.scans import read_scans
from evenhand.reading.rejoining import Vocabulary
from evenhand.reading.source import MAX_PAGES, Source, Unreadable, damaged
from evenhand.schema.documents import Document, LeftOut, ScannedPage
from evenhand.schema.settings import Settings

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_FILE_NAME = re.compile(r"[a-z_-]+\d\w*|.*\.(?i:pdf|indd|docx?|pmd|cdr)")
"""A program that joins files makes each one's name an entry of the outline."""

Bookmark = tuple[Block, float | None]
"""An outline entry, and how far down its page it points."""


def read(source: Source, settings: Settings) -> Iterator[Result]:
    with closing(_open(source)) as document:
        if len(document) > MAX_PAGES:
            raise Unreadable(f"has {len(document):,} pages, over the limit of {MAX_PAGES:,}; split it up")
        pages = [_page_or_broken(document, index) for index in range(len(document))]
        labels = [clean(document.get_page_label(index)) for index in range(len(document))]
        outline = _outline(document)
        yield from read_scans(source, document, pages, settings)
    mend_quotation_marks(pages)
    body_size, pitch = usual_type(pages)
    furniture = remove_furniture(pages, body_size, pitch)
    # Many programs label every page with its position, whatever is printed on it.
    if labels != [str(number) for number in range(1, len(pages) + 1)]:
        for page, label in zip(pages, labels, strict=True):
            page.label = label or page.label
    vocabulary = Vocabulary("\n".join(line.text for page in pages for line in page.lines))
    for page in pages:
        page.lines = in_reading_order(page.lines, vocabulary, pitch)
        turned = groupby(sorted(page.slanted, key=lambda line: line.angle), key=lambda line: line.angle)
        page.slanted = [
            line for _, lines in turned for line in in_reading_order(list(lines), vocabulary, pitch)
        ]
    paragraphs = find_paragraphs(pages, body_size, pitch)
    rank_headings(paragraphs, pages, body_size)
    if sum(map(len, outline.values())) > 1:
        bookmarks = _place_bookmarks(outline, paragraphs)
    else:
        titles = Chapters(paragraphs, pages, body_size).titles()
        bookmarks = defaultdict(list)
        for index, paragraph in enumerate(paragraphs):
            if paragraph in titles:
                bookmarks[index].append(Block(titles[paragraph], 1, is_bookmark=True))
    blocks = []
    for index, paragraph in enumerate(paragraphs):
        blocks += [*bookmarks[index], *blocks_of(paragraph, pages, vocabulary)]
    scanned = tuple(
        ScannedPage(page.label, round(page.confidence), page.scanned_words)
        for page in pages
        if page.confidence is not None
    )
    for result in compose(source, blocks, settings, by_outline=True):
        if isinstance(result, Document):
            yield from _with_pictures(replace(result, scanned=scanned), source, pages, body_size, settings)
        else:
            yield result
    if furniture and blocks:
        yield LeftOut(source.path, RUNNING, None, furniture)
    if outside := sum(page.words_outside for page in pages):
        yield LeftOut(source.path, "text outside the page", None, outside)
    if added := sum(page.words_added for page in pages):
        yield LeftOut(source.path, "comments and form fields", None, added)


def _with_pictures(
    document: Document, source: Source, pages: Sequence[Page], body_size: float, settings: Settings
) -> Iterable[Result]:
    if not settings.pictures:
        return [document]
    from evenhand.reading.pictures.pages import with_pictures

    with closing(_open(source)) as pdf:
        return list(with_pictures(document, pdf, pages, body_size))


def _open(source: Source) -> Any:
    try:
        return pypdfium2.PdfDocument(source.data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("is locked with a password; save a copy without one") from None
        raise damaged("a PDF") from None


def _page_or_broken(document: Any, index: int) -> Page:
    try:
        return read_page(document, index)
    except pypdfium2.PdfiumError:
        return Page(str(index + 1), is_broken=True)


def _outline(document: Any) -> dict[int, list[Bookmark]]:
    outline = defaultdict(list)
    for entry in document.get_toc():
        action = pypdfium2.raw.FPDFBookmark_GetAction(entry.raw)
        target = entry.get_dest()
        if target is None and action and (raw := pypdfium2.raw.FPDFAction_GetDest(document.raw, action)):
            target = pypdfium2.PdfDest(raw, pdf=document)
        if _FILE_NAME.fullmatch(entry.get_title()):
            continue
        if target is not None and (page := target.get_index()) is not None:
            mode, position = target.get_view()
            height = position[1] if mode == pypdfium2.raw.PDFDEST_VIEW_XYZ and len(position) > 1 else None
            block = Block(clean(entry.get_title()), entry.level + 1, is_bookmark=True)
            outline[page].append((block, -height if height else None))
    return outline


def _place_bookmarks(
    outline: dict[int, list[Bookmark]], paragraphs: Sequence[Paragraph]
) -> defaultdict[int, list[Block]]:
    """Put each entry before the heading that it names, or else the paragraph that it points to."""
    first_pages = [paragraph.lines[0][0] for paragraph in paragraphs]
    placed: defaultdict[int, list[Block]] = defaultdict(list)
    for page, bookmarks in sorted(outline.items()):
        on_page = range(bisect_left(first_pages, page), bisect_left(first_pages, page + 1))
        earliest = on_page.start
        for block, depth in bookmarks:
            rest = range(earliest, on_page.stop)
            named = (index for index in rest if _is_title(paragraphs[index].text, block.text))
            below = (
                index for index in rest if depth is None or paragraphs[index].first.baseline >= depth - 2
            )
            earliest = next(named, next(below, earliest))
            while earliest > on_page.start and paragraphs[earliest - 1].level and earliest - 1 not in placed:
                earliest -= 1  # "Chapter 3", above the title.
            placed[earliest].append(block)
    return placed


def _is_title(printed: str, listed: str) -> bool:
    printed, listed = (re.sub(r"[\W\d]", "", text).lower() for text in (printed, listed))
    shorter, longer = sorted((printed, listed), key=len)
    return bool(shorter) and longer.endswith(shorter) and len(longer) - len(shorter) < 14
