"""Finding the contents, index, references and credits, whose names would swamp a book's own people."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from evenhand.english.credits import credit_lines, is_imprint_page, is_office
from evenhand.reading.blocks import LEADER, SENTENCE_END, Block, count_words
from evenhand.reading.chapters import CHAPTER_LABEL

_NUMBERING = re.compile(r"^(appendix \w+|[\d.]+|[IVX]+\.|[A-Z]\.)[:.]?\s+", re.IGNORECASE)
_TITLES = {
    "contents": r"((brief|detailed|table of) )*contents( in brief| at a glance)?"
    r"|list of (figures|tables|maps|illustrations)",
    "index": r"(\w+ ){0,3}index( of [\w ,]+)?",
    "references": r"(list of )?references( cited)?|(select(ed)? )?bibliography|(works|literature) cited"
    r"|(further|suggested|recommended) readings?|for further reading|sources",
    "credits": r"((photo(graph)?|image|picture|text|illustration|art) )?(credits|acknowledge?ments?)"
    r"|copyright( page| notice)?|permissions|colophon|imprint"
    r"|(\w+ ){0,5}(textbook|syllabus|curriculum|editorial|advisory|publication|development|review)( \w+){0,6}"
    r" (committee|team|board|group)( \(\w+\))?( for [\w ]+)?|contributors|reviewers|offices of the .*",
}
_TITLE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TITLES.items()), re.IGNORECASE)
_CITATION = re.compile(r"\b(1[4-9]|20)\d\d[a-z]?\b|https?:|www\.|\b(pp|eds?|vol|n\.d|ibid)\.|\bPress\b")
_OPENS_WITH_AUTHOR = re.compile(
    r"\[\S+\] |\d+\.? ?[A-Z]|((\w+ )?[A-Z][\w'’-]+(,| [A-Z]{1,2}\b)|([A-Z][\w'’.-]* ?){2,5}[,.(]|[—_-]{2,})"
)
_NARRATIVE = re.compile(r"\b([Hh]e|[Ss]he|[Tt]hey|was|were|had|you)\b")
_EXERCISE = re.compile(
    r"[a-z][.?!] |\d[,+=×] |[=+×]|\b(is|are|was|were|has|have|[Hh]e|[Ss]he|[Mm]y|a|an|the) *$"
    r"|^(He|She|I|We|They) "
)
_STATEMENT = re.compile(r"\b(is|are|do|does|have|has|will|should|must|cannot|can)\b[^.]{15,}[.!?]")
_PUBLISHED = re.compile(
    r"https?:|www\.|doi|\b(pp|eds?|vol)\.|\bPress\b|\d+\(\d+\)|\w: [A-Z][\w &]+[.,]( \d{4}\.)?$"
)
_CREDIT = re.compile(
    r"©|\b(copyright|thank|grateful|gratitude|indebted|permission|courtesy|reprinted|licen[cs]e|photo"
    r"|illustrat|rights reserved|isbn|publish|universit|college|getty|alamy|shutterstock|acknowledg"
    r"|appreciat|contribut(ion|ed))",
    re.IGNORECASE,
)
_PICTURE_CREDIT = re.compile(r"\s*\((?:photo |image )?credit\b[^():]{0,60}:(?:[^()]|\([^()]*\))*\)", re.I)
_PAGE_REFERENCE = re.compile(r"[^\W\d][).”]?,? \d+[a-z]{0,2}(,|[–-]\d|\.?$| [A-Za-z])|\b[Ss]ee\b")
_MOST_WORDS_BETWEEN_ENTRIES = 5_000
"""Or each "Sources" in a text with no full stops would be followed to the end of the file."""


def part_named(title: str) -> str | None:
    """The kind of part that a heading announces, if any."""
    match = len(title) < 120 and _TITLE.fullmatch(_NUMBERING.sub("", title).strip(" .:"))
    # "4.2 Copyright" is a lesson.
    if not match or (match.lastgroup == "credits" and title[0].isdigit()):
        return None
    return match.lastgroup


def mark_parts(blocks: Sequence[Block]) -> Iterator[Block]:
    """Set `kind` on the blocks of each part that the file itself has not marked."""
    marked_until = 0
    listed = {id(block) for block in _contents_lines(blocks)}
    credited = {id(block) for block in _credits(blocks)}
    for index, block in enumerate(blocks):
        kind = part_named(block.text) if index >= marked_until and block.kind == "body" else None
        if kind:
            marked_until = _end_of_part(blocks, index, kind)
            for member in blocks[index:marked_until]:
                member.kind = kind
        elif block.kind == "body" and id(block) in listed:
            block.kind = "contents"
        elif block.kind == "body" and id(block) in credited:
            block.kind = "credits"
        if "(" in block.text and (credits := _PICTURE_CREDIT.findall(block.text)):
            yield replace(block, text=_PICTURE_CREDIT.sub("", block.text).strip())
            yield replace(block, text="".join(credits).strip(), kind="credits", level=0, pictures=())
        else:
            yield block


def _credits(blocks: Sequence[Block]) -> Iterator[Block]:
    lines = [block.text if block.kind == "body" else "" for block in blocks]
    yield from (blocks[number] for number in credit_lines(lines))
    for page, group in groupby(blocks, key=lambda block: block.page):
        on_page = list(group) if page else []
        if is_imprint_page([block.text for block in on_page]):
            yield from on_page


def _contents_lines(blocks: Sequence[Block]) -> Iterator[Block]:
    """Titles that lead by dots to page numbers. An exercise has dots too, but in sentences and sums."""
    for has_leader, group in groupby(blocks, key=lambda block: bool(LEADER.search(block.text[-60:]))):
        run = list(group) if has_leader else []
        titles = sum(
            not _EXERCISE.search(_NUMBERING.sub("", block.text.split("...")[0].split(". . .")[0]))
            for block in run
        )
        numbers = [int(found[0]) for block in run if (found := re.search(r"\d{1,5}$", block.text))]
        is_rising = numbers == sorted(numbers) and len(set(numbers)) > 1
        if len(run) > 1 and titles >= 0.75 * len(run) and (is_rising or len(run) > 20):
            yield from run


def _end_of_part(blocks: Sequence[Block], start: int, kind: str) -> int:
    """Where a part ends, or `start` if there is no such part.

    A title is not enough: "Index" may head a lesson on powers, and "Sources" one on history.
    So the part lasts only while its paragraphs look like entries.
    """
    title = blocks[start]
    end = start
    words: Counter[str] = Counter()
    pending: Counter[str] = Counter()
    misfits = 0
    for index in range(start + 1, len(blocks)):
        block = blocks[index]
        if index <= start + 2 and part_named(block.text) == kind:
            continue
        if _closes(title, block, kind) and not (kind == "credits" and is_office(block.text)):
            break
        if block.level:
            if kind == "credits" and CHAPTER_LABEL.match(block.text):
                break
            continue
        if _is_entry(block.text, kind):
            words.update(pending, entries=count_words(block.text))
            end, pending, misfits = index + 1, Counter(), 0
        elif _is_label(block.text) or (kind == "references" and _is_fragment(block.text)):
            pending["labels"] += count_words(block.text)
            if pending["labels"] > _MOST_WORDS_BETWEEN_ENTRIES:
                break
        else:
            pending["prose"] += count_words(block.text)
            misfits += 1
            if kind == "contents" or misfits == 3:
                break
    looks_right = words["entries"] > max(2 * words["prose"], words["labels"] / 3)
    return end if looks_right and (title.level or end - start > 3) else start


def _closes(title: Block, block: Block, kind: str) -> bool:
    if not block.level or (kind == "index" and len(block.text) == 1):
        return False
    if block.is_bookmark == title.is_bookmark:
        return not title.level or block.level <= title.level
    return block.is_bookmark


def _is_label(text: str) -> bool:
    return count_words(text) <= 14 and not SENTENCE_END.search(text)


def _is_fragment(text: str) -> bool:
    """A PDF may break one reference into several paragraphs."""
    return count_words(text) < 40 and not _NARRATIVE.search(text)


def _is_entry(text: str, kind: str) -> bool:
    words = text.split()
    numbers = sum(word[0].isdigit() for word in words)
    if kind == "contents":
        return _is_label(text) or text[-1].isdigit() or numbers > len(words) / 8 or _is_title_case(words)
    if kind == "index":
        has_pages = _PAGE_REFERENCE.search(text) and (numbers > len(words) / 6 or _is_title_case(words))
        return bool(has_pages or LEADER.search(text[-60:]))
    if kind == "references":
        cites = _CITATION.search(text) and (_OPENS_WITH_AUTHOR.match(text) or _is_title_case(words))
        is_quoted = _STATEMENT.search(text) and not _PUBLISHED.search(text)
        return bool(cites and not is_quoted and (_is_title_case(words) or not _NARRATIVE.search(text)))
    is_name = (
        len(words) > 1 and _is_title_case(words) and not _NARRATIVE.search(text) and text[-1] not in "?!”"
    )
    return bool(_CREDIT.search(text)) or is_name


def _is_title_case(words: Sequence[str]) -> bool:
    return sum(not word[0].islower() for word in words) > 0.55 * len(words)
