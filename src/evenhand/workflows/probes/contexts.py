"""Finds the pairs of a gender word and an interest word, in sentences and in windows of tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import polars as pl

from evenhand.english.cutting import breaks
from evenhand.schema.probe import PAIRS, WordLists
from evenhand.workflows.probes.corpus import Chapter
from evenhand.workflows.probes.opposites import Grammar, Span, Swap

_WORD = re.compile(r"\w+(?:['’.,-]\w+)*")
_SPACE = r"(?:[^\S\n]*\n[^\S\n]*|[^\S\n]+|-)"

Measure = Callable[[str], int]
"""How many tokens a text takes."""


class Place(NamedTuple):
    """Where a listed word stands."""

    start: int
    end: int
    word: str


@dataclass(frozen=True, eq=False)
class Context:
    """A sentence or a window. All offsets but `start`, which is in the chapter, count from its beginning."""

    chapter: Chapter
    start: int
    text: str
    gender_words: list[Place]
    interest_words: list[Place]
    swaps: list[Swap]

    @cached_property
    def swapped(self) -> str:
        pieces, done = [], 0
        for swap in self.swaps:
            pieces += [self.text[done : swap.start], swap.text]
            done = swap.end
        return "".join([*pieces, self.text[done:]])

    def swaps_word(self, place: Place) -> bool:
        return any(swap.start == place.start for swap in self.swaps)

    def in_swapped(self, place: Place) -> Place:
        def moved(offset: int) -> int:
            return offset + sum(
                len(swap.text) - swap.end + swap.start for swap in self.swaps if swap.end <= offset
            )

        return Place(moved(place.start), moved(place.end), place.word)

    def distance(self, one: Place, other: Place) -> int:
        """In words: neighbours are 1 apart."""
        left, right = sorted((one, other))
        starts = self._word_starts
        return max(1, bisect_right(starts, right.start) - bisect_left(starts, left.end))

    @cached_property
    def _word_starts(self) -> list[int]:
        return [match.start() for match in _WORD.finditer(self.text)]


class Pair(NamedTuple):
    context: Context
    gender_word: Place
    interest_word: Place


class Finder:
    """Finds listed words whole, in any case, and the longest where several fit."""

    def __init__(self, words: WordLists):
        self._listed = sorted((*words.genders, *words.categories), key=len, reverse=True)
        patterns = (
            _SPACE.join(re.escape(part).replace("'", "['’]") for part in word.split())
            for word in self._listed
        )
        # An empty group marks which one matched. "Won't" is not "won".
        either = "|".join(f"{pattern}()" for pattern in patterns)
        self._pattern = re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_]|['’]t\b)", re.IGNORECASE)

    def __call__(self, text: str) -> list[Place]:
        return [
            Place(*match.span(), self._listed[(match.lastindex or 1) - 1])
            for match in self._pattern.finditer(text)
        ]


class Marked:
    """A chapter with its listed words, from which contexts are cut."""

    def __init__(self, chapter: Chapter, places: list[Place], words: WordLists, grammar: Grammar):
        self._chapter, self._text = chapter, chapter.text
        self._gender_words = [place for place in places if place.word in words.genders]
        self._interest_words = [place for place in places if place.word in words.categories]
        self._sentences, self._swaps = grammar.analyse(self._text, places)

    def sentence_pairs(self, measure: Measure, limit: int) -> Iterator[Pair]:
        for span in self._sentences:
            if self._has_pair(span):
                for context in self._fitted(span, measure, limit):
                    yield from _pairs(context)

    def window_pairs(self, measure: Measure, limit: int, max_distance: int) -> Iterator[Pair]:
        for span in self._windows(measure, limit):
            if self._has_pair(span):
                for context in self._fitted(span, measure, limit):
                    yield from (
                        pair for pair in _pairs(context) if context.distance(*pair[1:]) <= max_distance
                    )

    def _windows(self, measure: Measure, limit: int) -> Iterator[Span]:
        """Whole sentences, as many as fit. Windows do not overlap, so a word is in just one."""
        edges = [0, *breaks(self._text, "sentence"), len(self._text)]
        frame = measure("")
        # In the window, each sentence follows a space and is followed by whatever ends its paragraph.
        sizes = (
            max(measure(f" {text}".removesuffix(" ")) for text in (context.text, context.swapped)) - frame
            for context in map(self._context, pairwise(edges))
        )
        totals = [0, *accumulate(sizes)]
        first = 0
        while first < len(edges) - 1:
            last = max(first + 1, bisect_right(totals, totals[first] + limit - frame) - 1)
            yield edges[first], edges[last]
            first = last

    def _fitted(self, span: Span, measure: Measure, limit: int) -> Iterator[Context]:
        """Halves what is too long for a model, such as a table read as one sentence."""
        text = self._text[slice(*span)]
        start, end = span[1] - len(text.lstrip()), span[0] + len(text.rstrip())
        context = self._context((start, end))
        if max(measure(context.text), measure(context.swapped)) <= limit:
            yield context
            return
        middle = len(context.text) // 2
        cuts = breaks(context.text, "sentence") or breaks(context.text, "word") or [middle]
        cut = start + min(cuts, key=lambda at: abs(at - middle))
        for half in ((start, cut), (cut, end)):
            if self._has_pair(half):
                yield from self._fitted(half, measure, limit)

    def _has_pair(self, span: Span) -> bool:
        return bool(_within(self._gender_words, span) and _within(self._interest_words, span))

    def _context(self, span: Span) -> Context:
        return Context(
            self._chapter,
            span[0],
            self._text[slice(*span)],
            [Place(*item) for item in _within(self._gender_words, span)],
            [Place(*item) for item in _within(self._interest_words, span)],
            [Swap(*item) for item in _within(self._swaps, span)],
        )


def table(pairs: Iterable[Pair], words: WordLists, periods: dict[str, str]) -> pl.DataFrame:
    def row(number: int, context: Context, gendered: Place, interest: Place) -> tuple[object, ...]:
        chapter, start = context.chapter, context.chapter.start + context.start
        section = chapter.document.section_at(start + gendered.start)
        return (
            *(number, chapter.document.id, chapter.name, section and section.page, periods[chapter.name]),
            *(start, context.text, context.swapped),
            *(words.genders[gendered.word], gendered.word, gendered.start, gendered.end),
            *(words.categories[interest.word], interest.word, interest.start, interest.end),
            context.distance(gendered, interest),
        )

    return pl.DataFrame([row(number, *pair) for number, pair in enumerate(pairs)], PAIRS, orient="row")


def _pairs(context: Context) -> Iterator[Pair]:
    return (Pair(context, one, other) for one in context.gender_words for other in context.interest_words)


def _within(items: Sequence[tuple[int, int, str]], span: Span) -> list[tuple[int, int, str]]:
    first, last = (bisect_left(items, edge, key=lambda item: item[0]) for edge in span)
    return [
        (start - span[0], end - span[0], text) for start, end, text in items[first:last] if end <= span[1]
    ]
