"""Runs spaCy a paragraph at a time, so that no sentence crosses a blank line."""

import re
from collections.abc import Iterator

from spacy.tokens import Doc

from evenhand.english.assets import load_parser

MAX_PARAGRAPH = 5_000
PARAGRAPH_BREAK = re.compile(r"(?<=\S)[^\S\n]*\n[^\S\n]*\n\s*")
CUT_AFTER = (re.compile(r".*[.!?][\"'”’]?\s+(?=[A-Z\"“])", re.DOTALL), re.compile(r".*\s", re.DOTALL))


def parse(text: str) -> Doc:
    """A Doc with exactly this text. Texts never share a batch, whose shape could change how sums round."""
    docs = []
    for doc in load_parser().pipe(_paragraphs(text), batch_size=48):
        doc.tensor = doc.tensor[:0].copy()  # most of a Doc's memory, and nothing reads it
        docs.append(doc)
    return Doc.from_docs(docs, ensure_whitespace=False) if len(docs) > 1 else docs[0]


def _paragraphs(text: str) -> Iterator[str]:
    start = 0
    ends = [match.end() for match in PARAGRAPH_BREAK.finditer(text) if match.end() < len(text)]
    for end in [*ends, len(text)]:
        while end - start > MAX_PARAGRAPH:
            limit = start + MAX_PARAGRAPH
            cut = next((m.end() for pattern in CUT_AFTER if (m := pattern.match(text, start, limit))), limit)
            yield text[start:cut]
            start = cut
        yield text[start:end]
        start = end
