"""Removing running heads, running feet and page numbers, and learning the printed numbers from them."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from evenhand.reading.blocks import SENTENCE_END, count_words
from evenhand.reading.chapters import CHAPTER_LABEL
from evenhand.reading.formats.pdf.lines import Line
from evenhand.reading.formats.pdf.order import bands_of
from evenhand.reading.formats.pdf.page import Page
from evenhand.reading.rejoining import LIST_MARKER

_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})(?<=[ivx])"
_NUMBER = re.compile(rf"\b(\d{{1,5}}|{_ROMAN})\b")
_NUMBER_ALONE = re.compile(rf"\W*((page|p\.) ?)?(\d+|{_ROMAN})( ?(of|/) ?\d+)?\W*", re.IGNORECASE)
_MARGIN = 0.2
"""The share of a page's height, at its top and at its bottom, in which furniture may stand."""
_NEARBY_PAGES = 6


@dataclass(frozen=True)
class _Candidate:
    """A line in a page's margin."""

    page: int
    lines: list[Line]
    text: str
    slot: int
    """Its distance from the top edge or, when negative, from the bottom edge."""
    is_apart: bool
    in_text: list[Line]
    """Those of `lines` that stand close above or below a line in the same type, as in a paragraph."""

    @property
    def wording(self) -> str:
        return " ".join(sorted(re.findall(r"[^\W\d]+", _NUMBER.sub("", self.text).lower())))

    def page_numbers(self) -> Iterator[tuple[str, tuple[bool, int]]]:
        """Each number that could be the page's, and the numbering (roman or not, and offset) it implies."""
        for line in self.lines:
            found = list(_NUMBER.finditer(line.text))
            for match in found[:1] + found[1:][-2:]:
                number = match[0]
                value = int(number) if number.isdecimal() else _from_roman(number)
                yield number, (number.isdecimal(), value - self.page)


def remove_furniture(pages: Sequence[Page], body_size: float, pitch: float) -> int:
    """Change the pages in place, and return the number of words removed."""
    candidates = [
        found for index, page in enumerate(pages) for found in _in_margins(page, index, body_size, pitch)
    ]
    pages_by_wording: defaultdict[str, list[_Candidate]] = defaultdict(list)
    numberings: defaultdict[tuple[bool, int], set[int]] = defaultdict(set)
    for candidate in candidates:
        pages_by_wording[candidate.wording].append(candidate)
        for _, numbering in candidate.page_numbers():
            numberings[numbering].add(candidate.page)
    least = 2 if len(pages) < 6 else 3
    in_step = list(_numbers_in_step(pages))
    # A sum or an exercise's number may keep step with a few pages, but the page numbers do with more.
    best: Counter[int] = Counter({index: len(in_step) for index, _ in in_step})
    for candidate in candidates:
        support = (len(numberings[numbering]) for _, numbering in candidate.page_numbers())
        best[candidate.page] = max(best[candidate.page], *support, 0)
    running = set()
    removed: set[int] = set()
    numbered: set[int] = set()
    for candidate in candidates:
        is_bare = bool(_NUMBER_ALONE.fullmatch(candidate.text))
        needed = min(2, len(pages)) if is_bare else max(least, best[candidate.page] / 2)
        numbers = [
            (len(numberings[numbering]), number)
            for number, numbering in candidate.page_numbers()
            if len(numberings[numbering]) >= needed
        ]
        # With one question to a page, "7. The nurse put on her" keeps step with the page number.
        if numbers and (is_bare or (candidate.is_apart and not LIST_MARKER.match(candidate.text))):
            pages[candidate.page].label = max(numbers)[1]
            numbered.add(candidate.page)
            running.add(id(candidate))
        alike = pages_by_wording[candidate.wording]
        if _recurs(candidate, alike, least if candidate.is_apart else 2 * least, is_numbered=bool(numbers)):
            running.add(id(candidate))
            removed.update(map(id, candidate.lines))
    _add_rest_of_slots(candidates, running)
    for candidate in candidates:  # A line of a paragraph goes only if its own words recur.
        if id(candidate) in running:
            removed.update(id(line) for line in candidate.lines if line not in candidate.in_text)
    removed |= _repeated_slanted_lines(pages, least)
    for index, line in in_step:
        pages[index].label = line.text
        numbered.add(index)
        removed.add(id(line))
    _number_the_rest(pages, sorted(numbered))
    words = 0
    for page in pages:
        words += sum(count_words(line.text) for line in page.lines + page.slanted if id(line) in removed)
        page.lines = [line for line in page.lines if id(line) not in removed]
        page.slanted = [line for line in page.slanted if id(line) not in removed]
    return words


def _numbers_in_step(pages: Sequence[Page]) -> Iterator[tuple[int, Line]]:
    """Page numbers that stand in a side margin, or beside the last line of text."""
    alike: defaultdict[tuple[int, float], list[tuple[int, Line]]] = defaultdict(list)
    for index, page in enumerate(pages):
        for line in page.lines:
            if line.text.isdecimal() and len(line.text) < 5:
                alike[int(line.text) - index, line.size].append((index, line))
    for found in alike.values():
        height = median(line.baseline for _, line in found)
        level = [(index, line) for index, line in found if abs(line.baseline - height) < 2 * line.size]
        if len(level) >= max(3, 0.4 * len(pages)):
            yield from level


def _number_the_rest(pages: Sequence[Page], numbered: Sequence[int]) -> None:
    """A chapter's first page, or a picture's, has no number printed on it but counts all the same."""
    labels = {index: int(pages[index].label) for index in numbered if pages[index].label.isdecimal()}
    for index in set(range(len(pages))).difference(numbered) if numbered else ():
        nearest = numbered[min(bisect_left(numbered, index), len(numbered) - 1)]
        if nearest in labels and (number := labels[nearest] + index - nearest) > 0:
            pages[index].label = str(number)


def _in_margins(page: Page, index: int, body_size: float, pitch: float) -> Iterator[_Candidate]:
    bands = bands_of(page.lines)
    for edge, inwards in ((page.top, bands), (page.bottom, bands[::-1])):
        gaps = [abs(a[0].baseline - b[0].baseline) for a, b in pairwise(inwards[:4])]
        for depth, band in enumerate(inwards[:3]):
            text = " ".join(line.text for line in band)
            size = max(line.size for line in band)
            is_apart = any(gap > 1.35 * pitch * body_size for gap in gaps[depth:]) or size < body_size
            is_bare = bool(_NUMBER_ALONE.fullmatch(text))
            is_heading = (
                edge == page.top and max(band, key=lambda line: len(line.text)).size > 1.25 * body_size
            )
            is_sentence = (
                size >= body_size and SENTENCE_END.search(text) and not re.search("©|[Cc]opyright", text)
            )
            is_outside = abs(band[0].baseline - edge) > _MARGIN * (page.bottom - page.top)
            is_alone = len(bands) == 1 and size >= body_size and not page.picture_share
            if is_outside or (
                not is_bare and (is_heading or is_sentence or is_alone or (depth and not is_apart))
            ):
                break
            around = [line for other in inwards[: depth + 3] if other is not band for line in other]
            in_text = [line for line in band if any(_is_in_text(line, other, pitch) for other in around)]
            yield _Candidate(index, band, text, round(band[0].baseline - edge), is_apart, in_text)


def _is_in_text(line: Line, other: Line, pitch: float) -> bool:
    return (
        not _NUMBER_ALONE.fullmatch(line.text)
        and line.is_same_type(other)
        and abs(line.baseline - other.baseline) < 1.2 * max(pitch, 1.2) * line.size
        and line.left < other.right
        and other.left < line.right
        and count_words(f"{line.text} {other.text}") > 6
    )


def _recurs(candidate: _Candidate, alike: list[_Candidate], least: int, is_numbered: bool) -> bool:
    """Whether the same words stand in the same place on nearby pages, but for the page's own number."""
    at = bisect_left(alike, candidate.page, key=lambda other: other.page)
    may_differ = is_numbered and candidate.wording and not CHAPTER_LABEL.fullmatch(candidate.text)
    nearby = {
        other.page
        for other in alike[max(0, at - 4 * least) : at + 4 * least]
        if abs(other.slot - candidate.slot) <= 3
        and abs(other.page - candidate.page) <= _NEARBY_PAGES * (least - 1)
        and (other.text == candidate.text or may_differ)
    }
    return len(nearby) >= least


def _add_rest_of_slots(candidates: Sequence[_Candidate], running: set[int]) -> None:
    """A short chapter's title runs on too few pages to recur, but stands where the other heads do."""
    everything = Counter(candidate.slot for candidate in candidates)
    heads = [candidate for candidate in candidates if id(candidate) in running]
    known = Counter(head.slot for head in heads)
    types = {(head.slot, line.size) for head in heads for line in head.lines}
    running.update(
        id(candidate)
        for candidate in candidates
        if candidate.is_apart
        and known[candidate.slot] >= max(2, 0.4 * everything[candidate.slot])
        and all((candidate.slot, line.size) in types for line in candidate.lines)
    )


def _repeated_slanted_lines(pages: Sequence[Page], least: int) -> set[int]:
    counts = Counter(text for page in pages for text in {line.text for line in page.slanted})
    return {id(line) for page in pages for line in page.slanted if counts[line.text] >= least}


def _from_roman(numeral: str) -> int:
    values = [{"i": 1, "v": 5, "x": 10}[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
