"""A parsed document with its people, arranged for the questions that rules ask."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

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
    r"\b(?:how (?:many|much|long|far|fast|old|tall|high)|what (?:is|was|will be|are|were) (?:the|his|her)"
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

    def in_story(self, token: Token) -> bool:
        """The text around a token tells, in the past tense, what some characters did."""
        around = self.doc[max(token.i - _STORY_REACH, 0) : token.i + _STORY_REACH]
        tags = [word.tag_ for word in around]
        past, present = tags.count("VBD"), tags.count("VBZ") + tags.count("VBP")
        pronouns = sum(word.lower_ in HE or word.lower_ in SHE for word in around)
        return past >= max(_STORY_MINIMUM_VERBS, present) and pronouns >= _STORY_PRONOUN_SHARE * len(around)

    def in_word_problem(self, token: Token) -> bool:
        """The text gives numbers and asks for another."""
        start, end = self.paragraph(token)
        ahead = self.nearby(token, 0, 4)
        question = self.text[start : max(end, ahead.end_char) if self._document.is_record else end]
        return bool(_NUMBER.search(question) and _SUM.search(question))

    def is_quoted(self, offset: int) -> bool:
        return self._document.is_quoted(offset) or any(
            start <= offset < end for start, end in self._quotations
        )

    @cached_property
    def _quotations(self) -> list[tuple[int, int]]:
        return quotations(self.text)

    @cached_property
    def _breaks(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\n\s*\n", self.text)), len(self.text) + 1]
