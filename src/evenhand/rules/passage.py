"""A parsed document with its people, arranged for the questions that rules ask."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, Token

from evenhand.english.lexicon import FIRST_PERSON
from evenhand.english.pronoun_pairs import pronoun_pairs
from evenhand.english.quotations import quotations
from evenhand.schema.documents import DEFINITION, Document, lies_in
from evenhand.schema.mentions import Mention

HE = frozenset({"he", "him", "his", "himself"})
SHE = frozenset({"she", "her", "hers", "herself"})

# Tales have over 3 of he and she in 100 words; history and news have under 2.
_STORY_PRONOUN_SHARE = 0.025
_STORY_MINIMUM_VERBS = 12
_STORY_REACH = 600
_LONGEST_ITEM = 200

_WORD = re.compile(r"\w+")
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
        self.document = document
        self.text = document.text
        self.doc = doc
        self.is_definition = bool(document.sections) and document.sections[0].kind == DEFINITION
        # "I" is whoever speaks, and says nothing of how the text words them.
        self.mentions = mentions = [mention for mention in mentions if mention.word not in FIRST_PERSON]
        self._starts = [mention.start for mention in mentions]
        self._chains: dict[str, list[Mention]] = defaultdict(list)
        self._descriptions: dict[str, list[Mention]] = defaultdict(list)
        for mention in mentions:
            self._chains[mention.person].append(mention)
            if mention.kind != "pronoun":
                self._descriptions[mention.person].append(mention)
        self._word_problems: dict[tuple[int, int], bool] = {}

    def mention(self, token: Token) -> Mention | None:
        index = bisect_right(self._starts, token.idx) - 1
        return self.mentions[index] if index >= 0 and token.idx < self.mentions[index].end else None

    def mentions_in(self, span: Span) -> Sequence[Mention]:
        if not len(span):
            return []
        return self.mentions[
            bisect_left(self._starts, span.start_char) : bisect_left(self._starts, span.end_char)
        ]

    def chain(self, token: Token) -> list[Mention]:
        """Every mention of the person whom a token refers to."""
        mention = self.mention(token)
        return self._chains[mention.person] if mention else []

    def descriptions(self, token: Token) -> list[Mention]:
        """The names and nouns of that chain."""
        mention = self.mention(token)
        return self._descriptions[mention.person] if mention else []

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
        pattern, end = _pattern(terms), 0
        present = _first_words(terms) & self._word_starts.keys()
        for start in sorted(start for word in present for start in self._word_starts[word]):
            if start >= end and (match := pattern.match(self.text, start)):
                end = match.end()
                if (span := self.doc.char_span(start, end)) is not None:
                    yield span

    def tokens(self, words: Iterable[str]) -> list[Token]:
        """Each token that is one of some words, in any letter case."""
        return [self.doc[int(index)] for index in np.flatnonzero(self._is_among("LOWER", words))]

    @cached_property
    def pairs(self) -> list[Span]:
        """ "He or she" and its like."""
        return pronoun_pairs(self.doc, self.text)

    def paragraph(self, token: Token) -> tuple[int, int]:
        index = bisect_right(self._breaks, token.idx)
        return self._breaks[index - 1], self._breaks[index]

    def item(self, token: Token) -> Span:
        """What is read as one question: a short record, else the token's paragraph."""
        is_whole = self.document.is_record and len(self.doc) <= _LONGEST_ITEM
        start, end = (0, len(self.text)) if is_whole else self.paragraph(token)
        span = self.doc.char_span(start, min(end, len(self.text)), alignment_mode="expand")
        return token.sent if span is None else span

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

    def among_events(self, token: Token) -> bool:
        """The text around a token tells of things that happened, if only between comments, as news does."""
        return bool(self._story_signs_around(token)[0].sum() >= _STORY_MINIMUM_VERBS)

    def in_story(self, token: Token) -> bool:
        """The narrative follows a few characters closely."""
        return self.in_narrative(token) and bool(
            self._story_signs_around(token)[2].mean() >= _STORY_PRONOUN_SHARE
        )

    def in_word_problem(self, token: Token) -> bool:
        """The text gives numbers and asks for another."""
        start, end = self.paragraph(token)
        if self.document.is_record:
            end = max(end, self.nearby(token, 0, 4).end_char)
        if (start, end) not in self._word_problems:
            question = " ".join(self.text[start:end].split())
            self._word_problems[start, end] = bool(_NUMBER.search(question) and _SUM.search(question))
        return self._word_problems[start, end]

    def describes_a_picture(self, token: Token) -> bool:
        """Captions and alt text are in the present tense, but about the one person shown."""
        section = self.document.section_at(token.idx)
        return section is not None and section.kind in ("caption", "alt-text")

    def is_quoted(self, offset: int) -> bool:
        return self.document.is_quoted(offset) or lies_in(self._quotations, offset)

    def _story_signs_around(self, token: Token) -> NDArray[np.bool_]:
        return self._story_signs[:, max(token.i - _STORY_REACH, 0) : token.i + _STORY_REACH]

    @cached_property
    def _quotations(self) -> list[tuple[int, int]]:
        return [(start, end) for start, end, _ in quotations(self.text)]

    @cached_property
    def _story_signs(self) -> NDArray[np.bool_]:
        """For each token: is it a past verb, a present verb, a gendered pronoun?"""
        signs = (("TAG", ["VBD"]), ("TAG", ["VBZ", "VBP"]), ("LOWER", HE | SHE))
        return np.array([self._is_among(attribute, values) for attribute, values in signs])

    def _is_among(self, attribute: str, values: Iterable[str]) -> NDArray[np.bool_]:
        hashes = np.array([self.doc.vocab.strings[value] for value in values], np.uint64)
        return np.isin(self.doc.to_array(attribute), hashes)

    @cached_property
    def _word_starts(self) -> dict[str, list[int]]:
        """Trying hundreds of terms at every word of a text took most of the rules' time."""
        starts = defaultdict(list)
        for word in _WORD.finditer(self.text):
            starts[word[0].lower()].append(word.start())
        return starts

    @cached_property
    def _breaks(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\n\s*\n", self.text)), len(self.text) + 1]


@cache
def _first_words(terms: tuple[str, ...]) -> set[str]:
    return {_WORD.findall(term.lower())[0] for term in terms}


@cache
def _pattern(terms: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = "|".join(sorted(terms, key=len, reverse=True))
    spelled = longest_first.replace("'", "['’]").replace(" ", r"(?:[ \t\xa0]+|[ \t\xa0]*\n[ \t\xa0]*)")
    # Without ASCII, "ſ" and "İ" would match letters that they do not fold to.
    return re.compile(rf"\b(?a:{spelled})\b", re.IGNORECASE)
