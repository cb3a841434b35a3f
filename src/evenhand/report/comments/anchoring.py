"""A comment, and its place in the raw text of the source file."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.english.anchoring import Lettered, Span

AUTHOR = "Evenhand"


@dataclass(frozen=True)
class Comment:
    """What to say about the audited text from `start` to `end`."""

    start: int
    end: int
    text: str


def anchor(comments: Sequence[Comment], audited: str, source: str) -> list[Span | None]:
    """The span of `source` that each comment is about, where that is certain."""
    ours, theirs = Lettered(audited), Lettered(source)
    spans: list[Span | None] = []
    for comment in comments:
        first, last = ours.within(comment.start, comment.end)
        found = ours.find_in(theirs, first, last)
        spans.append(None if found is None else theirs.stretch(found, found + last - first))
    return spans
