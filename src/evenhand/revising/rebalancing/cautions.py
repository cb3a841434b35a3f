"""The reasons to leave an item's people as they are. Each errs on the side of leaving them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from evenhand.english.pronoun_pairs import PAIR
from evenhand.revising.rebalancing.items import NUMBER, WORD, Item
from evenhand.revising.rebalancing.words import grouped

_REASONS = {
    "body": "Sex may matter in it: it speaks of “{}”.",
    "dress": "Sex may matter in it: it speaks of “{}”.",
    "language": "It may ask about the words themselves: it speaks of “{}”.",
    "picture": "It may have a picture: it speaks of “{}”.",
    "real": "Its people may be real, or from a known work: it speaks of “{}”.",
}
_YEAR = re.compile(r"\b(?:[Ii]n|of|year|from|born)\s+1\d{3}\b(?!\s+[a-z]+s\b)|\d\s*(?:BCE?|AD|CE)\b")
_SHOWN = re.compile(
    r"\b(?:(?:the|this|these)\s+(?:picture|photo|photograph|image|drawing|figure)s?\s+(?:show|above|below)\w*"
    r"|(?:in|at|see|use)\s+(?:the|this)\s+(?:picture|photo|photograph|image|drawing|figure)"
    r"|as shown|fig\. ?\d|figure \d)",
    re.IGNORECASE,
)
_CREDITED = re.compile(
    r"\b(?:adapted|excerpt(?:ed)?|extract|taken|reprinted) from\b|©|\bby [A-Z]\w+ [A-Z]", re.M
)
_ONE_SEX = r"(?:boy|girl|man|woman)\b"
_AS_A_SEX = re.compile(
    rf"\b(?:(?:is|be|being|having) an?|each|every|per|average|typical|adult|healthy|year-old) {_ONE_SEX}"
    rf"|\b{_ONE_SEX} (?:or|and|to|than) (?:(?:an?|one|\d+) )?{_ONE_SEX}",
    re.IGNORECASE,
)
_OF_A_NAME = re.compile(r"\bletters?\b[^.?!]*\b(?:name|word)s?\b|\b(?:name|word)s?\b[^.?!]*\bletters?\b")
_BLANK = re.compile(r"_{2,}|\.{4,}|…{2,}|\[\s*\]")


def cautions(items: Sequence[Item], beside: Sequence[str]) -> Iterator[str]:
    """`beside` holds the items' other cells, such as their keys."""
    text = "\n\n".join((*(item.text for item in items), *beside))
    labels = " ".join(value for item in items for value in item.document.metadata.values() if len(value) < 40)
    has_numbers = bool(NUMBER.search(re.sub(r"(?m)^\W*\d+[.)]", "", "\n".join(it.text for it in items))))
    for word in WORD.findall(text):
        for kind, cues in _cues().items():
            is_cue = word.lower() in cues or word.lower().removesuffix("s") in cues
            if kind in _REASONS and is_cue and (kind != "real" or word[0].isupper()):
                yield _REASONS[kind].format(word)
        if word.lower().removesuffix("s") in _cues()["works"] and not has_numbers and not _has_passage(items):
            yield _REASONS["real"].format(word)
    for word in WORD.findall(labels):
        if word.lower() in _cues()["subjects"]:
            yield f"Sex, or who its people are, may matter in it: it is filed under “{word}”."
    phrases = {_AS_A_SEX: "body", _YEAR: "real", _CREDITED: "real", _SHOWN: "picture"}
    phrases |= {PAIR: "language", _OF_A_NAME: "language"}
    for pattern, kind in phrases.items():
        if found := pattern.search(text):
            yield _REASONS[kind].format(found[0])
    if any(_is_only_gendered_words(line) for line in text.split("\n")):
        yield "It may ask about the words themselves: an option or its key is a pronoun."
    if _BLANK.search(text) and not has_numbers:
        yield "It may ask about the words themselves: a blank may be for a pronoun."
    if not has_numbers and not re.search(r"\w \w+ \w+[.!]", re.sub(r"(?s)\?.*", "", items[0].text)):
        yield "It asks about people whom it does not introduce."


def _has_passage(items: Sequence[Item]) -> bool:
    return any(slot.role == "passage" for item in items for slot in item.document.slots)


def _is_only_gendered_words(line: str) -> bool:
    words = [word for word in WORD.findall(line) if len(word) > 1]
    pronouns = ("he", "she", "him", "her", "his", "hers", "himself", "herself")
    return 0 < len(words) < 5 and all(word.lower() in pronouns for word in words)


@cache
def _cues() -> dict[str, frozenset[str]]:
    return grouped("swaps/cautions.tsv")
