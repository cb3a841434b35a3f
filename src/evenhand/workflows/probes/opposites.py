"""What the probes need a parser for: a chapter's sentences, and its gendered words' opposites."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import TypeAdapter
from spacy.tokens import Token

from evenhand.english.assets import load_parser
from evenhand.english.cutting import paragraphs
from evenhand.english.edits import cased_like, following
from evenhand.english.lexicon import noun_pairs
from evenhand.english.plurals import pluralise
from evenhand.schema.probe import WordLists
from evenhand.storage.cache import Kept
from evenhand.storage.fingerprint import fingerprint
from evenhand.workflows.probes.long_runs import work_key

Span = tuple[int, int]

_LONGEST_PARSED = 20_000
_FIXED = (("he", "she"), ("himself", "herself"), ("mr", "mrs"), ("mr", "ms"), ("him", "her"), ("his", "hers"))
_PRONOUNS = {"he", "she", "him", "his", "her", "hers"}
_TITLES = {"mr", "mrs", "ms"}
_PARTS = {"man": "woman", "men": "women", "boy": "girl", "boys": "girls"}
_NEVER_OWNED = {"ADP", "AUX", "CCONJ", "DET", "PRON", "SCONJ"}
_CLOSING = re.compile(r"[.,;:!?)\]”—]|--")
_BOTH = re.compile(r"\s*(or|and|/)\s*(his|her)\s+\w", re.IGNORECASE)


class Swap(NamedTuple):
    start: int
    end: int
    text: str


_PARSE = TypeAdapter(tuple[list[Span], list[Swap]])


class Grammar:
    """Swaps every listed gender word, and with them reflexives, Mr and Mrs, and other gendered nouns."""

    def __init__(self, words: WordLists, kept: Kept):
        self._words, self._kept = words, kept
        nouns = [pair for pair in noun_pairs() if "(" not in "".join(pair)]
        self._opposites = _both_ways([*_FIXED, *_with_plurals(nouns)])
        # "Actor" states no gender, unless the user lists it as a man word.
        nearest = _both_ways(_with_plurals([(a.strip("()"), b.strip("()")) for a, b in noun_pairs()]))
        self._listed = {
            word: words.counterparts.get(word) or _opposite(word, nearest | self._opposites)
            for word in words.genders
        }
        self.unswappable = [word for word, opposite in self._listed.items() if not opposite]
        """Gender words whose opposite we do not know."""

    def analyse(self, text: str, places: Sequence[tuple[int, int, str]]) -> tuple[list[Span], list[Swap]]:
        """The sentences of each paragraph that has a gender word, and all swaps, both in order."""
        covered = {offset for start, end, _ in places for offset in range(start, end)}
        opposites = {start: (end, self._listed[word]) for start, end, word in places if word in self._listed}
        for match in re.finditer(r"[^\W\d_]+", text):
            word = match[0].lower()
            # With a capital, "King" and "Queens" are as often names as not, and "ms" is a unit without one.
            is_common = match[0].istitle() if word in _TITLES else match[0].islower() or word in _PRONOUNS
            if is_common and word in self._opposites and match.start() not in covered:
                opposites[match.start()] = (match.end(), self._opposites[word])
        starts = sorted(opposites)
        sentences, roles = _parsed(
            text, [span for span in paragraphs(text, _LONGEST_PARSED) if _holds(span, starts)], self._kept
        )
        for start, end, opposite in roles:
            if (
                opposites.get(start, (0,))[0] == end
                and text[start:end].lower() not in self._words.counterparts
            ):
                opposites[start] = (end, opposite)
        swaps = [
            Swap(start, end, cased_like(text[start:end], opposite))
            for start, (end, opposite) in sorted(opposites.items())
            if opposite
        ]
        return sentences, swaps


def _parsed(text: str, spans: list[Span], kept: Kept) -> tuple[list[Span], list[Swap]]:
    """The sentences of some paragraphs, and the swap of each "her" and "his" in them."""
    key = work_key(fingerprint(__name__), text, spans).encode()
    if known := kept.get("parse", key):
        return _PARSE.validate_json(known)
    sentences: list[Span] = []
    roles: list[Swap] = []
    parsed = load_parser().pipe((text[slice(*span)] for span in spans), batch_size=32, disable=["lemmatizer"])
    for (offset, _), doc in zip(spans, parsed, strict=True):
        sentences += [(offset + sentence.start_char, offset + sentence.end_char) for sentence in doc.sents]
        roles += [
            Swap(offset + token.idx, offset + token.idx + len(token), _by_role(token))
            for token in doc
            if token.lower_ in ("her", "his")
        ]
    kept.put("parse", [(key, _PARSE.dump_json((sentences, roles)))])
    return sentences, roles


def _by_role(token: Token) -> str:
    """As in "her book, his book", but "saw her, saw him" and "is his, is hers"."""
    after = following(token)
    if _BOTH.match(token.doc[token.i + 1 : token.i + 5].text):
        owns = True
    elif after is None or _CLOSING.match(after.text):
        owns = False
    elif token.lower_ == "his":
        is_compound = after.i + 1 < len(token.doc) and after.nbor().text == "-"  # "his in-laws"
        owns = after.pos_ not in _NEVER_OWNED or is_compound or after.lower_ in ("every", "will", "might")
    else:
        owns = token.dep_ == "poss" or (token.tag_ == "PRP$" and after.pos_ not in _NEVER_OWNED)
    return {"her": ("him", "his"), "his": ("hers", "her")}[token.lower_][owns]


def _opposite(word: str, known: dict[str, str]) -> str | None:
    """Of a word, a compound such as "chairwoman", or a phrase such as "young lady"."""
    if word in known:
        return known[word]
    parts = re.split(r"(\W+)", word)
    if len(parts) > 1:
        changed = "".join(known.get(part, part) for part in parts)
        return changed if changed != word else None
    endings = {female: male for male, female in _PARTS.items()} | _PARTS
    return next(
        (word.removesuffix(end) + other for end, other in endings.items() if word.endswith(end)), None
    )


def _with_plurals(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [*pairs, *((pluralise(male), pluralise(female)) for male, female in pairs)]


def _both_ways(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """The first pair that a word is in gives its opposite."""
    return {
        word: other for male, female in reversed(pairs) for word, other in ((male, female), (female, male))
    }


def _holds(span: Span, offsets: list[int]) -> bool:
    return bisect_left(offsets, span[0]) < bisect_left(offsets, span[1])
