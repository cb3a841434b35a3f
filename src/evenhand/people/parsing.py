"""Runs spaCy a paragraph at a time, so that no sentence crosses a blank line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from spacy.tokens import Doc

from evenhand.assets import load_parser

Item = TypeVar("Item")
MAX_PARAGRAPH = 5_000
PARAGRAPH_BREAK = re.compile(r"(?<=\S)[^\S\n]*\n[^\S\n]*\n\s*")
CUT_AFTER = (re.compile(r".*[.!?][\"'”’]?\s+(?=[A-Z\"“])", re.DOTALL), re.compile(r".*\s", re.DOTALL))


def parse(texts: Iterable[tuple[str, Item]]) -> Iterator[tuple[Doc, Item]]:
    """One Doc for each text, with exactly that text."""
    stream = (
        (paragraph, (number, item))
        for number, (text, item) in enumerate(texts)
        for paragraph in _paragraphs(text)
    )
    parsed = load_parser().pipe(stream, as_tuples=True, batch_size=48)
    for _, group in groupby(parsed, key=lambda pair: pair[1][0]):
        docs, items = [], []
        for doc, (_, item) in group:
            doc.tensor = doc.tensor[:0].copy()  # most of a Doc's memory, and nothing reads it
            docs.append(doc)
            items.append(item)
        if len(docs) > 1:
            docs = [Doc.from_docs(docs, ensure_whitespace=False)]
        yield docs[0], items[0]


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
