"""Finding the contents, index, references and credits, whose names would swamp a book's own people."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand.english.credits import credit_lines
from evenhand.reading.blocks import LEADER, SENTENCE_END, Block, count_words

_NUMBERING = re.compile(r"^(appendix \w+|[\d.]+|[IVX]+\.|[A-Z]\.)[:.]?\s+", re.IGNORECASE)
_TITLES = {
    "contents": r"((brief|detailed|table of) )*contents( in brief| at a glance)?"
    r"|list of (figures|tables|maps|illustrations)",
    "index": r"(\w+ ){0,3}index( of [\w ,]+)?",
    "references": r"(list of )?references( cited)?|(select(ed)? )?bibliography|(works|literature) cited"
    r"|(further|suggested|recommended) readings?|for further reading|sources",
    "credits": r"((photo(graph)?|image|picture|text|illustration|art) )?(credits|acknowledge?ments?)"
    r"|copyright( page| notice)?|permissions|colophon|imprint",
}
_TITLE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TITLES.items()), re.IGNORECASE)
_CITATION = re.compile(r"\b(1[4-9]|20)\d\d[a-z]?\b|https?:|www\.|\b(pp|eds?|vol|n\.d|ibid)\.|\bPress\b")
_OPENS_WITH_AUTHOR = re.compile(
    r"\[\S+\] |\d+\.? ?[A-Z]|((\w+ )?[A-Z][\w'’-]+(,| [A-Z]{1,2}\b)|([A-Z][\w'’.-]* ?){2,5}[,.(]|[—_-]{2,})"
)
_NARRATIVE = re.compile(r"\b([Hh]e|[Ss]he|[Tt]hey|was|were|had|you)\b")
_CREDIT = re.compile(
    r"©|\b(copyright|thank|grateful|gratitude|indebted|permission|courtesy|reprinted|licen[cs]e|photo"
    r"|illustrat|rights reserved|isbn|publish|universit|college|getty|alamy|shutterstock|acknowledg)",
    re.IGNORECASE,
)
_PICTURE_CREDIT = re.compile(r"\s*\((?:photo |image )?credit\b[^():]{0,60}:(?:[^()]|\([^()]*\))*\)", re.I)
_PAGE_REFERENCE = re.compile(r"[^\W\d][).”]?,? \d+[a-z]{0,2}(,|[–-]\d|\.?$| [A-Za-z])|\b[Ss]ee\b")
_MOST_WORDS_BETWEEN_ENTRIES = 5_000
"""Or each "Sources" in a text with no full stops would be followed to the end of the file."""


def part_named(title: str) -> str | None:
    """The kind of part that a heading announces, if any."""
    match = len(title) < 60 and _TITLE.fullmatch(_NUMBERING.sub("", title).strip(" .:"))
    # "4.2 Copyright" is a lesson.
    if not match or (match.lastgroup == "credits" and title[0].isdigit()):
        return None
    return match.lastgroup


def mark_parts(blocks: Sequence[Block]) -> Iterator[Block]:
    """Set `kind` on the blocks of each part that the file itself has not marked."""
    marked_until = 0
    lines = [block.text if block.kind == "body" else "" for block in blocks]
    credited = {id(blocks[number]) for number in credit_lines(lines)}
    for index, block in enumerate(blocks):
        kind = part_named(block.text) if index >= marked_until and block.kind == "body" else None
        if kind:
            marked_until = _end_of_part(blocks, index, kind)
            for member in blocks[index:marked_until]:
                member.kind = kind
        elif block.kind == "body" and LEADER.search(block.text[-60:]):
            block.kind = "contents"
        elif block.kind == "body" and id(block) in credited:
            block.kind = "credits"
        if "(" in block.text and (credits := _PICTURE_CREDIT.findall(block.text)):
            yield replace(block, text=_PICTURE_CREDIT.sub("", block.text).strip())
            yield replace(block, text="".join(credits).strip(), kind="credits", level=0)
        else:
            yield block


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
        if _closes(title, block, kind):
            break
        if block.level:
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
        return bool(cites and (_is_title_case(words) or not _NARRATIVE.search(text)))
    return bool(_CREDIT.search(text)) or (len(words) > 1 and _is_title_case(words))


def _is_title_case(words: Sequence[str]) -> bool:
    return sum(not word[0].islower() for word in words) > 0.55 * len(words)
