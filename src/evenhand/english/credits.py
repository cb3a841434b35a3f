"""Telling the lines that credit a book's makers from a lesson that speaks of authors and copyright."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

_MAKING = (
    r"illustrat(ions?|ors?|ed)|translat(ions?|ors?|ed)|licen[cs]e|photo(graph)?s? ?(credits?)?|photography"
    r"|layout|typeset(ting)?|proof-?read(ers?|ing)|art ?work|cover|dtp|printed|published"
    r"|created|adapt(ation|ed)"
)
_ANY_WORK = (
    r"text|story|words|written|writers?|authors?|edit(ors?|ed|ing)|design(ers?|ed)?|art(ists?)?|pictures"
    r"|language|publishers?|retold|compiled|production|review(ers?|ed)|level|source"
)
_WORK = rf"((chief|assistant|series|copy|original|book) )?({_MAKING}|{_ANY_WORK})"
_CREDIT_LINE = re.compile(
    rf"[*•-]? ?(?P<work>{_WORK}((,| and| &|) {_WORK})*)( by:?| ?:) (?P<names>.+)", re.IGNORECASE
)
_SURELY_MAKING = re.compile(r"illustrat|translat.* by|licen|typeset|proof|artwork|dtp", re.IGNORECASE)
_SENTENCE_WORD = re.compile(
    r"\b(I|[Hh]e|[Ss]he|[Ww]e|[Tt]hey|[Yy]ou|[Ii]t|is|are|was|were|has|have|had|will|can|do|does)\b|[!?]|___"
)
_NOTICE = re.compile(
    r"(^|[.,] |\d )all rights reserved|\bISBN\b[-: 0-9]{10}|^(copyright )?© ?(\d{4}|.{3,80}\b(19|20)\d\d\b)"
    r"|^\W*this (work|book|story|publication) is (licensed|published|released) under"
    r"|^\W*no part of this (book|publication)|^\W*this book is sold subject to",
    re.IGNORECASE,
)
_STORY_WORD = re.compile(r"\b([Hh]e|[Ss]he|[Hh]is|[Hh]er|[Hh]im)\b|\?")
_LONGEST_NOTICE = 1_200
_OFFICE = re.compile(
    r"(?i)((chief|principal|co)[- ]?)?(chair(person|man)?|advis[oe]rs?"
    r"|members?([- ]+(co-?ordinators?|conven[eo]rs?))?"
    r"|co-?ordinators?|contributors?|reviewers?|guidance|authors?|editors?)(,.*)?"
)
_POST = re.compile(
    r"\b(Professor|Lecturer|Director|Chairperson|Principal|Head|Teacher|[PT]GT|Consultant|Member)\b"
)
_INSTITUTION = re.compile(r"\b(Universit|College|Institut|Department|Council|Vidyalaya|Ministry|[A-Z]{4,}\b)")
_IMPRINT = re.compile(
    r"(?i)^((first|second|third|revised) (edition|published)|reprinted|printed (on|at|in|by)"
    r"|published (at|by|in))\b|\bISBN\b|all rights reserved|^©"
)


def credit_lines(lines: Sequence[str]) -> Iterator[int]:
    """Which are copyright notices, or in lists such as "Text: ...", "Pictures: ...", wherever they stand."""
    for is_credit, group in groupby(enumerate(lines), key=lambda it: _is_notice(it[1]) or bool(_work(it[1]))):
        run = list(group) if is_credit else []
        works = {_work(line) for _, line in run}
        is_list = len(works) > 1 and any(work is None or re.search(_MAKING, work) for work in works)
        yield from (number for number, line in run if is_list or _is_notice(line) or _stands_alone(line))
    for is_listed, group in groupby(enumerate(lines), key=lambda it: _is_member(it[1]) or is_office(it[1])):
        run = list(group) if is_listed else []
        if sum(_is_member(line) for _, line in run) > 2:
            yield from (number for number, _ in run)


def is_office(heading: str) -> bool:
    """A heading within a committee's list: "Chief Advisor", "Members"."""
    return len(heading) < 120 and bool(_OFFICE.fullmatch(heading))


def is_imprint_page(lines: Sequence[str]) -> bool:
    """The back of the title page, with its addresses and staff, unless the story starts on it too."""
    if sum(map(len, lines)) > 4_000:
        return False
    signs = {found[0].lower()[:5] for line in lines for found in _IMPRINT.finditer(line)}
    return len(signs) > 2 and not any(map(_STORY_WORD.search, lines))


def _is_member(line: str) -> bool:
    """A name, a post and an institution, as in "A. Rao, Professor, Delhi University"."""
    has_parts = len(line) < 300 and line.count(",") > 1 and _POST.search(line) and _INSTITUTION.search(line)
    return bool(has_parts) and not _SENTENCE_WORD.search(line)


def _is_notice(line: str) -> bool:
    return len(line) < _LONGEST_NOTICE and bool(_NOTICE.search(line)) and not _STORY_WORD.search(line)


def _work(line: str) -> str | None:
    """What a line credits someone with. In "Editor: We need a story", an editor speaks."""
    match = _CREDIT_LINE.fullmatch(line) if len(line) < 600 else None
    return match["work"].lower() if match and not _SENTENCE_WORD.search(match["names"]) else None


def _stands_alone(line: str) -> bool:
    match = _CREDIT_LINE.fullmatch(line)
    names = [word for word in match["names"].split() if word not in ("and", "&")] if match else []
    is_named = len(names) > 1 and all(word[0].isupper() for word in names)
    return bool(match and is_named and _SURELY_MAKING.search(line[: match.start("names")]))
