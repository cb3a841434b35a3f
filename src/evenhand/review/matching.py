"""Finds the people or flags that a correction means, in this edition of the text or a later one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

import polars as pl

from evenhand.schema.chunks import Chunk

Owner = TypeVar("Owner", bound=Hashable)

QUOTATION = re.compile(r"(.*)\[\[(.+?)\]\](.*)", re.DOTALL)
_PUNCTUATION = str.maketrans("‘’‚“”„‐‑–—", "'''\"\"\"----", ".")


class NoMatch(Exception):
    """Why a row of corrections cannot be applied."""


class Span(NamedTuple):
    """A mention or a flag, with its position in its table and what it belongs to: its person or its rule."""

    row: int
    document: str
    of: str
    in_record: bool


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
    """Looks some references up in the mentions or the flags. Each row belongs to an owner, such as a person.

    It is shown the table chunk by chunk, and keeps only the rows that match.
    """

    def __init__(self, references: Iterable[Reference]):
        references = list(references)
        self._quotations: dict[str, list[re.Match[str]]] = defaultdict(list)
        self._names: set[str] = set()
        for written in {reference.written for reference in references}:
            if quotation := QUOTATION.fullmatch(written):
                self._quotations[plain(quotation[2])].append(quotation)
            else:
                self._names.add(plain(written))
        self._places = {(_as_in_a_spreadsheet(item.document), item.start) for item in references}
        self._documents: set[str] = set()
        self._ids: dict[str, str] = {}
        self._at: dict[tuple[str, str], list[Span]] = defaultdict(list)
        self._quoted: dict[str, list[Span]] = defaultdict(list)
        self._named: dict[int, dict[str, list[Span]]] = {}

    def search(self, chunk: Chunk, table: pl.DataFrame, of: str, names: Sequence[str]) -> None:
        """`names` are the columns of what each row may be called, the surest first."""
        wanted = {document for document, _ in self._places}
        here = [name for name in chunk.documents["document"] if _as_in_a_spreadsheet(name) in wanted]
        self._documents.update(here)
        self._ids |= {_as_in_a_spreadsheet(document): document for document in here}
        records = chunk.documents.filter("is_record")["document"]
        table = table.with_columns(in_record=pl.col("document").is_in(records.implode()))
        span = ("row", "document", of, "in_record")

        starts = list({start for _, start in self._places})
        placed = table.filter(pl.col("document").is_in(here), pl.col("start").cast(pl.String).is_in(starts))
        for start, *cells in placed.select("start", *span).iter_rows():
            self._at[cells[1], str(start)].append(Span(*cells))
        for tier, column in enumerate(names):
            found = self._named.setdefault(tier, defaultdict(list))
            for key, *cells in _called(table, column, self._names).select("key", *span).iter_rows():
                found[key].append(Span(*cells))
        candidates = _called(table, "text", self._quotations).select("key", "start", "end", *span)
        for key, start, end, *cells in candidates.iter_rows():
            for quotation in self._quotations[key]:
                if fits(quotation, chunk.texts[cells[1]], start, end):
                    self._quoted[quotation.string].append(Span(*cells))

    def matches(self) -> Iterator[Span]:
        """Every row that `find` may ask the owner of."""
        yield from chain.from_iterable(self._at.values())
        for index in (self._quoted, *self._named.values()):
            yield from chain.from_iterable(index.values())

    def called(self, name: str) -> list[Span]:
        """Every row that may go by this name, wherever it is."""
        return [span for index in self._named.values() for span in index.get(plain(name), [])]

    def find(self, reference: Reference, owner: Callable[[Span], Owner | None], what: str) -> list[Owner]:
        """All that match, where the row names no place. Else the one at that place, or its only heir."""
        quotation = QUOTATION.fullmatch(reference.written)
        if quotation:
            tiers = [self._quoted[reference.written]]
        else:
            tiers = [index.get(plain(reference.written), []) for index in self._named.values()]
        tiers = [[span for span in tier if owner(span) is not None] for tier in tiers]
        if not any(tiers):
            raise NoMatch(f"no {what} matches “{reference.written}”")

        def owners(spans: Sequence[Span]) -> list[Owner]:
            return list(dict.fromkeys(found for span in spans if (found := owner(span)) is not None))

        if not reference.document:
            return owners(next(filter(None, tiers)))
        document = reference.document
        if document not in self._documents:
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
        travels = in_context or document not in self._documents or len(reference.written.split()) > 1
        elsewhere = [[span for span in tier if in_context or not span.in_record] for tier in tiers]
        found = owners(next(filter(None, elsewhere), [])) if travels else []
        if len(found) != 1:
            raise NoMatch(
                f"no {what} in {document} matches “{reference.written}”, and it is not sure to be one found "
                f"elsewhere ({len(matches)}); change the document cell, or empty it to correct every match"
            )
        return found


def with_names(chunk: Chunk) -> pl.DataFrame:
    """A mention goes by its person's name, and a name also by how it is written, with or without a title."""
    mentions = chunk.read("mentions", "document", "start", "end", "text", "kind", "titles", "person", "name")
    mentions = mentions.with_columns(
        pl.col("titles").list.join("\n"), written=pl.when(pl.col("kind") == "name").then("text")
    )
    forms = mentions.select("written", "titles").drop_nulls().unique()
    untitled = [_untitled(written, titles.split("\n")) for written, titles in forms.iter_rows()]
    forms = forms.with_columns(untitled=pl.Series(untitled, dtype=pl.String))
    return mentions.join(forms, on=["written", "titles"], how="left", maintain_order="left")


def _untitled(name: str, titles: list[str]) -> str | None:
    """ "Ada Okafor" for "Dr. Ada Okafor". A title is all that tells Mr. from Mrs. Okafor, so that stays."""
    words = [word for word in name.split() if word.lower().rstrip(".") not in filter(None, titles)]
    return " ".join(words) if len(words) > 1 else None


def _called(table: pl.DataFrame, column: str, wanted: Container[str]) -> pl.DataFrame:
    """The rows whose cell, made `plain`, is wanted. That is their `key`."""
    keys = {name: key for name in table[column].unique() if name and (key := plain(name)) in wanted}
    key_of = pl.col(column).replace_strict(keys, default=None, return_dtype=pl.String)
    return table.with_columns(key=key_of).drop_nulls("key")


def fits(quotation: re.Match[str], text: str, start: int, end: int) -> bool:
    before, after = _context(quotation[1]), _context(quotation[3])
    if not plain(text[max(0, start - _reach(before)) : start]).endswith(before):
        return False
    return plain(text[end : end + _reach(after)]).startswith(after)


_context = lru_cache(maxsize=10_000)(plain)


def _reach(context: str) -> int:
    """Enough characters of text to hold this much context, whatever spacing `plain` took out."""
    return 3 * len(context) + 100 if context else 0


def _as_in_a_spreadsheet(document: str) -> str:
    """A spreadsheet saves the id "007" as 7."""
    return document.casefold().lstrip("0")
