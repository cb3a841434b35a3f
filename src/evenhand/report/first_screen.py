"""What the page says first: the most lopsided counts, each with a sentence of the book's own."""

from collections import Counter
from dataclasses import dataclass

from evenhand.report.counts import Counts
from evenhand.report.drawer import Count, Passage
from evenhand.schema.findings import Finding
from evenhand.stats.highlights import highlights, leader

_QUOTABLE = range(20, 150)
"""Characters."""


@dataclass(frozen=True)
class Line:
    finding: Finding
    count: Count | int
    """That of the gender which the statement is about."""
    example: Passage | None


class FirstScreen:
    def __init__(self, findings: list[Finding], counts: Counts) -> None:
        found = highlights(findings)
        self.uneven, self.even = found.uneven, found.even
        # Where nothing is lopsided enough to call, the overall balance is the news.
        overall = [
            item for item in findings if item.measure == "distribution" and not item.by and item.statement
        ]
        is_news = any(item.is_uneven or item in overall for item in found.leading)
        self.lines: list[Line] = []
        for item in found.leading if is_news else overall + found.leading:
            self.lines.append(
                _line(item, counts, {line.example.place for line in self.lines if line.example})
            )


def _line(finding: Finding, counts: Counts, quoted: set[str]) -> Line:
    key = ":".join([leader(finding), *list(finding.labels)[:1]])
    example = None if finding.balance == "about even" else _typical(counts.examples(finding, key), quoted)
    return Line(finding, counts.of(finding, key), example)


def _typical(passages: list[Passage], quoted: set[str]) -> Passage | None:
    """A whole, short sentence with the commonest of the counted words, the least likely to be a slip.

    It comes from a place not yet `quoted`, if there is one.
    """
    uses = Counter(passage.counted.lower() for passage in passages)

    def merit(passage: Passage) -> tuple[bool, bool, bool, bool, int]:
        is_whole = len(passage.text) in _QUOTABLE and passage.text.rstrip("\"”’'").endswith((".", "!", "?"))
        is_named = ("Kind of word", "Pronoun") not in passage.facets
        is_firm = ("Gender rests on", "A first name alone") not in passage.facets
        return is_whole, is_named, is_firm, passage.place not in quoted, uses[passage.counted.lower()]

    return max(passages, key=merit, default=None)
