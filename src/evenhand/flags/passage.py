"""A parsed document with its people, arranged for the questions that rules ask."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, Token

from evenhand.flags.quotations import quotations
from evenhand.model.documents import Document
from evenhand.model.mentions import Mention

HE = frozenset({"he", "him", "his", "himself"})
SHE = frozenset({"she", "her", "hers", "herself"})

# Tales have over 3 of he and she in 100 words; history and news have under 2.
_STORY_PRONOUN_SHARE = 0.025
_STORY_MINIMUM_VERBS = 12
_STORY_REACH = 600

_NUMBER = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|dozen|half)\b", re.I
)
_SUM = re.compile(
    r"\b(?:how (?:many|much|long|far|fast|old|tall|high)"
    r"|what (?:is|was|will be|are|were) (?:the|his|her|their)"
    r"|what (?:fraction|percent|time)|find (?:the|his|her)|calculate|work out)\b",
    re.IGNORECASE,
)


class Passage:
    def __init__(self, document: Document, doc: Doc, mentions: Sequence[Mention]) -> None:
        self._document = document
        self.text = document.text
        self.doc = doc
        self.mentions = mentions
        self._starts = [mention.start for mention in mentions]
        self._chains: dict[str, list[Mention]] = defaultdict(list)
        for mention in mentions:
            self._chains[mention.person].append(mention)

    def mention(self, token: Token) -> Mention | None:
        index = bisect_right(self._starts, token.idx) - 1
        return self.mentions[index] if index >= 0 and token.idx < self.mentions[index].end else None

    def chain(self, token: Token) -> list[Mention]:
        """Every mention of the person whom a token refers to."""
        mention = self.mention(token)
        return self._chains[mention.person] if mention else []

    def head(self, mention: Mention) -> Token:
        span = self.doc.char_span(mention.start, mention.end, alignment_mode="expand")
        assert span is not None
        return span.root

    def matches(self, pattern: re.Pattern[str]) -> Iterator[Span]:
        """The matches that begin and end where tokens do."""
        for match in pattern.finditer(self.text):
            if (span := self.doc.char_span(*match.span())) is not None:
                yield span

    def terms(self, terms: tuple[str, ...]) -> Iterator[Span]:
        """Each use of a listed word or phrase, in any letter case and across a line break."""
        return self.matches(_pattern(terms))

    def paragraph(self, token: Token) -> tuple[int, int]:
        index = bisect_right(self._breaks, token.idx)
        return self._breaks[index - 1], self._breaks[index]

    def nearby(self, token: Token, before: int, after: int = 0) -> Span:
        """A token's sentence with so many others on each side."""
        start, end = token.sent.start, token.sent.end
        for _ in range(before):
            start = self.doc[max(start - 1, 0)].sent.start
        for _ in range(after):
            end = self.doc[min(end, len(self.doc) - 1)].sent.end
        return self.doc[start:end]

    def in_narrative(self, token: Token) -> bool:
        """The text around a token tells what happened, as history, news and tales do."""
        past, present, _ = self._story_signs_around(token).sum(axis=1)
        return bool(past >= max(_STORY_MINIMUM_VERBS, present))

    def in_story(self, token: Token) -> bool:
        """The narrative follows a few characters closely."""
        return self.in_narrative(token) and bool(
            self._story_signs_around(token)[2].mean() >= _STORY_PRONOUN_SHARE
        )

    def in_word_problem(self, token: Token) -> bool:
        """The text gives numbers and asks for another."""
        start, end = self.paragraph(token)
        ahead = self.nearby(token, 0, 4)
        question = self.text[start : max(end, ahead.end_char) if self._document.is_record else end]
        return bool(_NUMBER.search(question) and _SUM.search(" ".join(question.split())))

    def describes_a_picture(self, token: Token) -> bool:
        """Captions and alt text are in the present tense, but about the one person shown."""
        sections = self._document.sections
        index = bisect_right(sections, token.idx, key=lambda section: section.start) - 1
        return index >= 0 and sections[index].kind in ("caption", "alt-text")

    def is_quoted(self, offset: int) -> bool:
        return self._document.is_quoted(offset) or any(
            start <= offset < end for start, end in self._quotations
        )

    def _story_signs_around(self, token: Token) -> NDArray[np.bool_]:
        return self._story_signs[:, max(token.i - _STORY_REACH, 0) : token.i + _STORY_REACH]

    @cached_property
    def _quotations(self) -> list[tuple[int, int]]:
        return quotations(self.text)

    @cached_property
    def _story_signs(self) -> NDArray[np.bool_]:
        """For each token: is it a past verb, a present verb, a gendered pronoun?"""
        tags, words = self.doc.to_array(["TAG", "LOWER"]).T
        signs = ((tags, ["VBD"]), (tags, ["VBZ", "VBP"]), (words, HE | SHE))
        strings = self.doc.vocab.strings
        return np.array(
            [
                np.isin(column, np.array([strings[sign] for sign in wanted], np.uint64))
                for column, wanted in signs
            ]
        )

    @cached_property
    def _breaks(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\n\s*\n", self.text)), len(self.text) + 1]


@cache
def _pattern(terms: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = "|".join(sorted(terms, key=len, reverse=True))
    spelled = longest_first.replace("'", "['’]").replace(" ", r"(?:[ \t\xa0]+|[ \t\xa0]*\n[ \t\xa0]*)")
    # Without ASCII, "ſ" and "İ" would match letters that they do not fold to.
    return re.compile(rf"\b(?a:{spelled})\b", re.IGNORECASE)
