"""Turning a file's blocks into one document, with its sections and the parts left out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from evenhand.reading.blocks import NEVER_READ, Block, clean, count_words
from evenhand.reading.chapters import find_chapters, mark_chapter_lines
from evenhand.reading.language import OtherLanguage, language_of_whole, mark_languages
from evenhand.reading.parts import mark_parts, part_named
from evenhand.reading.pictures.marking import tie_to_text
from evenhand.reading.positions import Positions
from evenhand.reading.slots import Layout
from evenhand.reading.source import Source
from evenhand.schema.documents import OPTIONAL_PARTS, Document, LeftOut, Section, Skipped
from evenhand.schema.pictures import FoundPicture
from evenhand.schema.settings import Settings

Result = Document | Skipped | LeftOut


def compose(
    source: Source,
    blocks: Iterable[Block],
    settings: Settings,
    positions: Positions | None = None,
    by_outline: bool = False,
) -> Iterator[Result]:
    """With `by_outline`, only bookmarks open chapters."""
    cleaned: list[Block] = []
    unread: list[Block] = []
    for block in blocks:
        block.text = clean(block.text)
        if block.text or block.pictures:
            (unread if block.kind in NEVER_READ else cleaned).append(block)
    cleaned = tie_to_text(cleaned)
    mark_chapter_lines(cleaned)
    marked = [block for block in mark_parts(cleaned) if block.text]
    finish = partial(_results, source, marked, unread, settings, positions, by_outline)
    if "other-languages" not in settings.include:
        if language := language_of_whole(marked):
            raise OtherLanguage(language, finish)
        mark_languages(marked)
    yield from finish()


def _results(
    source: Source,
    marked: Sequence[Block],
    unread: Sequence[Block],
    settings: Settings,
    positions: Positions | None,
    by_outline: bool,
) -> Iterator[Result]:
    kept: list[Block] = []
    left_out: Counter[tuple[str, str | None]] = Counter()
    title = None
    strays: list[FoundPicture] = []
    for block in marked:
        if block.kind not in OPTIONAL_PARTS or block.kind in settings.include:
            kept.append(block)
            title = None
            continue
        reason = f"in the {block.kind}" if block.kind in ("credits", "references", "index") else None
        if kept:
            kept[-1].pictures += tuple(replace(it, left_out=reason) for it in block.pictures)
        else:
            strays += (replace(it, left_out=reason) for it in block.pictures)
        if part_named(block.text) == block.kind:
            title = block.text
        if not block.is_bookmark:
            left_out[block.kind, block.language or title] += count_words(block.text)
    document = assemble(source, kept, positions, by_outline)
    if any(map(str.isalpha, document.text)):
        yield replace(document, pictures=(*strays, *document.pictures))
    elif left_out:
        kinds = sorted({kind for kind, _ in left_out})
        yield Skipped(
            source.path, f"holds no text but {' and '.join(kinds)}; add --include {kinds[0]} to audit it"
        )
    elif unread:
        yield Skipped(source.path, f"holds no text but {unread[0].kind}; check that it is the file you meant")
    for (kind, heading), words in left_out.items():
        yield LeftOut(source.path, kind, heading, words)
    yield from listed(source.path, unread)


def listed(path: str, blocks: Iterable[Block]) -> Iterator[LeftOut]:
    """What the blocks hold that is never read."""
    words: Counter[str] = Counter()
    for block in blocks:
        if block.kind in NEVER_READ:
            words[block.kind] += count_words(block.text)
    return (LeftOut(path, kind, None, count) for kind, count in words.items() if count)


def assemble(
    source: Source, blocks: Sequence[Block], positions: Positions | None = None, by_outline: bool = False
) -> Document:
    chapters = find_chapters(blocks, source.is_alone, by_outline)
    chapter = source.id
    if chapters:
        # A line or two above the first heading, such as a byline, is no chapter of its own.
        first = min(chapters)
        is_brief = sum(count_words(block.text) for block in blocks[:first]) < 50
        chapter = chapters[first] if is_brief else f"Before {chapters[first]}"
    heading = None
    layout = Layout([block for block in blocks if not block.is_bookmark])
    placed = iter(layout.spans)
    end = 0
    starts: list[int] = []
    labels: list[tuple[str | None, str | None, str, str]] = []
    quotations: list[tuple[int, int]] = []
    pictures: list[FoundPicture] = []
    for index, block in enumerate(blocks):
        chapter = chapters.get(index, chapter)
        heading = block.text if block.level else heading
        last_end = end
        start, end = (max(end - 1, 0), end) if block.is_bookmark else next(placed)
        pictures += (replace(picture, start=start) for picture in block.pictures)
        if block.is_bookmark:
            continue
        label = (heading, block.page, chapter, block.kind)
        if not labels or block.level or label != labels[-1]:
            starts.append(start)
            labels.append(label)
        if block.is_quoted:
            continues = quotations and quotations[-1][1] == last_end
            quotations.append((quotations.pop()[0] if continues else start, end))
        if positions and block.line:
            positions.add(block.text, start, block.line)
    spans = pairwise([*starts, end])
    return Document(
        id=source.id,
        source=source.path,
        text=layout.text,
        sections=tuple(
            Section(start, end, *label) for (start, end), label in zip(spans, labels, strict=True)
        ),
        anchors=tuple(positions.anchors) if positions else (),
        ignores=tuple(positions.ignores()) if positions else (),
        quotations=tuple(quotations),
        slots=tuple(layout.slots),
        pictures=tuple(pictures),
    )
