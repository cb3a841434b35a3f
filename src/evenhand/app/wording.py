"""The flags as a queue to work through, and what each one's rewrite would change."""

import json
import re
from typing import NamedTuple

import polars as pl

from evenhand import Audit
from evenhand.app.book import Book, Row

_SAME_FLAG = ("document", "start", "rule")
_DECISIONS = ("accept", "rewrite", "dismiss")


class Change(NamedTuple):
    """Words that stay, then words that go and those that take their place."""

    kept: str
    old: str = ""
    new: str = ""


class Rewrite(NamedTuple):
    start: int
    end: int
    changes: list[Change]

    @property
    def is_offered(self) -> bool:
        return len(self.changes) > 1

    @property
    def result(self) -> str:
        return " ".join("".join(change.kept + change.new for change in self.changes).split())


def queue(audit: Audit, original: Audit) -> pl.DataFrame:
    """Every flag in order. Its `decision` is null while it is open, and "dismissed" once it is gone."""
    gone = original.flags.with_columns(decision=pl.lit("dismissed"))
    return gone.update(audit.flags, on=_SAME_FLAG, include_nulls=True).with_row_index("number", 1)


def deciding_rows(audit: Audit, flag: Row) -> list[Row]:
    """The corrections that are about this flag alone."""
    return audit.corrections.filter(
        pl.col("action").is_in(_DECISIONS),
        (pl.col("action") == "rewrite") | pl.col("value").is_in([flag["rule"], ""]),
        document=flag["document"],
        start=str(flag["start"]),
    ).to_dicts()


def rewrite_of(book: Book, flag: Row) -> Rewrite:
    """Over the flag's sentence, and any later one that the change reaches."""
    text = book.texts[flag["document"]]
    edits = [(flag["start"] + a, flag["start"] + b, new) for a, b, new in json.loads(flag["edits"] or "[]")]
    if not edits and flag["suggestion"] is not None:  # a folder saved before flags had edits
        edits = [(flag["fix_start"], flag["fix_end"], flag["suggestion"])]
    start = at = min(flag["sentence_start"], flag["start"], *(edit[0] for edit in edits))
    end = max(flag["sentence_end"], flag["end"])
    changes = []
    for first, last, new in sorted(edits):
        changes.append(Change(text[at:first], text[first:last], new))
        at = last
    if at > end:
        stop = re.compile(r"[.!?\n]|$").search(text, at)
        end = stop.end() if stop else at
    end = max(at + len(text[at:end].rstrip()), flag["end"])
    return Rewrite(start, end, [*changes, Change(text[at:end])])
