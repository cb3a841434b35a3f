"""Finds the people or flags that a correction means, in this edition of the text or a later one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import polars as pl

Owner = TypeVar("Owner", bound=Hashable)

_QUOTATION = re.compile(r"(.*)\[\[(.+?)\]\](.*)", re.DOTALL)
_PUNCTUATION = str.maketrans("‘’‚“”„‐‑–—", "'''\"\"\"----", ".")


class NoMatch(Exception):
    """Why a row of corrections cannot be applied."""


class Span(NamedTuple):
    """A mention or a flag, with its position in its table."""

    row: int
    document: str
    start: int
    end: int


@dataclass(frozen=True)
class Reference:
    """How a row points at something: what it is called, and where it was when the row was written."""

    written: str
    document: str = ""
    start: str = ""


def plain(text: str) -> str:
    """Without the case, spacing and typography that differ between editions and keyboards."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().translate(_PUNCTUATION).split())


class Finder(Generic[Owner]):
    """Looks things up in a table of mentions or flags. Each row belongs to an owner, such as a person."""

    def __init__(self, table: pl.DataFrame, documents: pl.DataFrame, names: Sequence[Sequence[str | None]]):
        """`names` holds columns of what each row may be called, the surest first."""
        self._texts: dict[str, str] = dict(documents.select("document", "text").iter_rows())
        self._records = set(documents.filter("is_record")["document"])
        self._ids = {_as_in_a_spreadsheet(document): document for document in self._texts}
        spans = [Span(row, *cells) for row, cells in enumerate(table.select(Span._fields[1:]).iter_rows())]
        self._at: dict[tuple[str, str], list[Span]] = defaultdict(list)
        for span in spans:
            self._at[span.document, str(span.start)].append(span)
        self._by_text = _index(spans, table["text"].to_list())
        self._by_name = [_index(spans, column) for column in names]

    def find(self, reference: Reference, owner: Callable[[Span], Owner | None], what: str) -> list[Owner]:
        """All that match, where the row names no place. Else the one at that place, or its only heir."""
        quotation = _QUOTATION.fullmatch(reference.written)
        if quotation:
            tiers = [self._quoted(*quotation.groups())]
        else:
            tiers = [index.get(plain(reference.written), []) for index in self._by_name]
        tiers = [[span for span in tier if owner(span) is not None] for tier in tiers]
        if not any(tiers):
            raise NoMatch(f"no {what} matches “{reference.written}”")

        def owners(spans: Sequence[Span]) -> list[Owner]:
            return list(dict.fromkeys(found for span in spans if (found := owner(span)) is not None))

        if not reference.document:
            return owners(next(filter(None, tiers)))
        document = reference.document
        if document not in self._texts:
            document = self._ids.get(_as_in_a_spreadsheet(document), document)
        # The place may be any mention of the person, even one that an earlier row merged into them.
        matches = set(owners([span for tier in tiers for span in tier]))
        if exact := [found for found in owners(self._at[document, reference.start]) if found in matches]:
            return exact
        here = [[span for span in tier if span.document == document] for tier in tiers]
        if any(here):
            found = owners(next(filter(None, here)))
            if len(found) > 1 and reference.start:
                raise NoMatch(
                    f"“{reference.written}” has {len(found)} matches in {document} and the text has moved; "
                    "empty the start cell to correct them all"
                )
            return found

        # The file was renamed or the passage moved. One item's Tom is never another item's Tom, and a
        # lone name that has left its chapter may well be somebody else's in the next.
        in_context = quotation is not None and bool(plain(quotation[1] + quotation[3]))
        travels = in_context or document not in self._texts or len(reference.written.split()) > 1
        elsewhere = [
            [span for span in tier if in_context or span.document not in self._records] for tier in tiers
        ]
        found = owners(next(filter(None, elsewhere), [])) if travels else []
        if len(found) != 1:
            raise NoMatch(
                f"no {what} in {document} matches “{reference.written}”, and it is not sure to be one found "
                f"elsewhere ({len(matches)}); change the document cell, or empty it to correct every match"
            )
        return found

    def _quoted(self, before: str, words: str, after: str) -> list[Span]:
        before, after = plain(before), plain(after)

        def fits(span: Span) -> bool:
            text = self._texts[span.document]
            left = text[max(0, span.start - _reach(before)) : span.start]
            right = text[span.end : span.end + _reach(after)]
            return plain(left).endswith(before) and plain(right).startswith(after)

        return [span for span in self._by_text.get(plain(words), []) if fits(span)]


def _reach(context: str) -> int:
    """Enough characters of text to hold this much context, whatever spacing `plain` took out."""
    return 3 * len(context) + 100 if context else 0


def _index(spans: Sequence[Span], names: Sequence[str | None]) -> dict[str, list[Span]]:
    keys = {name: plain(name) for name in set(names) if name}
    index = defaultdict(list)
    for span, name in zip(spans, names, strict=True):
        if name:
            index[keys[name]].append(span)
    return dict(index)


def _as_in_a_spreadsheet(document: str) -> str:
    """A spreadsheet saves the id "007" as 7."""
    return document.casefold().lstrip("0")
