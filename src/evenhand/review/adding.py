"""Makes mentions of words that a reviewer says the models missed. Nothing is parsed, so they have no role."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

import polars as pl

from evenhand.english import lexicon
from evenhand.english.cutting import breaks
from evenhand.review.matching import QUOTATION, fits
from evenhand.schema.chunks import Chunk, Tables
from evenhand.schema.mention_columns import MENTIONS
from evenhand.schema.mentions import Kind, Mention
from evenhand.storage.scratch import Scratch

OFFERED = "#added-"
"""In the id of a person who counts only once a row has added them."""

_OPENS_A_SENTENCE = re.compile(r"""(?:^|[.!?:\n"“])\s*$""")
_LONGEST_SENTENCE = 400


def with_offered(tables: Tables, quoted: Collection[str], cast: Collection[str], scratch: Scratch) -> Tables:
    """The tables, with a person for each place outside the mentions that has such a word or a cast's name."""
    if not quoted and not cast:
        return tables
    quotations = [match for written in quoted if (match := QUOTATION.fullmatch(written))]
    chunks = (_with_offered(chunk, quotations, cast) for chunk in tables.chunks())
    return replace(tables, mentions=scratch.joined(chunks))


def _with_offered(chunk: Chunk, quotations: Sequence[re.Match[str]], cast: Collection[str]) -> pl.DataFrame:
    mentions = chunk.read("mentions").drop("row")
    spans = mentions.select("document", "start", "end", "sentence_start", "sentence_end")
    taken = spans.rows_by_key("document")
    offered = [
        attrgetter(*MENTIONS)(mention)
        for document, text in chunk.texts.items()
        for mention in _offered(document, text, _places(text, quotations, cast), taken.get(document, []))
    ]
    order = {document: number for number, document in enumerate(chunk.texts)}
    both = pl.concat(
        [mentions, pl.DataFrame(offered, schema=MENTIONS, orient="row").select(mentions.columns)]
    )
    return both.sort(pl.col("document").replace_strict(order), "start", maintain_order=True)


def _pattern(words: str) -> str:
    return (
        r"(?<!\w)"
        + r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words.split())
        + r"(?!\w)"
    )


def _places(
    text: str, quotations: Sequence[re.Match[str]], cast: Collection[str]
) -> Iterator[tuple[int, int]]:
    for quotation in quotations:
        # Without a context to go by, Rose is not every rose.
        is_exact = not (quotation[1] + quotation[3]).strip() and not quotation[2].islower()
        for match in re.finditer(_pattern(quotation[2]), text, 0 if is_exact else re.IGNORECASE):
            if fits(quotation, text, *match.span()):
                yield match.span()
    for name in cast:
        is_a_word = re.search(_pattern(name.lower()), text) is not None
        for match in re.finditer(_pattern(name), text, re.IGNORECASE):
            opens = _OPENS_A_SENTENCE.search(text[max(match.start() - 8, 0) : match.start()])
            if match[0][0].isupper() and not (is_a_word and opens):  # "Mark the right answer."
                yield match.span()


def _offered(
    document: str, text: str, places: Iterator[tuple[int, int]], taken: Sequence[tuple[int, int, int, int]]
) -> Iterator[Mention]:
    reached = 0
    for start, end in sorted(set(places), key=lambda place: (place[0], -place[1])):
        after = bisect_left(taken, (end,))
        if start < reached or (after and taken[after - 1][1] > start):
            continue
        reached, written = end, text[start:end]
        sentences = (span[2:] for span in taken[max(after - 1, 0) : after + 1])
        first, last = next(
            (it for it in sentences if it[0] <= start and end <= it[1]), _sentence(text, start, end)
        )
        kind, noun = _kind(written), lexicon.gendered_noun(written)
        word = "" if kind == "name" else noun.singular if noun else written.lower()
        yield Mention(
            document,
            start,
            end,
            written,
            kind,
            person=f"{document}{OFFERED}{start}",
            name=" ".join(written.split()) if kind == "name" else None,
            word=word,
            marked=kind != "name" and lexicon.word_gender(written) != "unknown",
            plural=bool(noun and noun.plural),
            sentence_start=first,
            sentence_end=last,
        )


def _kind(written: str) -> Kind:
    if written.lower() in lexicon.FIRST_PERSON or written.lower() in lexicon.pronouns():
        return "pronoun"
    return "noun" if written.islower() else "name"


def _sentence(text: str, start: int, end: int) -> tuple[int, int]:
    floor, ceiling = max(start - _LONGEST_SENTENCE, 0), min(end + _LONGEST_SENTENCE, len(text))
    edges = [floor, *breaks(text, "sentence", floor, ceiling), ceiling]
    first, last = max(at for at in edges if at <= start), min(at for at in edges if at >= end)
    return start - len(text[first:start].lstrip()), end + len(text[end:last].rstrip())
