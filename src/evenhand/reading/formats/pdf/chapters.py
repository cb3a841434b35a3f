"""Finding the chapters of a PDF that has no outline.

School books set songs, tasks and single words in large type, and often draw their titles as pictures.
So size alone opens no chapter, and a file without better evidence is one chapter.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from evenhand.reading.chapters import CHAPTER_LABEL
from evenhand.reading.formats.pdf.page import Page
from evenhand.reading.formats.pdf.paragraphs import Paragraph

_NOUNS = ("chapter", "lesson", "unit", "module")
_NUMBERED = re.compile(r"(\d{1,2})[.:]?(?: |$)")
_TOP_OF_PAGE = 0.35


class Chapters:
    def __init__(self, paragraphs: Sequence[Paragraph], pages: Sequence[Page], body_size: float) -> None:
        self._pages, self._body_size = pages, body_size
        self._headings = [paragraph for paragraph in paragraphs if paragraph.level]
        self._first_on_page = {paragraph.page: paragraph for paragraph in reversed(paragraphs)}
        alike: defaultdict[int, list[Paragraph]] = defaultdict(list)
        for heading in self._headings:
            alike[heading.level].append(heading)
        self._title_styles = {level: each for level, each in sorted(alike.items()) if self._are_titles(each)}

    def titles(self) -> dict[Paragraph, str]:
        """Each chapter's title, by its first paragraph."""
        labelled = [self._labelled(noun) for noun in _NOUNS]
        openings = next((found for found in labelled if len(found) > 1), [])
        named = [heading for found in labelled for heading in found if not heading.page]
        if not openings and not named:
            openings = next(filter(self._open_chapters, self._title_styles.values()), [])
        if openings:
            return {self._start(heading): self._title(heading) for heading in openings}
        named += [each[0] for each in self._title_styles.values() if not each[0].page]
        return {self._first_on_page[0]: self._title(named[0])} if named else {}

    def _is_at_top(self, heading: Paragraph) -> bool:
        page = self._pages[heading.page]
        return heading.first.baseline < page.top + _TOP_OF_PAGE * (page.bottom - page.top)

    def _are_titles(self, alike: Sequence[Paragraph]) -> bool:
        """Titles head their pages and differ, unlike "Let us read"."""
        at_top = sum(map(self._is_at_top, alike))
        is_large = alike[0].first.size > 1.3 * self._body_size
        return is_large and min(at_top, len({heading.text for heading in alike})) > 0.85 * len(alike)

    def _labelled(self, noun: str) -> list[Paragraph]:
        """Headings such as "Unit 3". Those that crowd one page are a list, and a repeat is a running head."""
        on_page: defaultdict[int, list[tuple[str, Paragraph]]] = defaultdict(list)
        for heading in self._headings:
            if (label := CHAPTER_LABEL.match(heading.text)) and label[1].lower() == noun:
                on_page[heading.page].append((label[2].lower(), heading))
        most = 2 if len(on_page) > 1 or len(self._pages) < 3 else 1
        found = [
            ("", None),
            *(each for entries in on_page.values() if len(entries) <= most for each in entries),
        ]
        return [heading for (before, _), (number, heading) in pairwise(found) if heading and number != before]

    def _open_chapters(self, alike: Sequence[Paragraph]) -> bool:
        if len({heading.page for heading in alike}) < max(len(alike), 2):
            return False
        numbers = [int(match[1]) for heading in alike if (match := _NUMBERED.match(heading.text))]
        is_counted = len(numbers) == len(alike) and all(b == a + 1 for a, b in pairwise(numbers))
        after_title_page = min(heading.level for heading in self._headings if heading.page)
        is_largest = alike[0].level == after_title_page and alike[0].first.size > 1.5 * self._body_size
        is_opened_by_a_larger = any(
            not other.page and other.level < alike[0].level for other in self._headings
        )
        has_title_page = not self._pages[0].main_size
        stand_first = all(self._first_on_page[heading.page].level for heading in alike)
        return stand_first and (is_counted or is_largest) and (has_title_page or not is_opened_by_a_larger)

    def _start(self, heading: Paragraph) -> Paragraph:
        first = self._first_on_page[heading.page]
        return first if self._is_at_top(heading) and first.level else heading

    def _title(self, heading: Paragraph) -> str:
        """With the title that stands beside it, if the heading is only a number."""
        label = heading.text.rstrip(".:")
        beside = [
            other
            for other in self._headings
            if other.page == heading.page
            and other is not heading
            and -3 < (other.first.baseline - heading.first.baseline) / other.first.size < 8
        ]
        if not beside or not (CHAPTER_LABEL.fullmatch(label) or label.isdigit()):
            return heading.text
        uses = Counter(other.level for other in self._headings)
        title = min(
            beside,
            key=lambda other: (other.level not in self._title_styles, uses[other.level] > 1, other.level),
        )
        return f"{label}: {title.text}"
