"""Finds "he or she", "his/her", "s/he" and their like."""

import re

from spacy.tokens import Doc, Span

_FORMS = (
    ("he", "she"),
    ("him", "her"),
    ("his", "hers"),
    ("his", "her"),
    ("himself", "herself"),
    ("him-?", "herself"),
)


def _either_order(male: str, female: str) -> str:
    return "|".join(
        rf"{first}(?:\s*/\s*{second}|\s+(?:and/)?or\s+{second}|\s*\(\s*(?:or\s+)?{second}\s*\)|,\s+or\s+{second},)"
        for first, second in ((male, female), (female, male))
    )


PAIR = re.compile(
    rf"(?<![\w/])(?:s\s?/\s?he|\(s\)he|{'|'.join(_either_order(*forms) for forms in _FORMS)})(?![\w/])",
    re.IGNORECASE,
)


def pronoun_pairs(doc: Doc, text: str) -> list[Span]:
    """`text` is the Doc's, which spaCy would put together again token by token."""
    spans = (doc.char_span(*match.span(), alignment_mode="expand") for match in PAIR.finditer(text))
    return [span for span in spans if span is not None]
