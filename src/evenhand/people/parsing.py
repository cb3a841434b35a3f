"""Runs spaCy a paragraph at a time, so that no sentence crosses a blank line."""

from spacy.tokens import Doc

from evenhand.english.assets import load_parser
from evenhand.english.cutting import paragraphs

MAX_PARAGRAPH = 5_000


def parse(text: str) -> Doc:
    """A Doc with exactly this text. Texts never share a batch, whose shape could change how sums round."""
    docs = []
    pieces = (text[start:end] for start, end in paragraphs(text, MAX_PARAGRAPH))
    for doc in load_parser().pipe(pieces, batch_size=48):
        doc.tensor = doc.tensor[:0].copy()  # most of a Doc's memory, and nothing reads it
        docs.append(doc)
    return Doc.from_docs(docs, ensure_whitespace=False) if len(docs) > 1 else docs[0]
