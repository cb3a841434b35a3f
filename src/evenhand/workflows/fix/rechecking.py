"""The audit of a rebalanced text, which shows its balance and any flag that a swap brought in."""

import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from evenhand.execution import Workers
from evenhand.revising import NEAR_EVEN, Plan
from evenhand.schema.audit import Results
from evenhand.schema.documents import Document
from evenhand.schema.flags import Edit, applied
from evenhand.schema.progress import Progress
from evenhand.schema.revision import Balance, Rewording, edits_made
from evenhand.storage import cache


def audited_again(
    results: Results, documents: Sequence[Document], work: Path, workers: Workers, progress: Progress
) -> Results:
    from evenhand.workflows.audit import auditing

    outcomes = results.corrections.outcomes if results.corrections else []
    rows = [(outcome.row, outcome.correction) for outcome in outcomes]
    # Word lists were named from the audit's own working folder, and have no part in a count of mentions.
    settings = replace(results.settings, agency_lexicon=None, categories=None)
    return auditing.audit(documents, settings, workers, rows, progress, work, work)


def as_typeset(documents: Iterable[Document], rewordings: Iterable[Rewording]) -> list[Document]:
    """As they will read once the listed changes are made, since there is no copy to read back."""
    edits = edits_made(rewordings)
    return [_edited(document, edits[document.id]) for document in documents]


def borrow_labels(audit_work: Path, work: Path) -> None:
    """With the audit's own labels, only the text that changed is labelled again."""
    with suppress(OSError):
        shutil.copyfile(audit_work / cache.FILE, work / cache.FILE)


def drop_flagged_swaps(before: Results, after: Results, plan: Plan, rewordings: Iterable[Rewording]) -> bool:
    """Tells whether there were any."""
    edits = edits_made(rewordings)
    old, new = map(_flags, (before, after))
    dropped = False
    for rewording, items in plan.swaps.items():
        for item in items if not rewording.why_not else ():
            name = item.document.id
            start, end = (_shifted(at, edits[name]) for at in (item.start, item.end))
            rules = Counter(rule for at, rule in new.get(name, ()) if start <= at < end)
            rules -= Counter(rule for at, rule in old.get(name, ()) if item.start <= at < item.end)
            if rules:
                rewording.why_not, dropped = f"The swap would bring in a new flag ({min(rules)}).", True
    return dropped


def balances(before: Results, after: Results, plan: Plan) -> list[Balance]:
    old, new = _counts(before), _counts(after)
    return [
        Balance(*key, *counts, *new.get(key, (0, 0)), _shortfall(*new.get(key, (0, 0)), plan))
        for key, counts in old.items()
    ]


def _shortfall(female: int, male: int, plan: Plan) -> str | None:
    if abs(female - male) <= max(2 * NEAR_EVEN * (female + male), 1):
        return None
    if not plan.swaps and not plan.left:
        return "No item or exercise has people whose gender is known."
    return "No other swap that may be made would bring it closer."


def _counts(results: Results) -> dict[tuple[str | None, str | None], tuple[int, int]]:
    return {
        (finding.by, finding.group): (finding.counts["female"], finding.counts["male"])
        for finding in results.findings
        if finding.measure == "distribution" and finding.by in (None, *results.settings.by)
    }


def _flags(results: Results) -> Mapping[str, list[tuple[int, str]]]:
    flags: pl.LazyFrame = results.corrections.original_flags if results.corrections else results.flags
    return flags.select("document", "start", "rule").collect().rows_by_key("document")


def _edited(document: Document, edits: Collection[Edit]) -> Document:
    at = partial(_shifted, edits=edits)
    return replace(
        document,
        text=applied(edits, document.text),
        sections=tuple(replace(it, start=at(it.start), end=at(it.end)) for it in document.sections),
        slots=tuple(it._replace(start=at(it.start), end=at(it.end)) for it in document.slots),
        quotations=tuple((at(start), at(end)) for start, end in document.quotations),
    )


def _shifted(offset: int, edits: Iterable[Edit]) -> int:
    return offset + sum(len(edit.text) - (edit.end - edit.start) for edit in edits if edit.start < offset)
