"""Telling text in another language from English, erring towards English."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from evenhand.english import wordlists
from evenhand.reading.blocks import Block
from evenhand.reading.source import Unreadable
from evenhand.schema.documents import OPTIONAL_PARTS, Document, LeftOut, Skipped

_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1dff\u3040-\ud7af]|[\u0370-\u03ff]{3,}")
_FEWEST_WORDS = 5
_FEWEST_WORDS_IN_A_BOOK = 12
_MANY_WORDS = 60
_CERTAINTY = 0.9

ReadAnyway = Callable[[], Iterator[Document | Skipped | LeftOut]]


class OtherLanguage(Unreadable):
    def __init__(self, language: str, read_anyway: ReadAnyway) -> None:
        super().__init__(not_english(language))
        self.read_anyway = read_anyway


@dataclass(frozen=True)
class Foreign(Skipped):
    """The only file given, whose text can be shown without reading it a second time."""

    read_anyway: ReadAnyway = field(repr=False)


def not_english(language: str) -> str:
    return (
        f"is in {language}, and only English can be audited; if that is wrong, add --include other-languages"
    )


def other_language(text: str, fewest_words: int = _FEWEST_WORDS) -> str | None:
    """The name of the text's language, if it is surely not English."""
    text = _sample(text)
    words = _WORD.findall(text)
    other_letters = 0 if text.isascii() else sum(map(len, _OTHER_SCRIPT.findall(text)))
    if other_letters > fewest_words and other_letters > sum(map(len, words)) / 2:
        return _identify(text, 0) or "another language"
    if english_share(words) >= 0.08:
        return None
    # Names say nothing of the language around them, and nor do the letters of a formula.
    common = [word for word in words if word.islower() or (text.isupper() and len(words) > 30)]
    if sum(len(word) > 1 for word in common) < fewest_words or len(common) < len(words) / 3:
        return None
    if len(common) >= _MANY_WORDS and english_share(words) < 0.02:
        return _identify(" ".join(common).lower(), _CERTAINTY) or _unnamed(" ".join(common).lower())
    language = _identify(" ".join(common).lower(), _CERTAINTY)
    return language if language and _identify(text.lower(), _CERTAINTY) else None


def language_of_whole(blocks: Sequence[Block]) -> str | None:
    """The language of a file that has next to no English."""
    text = _running_text(blocks)
    lacking = sum(len(block.text) for block in text) / 10
    for block in text:
        if english_share(_WORD.findall(_sample(block.text))) >= 0.15 and not other_language(block.text):
            lacking -= len(block.text)
            if lacking < 0:
                return None
    return other_language(" ".join(block.text for block in text))


def mark_languages(blocks: Sequence[Block]) -> None:
    """Set aside the paragraphs in other languages."""
    for block in _running_text(blocks):
        block.language = other_language(block.text, _FEWEST_WORDS_IN_A_BOOK)
        block.kind = "other-languages" if block.language else block.kind


def _running_text(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if not block.is_bookmark and block.kind not in OPTIONAL_PARTS]


def _sample(text: str) -> str:
    if len(text) < 6_000:
        return text
    return " ".join(text[at : at + 300] for at in range(0, len(text), len(text) // 20))


def english_share(words: Sequence[str]) -> float:
    markers = wordlists.words("english-markers.txt")
    return sum(map(markers.__contains__, map(str.lower, words))) / max(len(words), 1)


def _unnamed(text: str) -> str | None:
    """For a language that the model does not know, or text in an encoding that was misread."""
    return "another language" if dict(_identifier().rank(text))["en"] < 0.001 else None


def _identify(text: str, certainty: float) -> str | None:
    (code, first), (_, second), *_ = ranking = _identifier().rank(text)
    # Two close relatives, such as Spanish and Catalan, may share the odds.
    is_sure = first + second >= certainty and dict(ranking)["en"] <= (1 - certainty) / 10
    return _names()[code] if code != "en" and is_sure else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # Most English files never need it.

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(_names()))
    return identifier


@cache
def _names() -> dict[str, str]:
    return {row[0]: row[1] for row in wordlists.rows("languages.tsv")}
