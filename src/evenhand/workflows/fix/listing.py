"""The tables that say what was changed, and what was not."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

import polars as pl

from evenhand.revising import Item, Plan
from evenhand.schema.documents import Document, Section
from evenhand.schema.flags import Edit, applied
from evenhand.schema.revision import (
    CHANGED,
    LEFT,
    NOT_CHANGED,
    SWAPPED,
    TO_TYPESET,
    TYPESET_SUFFIXES,
    Rewording,
    edits_made,
)
from evenhand.schema.revision_columns import CHANGES, SWAPS

_MOST_CONTEXT = 1_000


def changes_table(
    rewordings: Sequence[Rewording], plan: Plan, documents: Mapping[str, Document]
) -> pl.DataFrame:
    """In reading order. A swap has a row for each item, and a change not made shows what it would be."""
    made = edits_made(rewordings)
    rows = []
    for rewording in rewordings:
        spans = [(it.document.id, it.start, it.end) for it in plan.swaps.get(rewording, ())]
        for name, start, end in spans or [(rewording.document, rewording.start, rewording.end)]:
            document, edits = documents[name], _between(rewording.edits.get(name, ()), start, end)
            if spans and not edits:
                continue
            is_typeset = document.source.lower().endswith(TYPESET_SUFFIXES)
            status = NOT_CHANGED if rewording.why_not else TO_TYPESET if is_typeset else CHANGED
            at = edits[0].start if edits else rewording.flagged or start
            start, end = (
                max(start, at - _MOST_CONTEXT),
                min(end, (edits[-1].end if edits else at) + _MOST_CONTEXT),
            )
            shown = edits if rewording.why_not else _between(made[name], start, end)
            before, after = _before_and_after(document, start, end, shown)
            where = document.source, _place(document, at)
            rows.append(
                (*where, rewording.rule, status, before, after, rewording.why_not, rewording.reason, name, at)
            )
    order = {name: number for number, name in enumerate(documents)}
    return pl.DataFrame(sorted(rows, key=lambda row: (order[row[-2]], row[-1])), schema=CHANGES, orient="row")


def swaps_table(plan: Plan) -> pl.DataFrame:
    """The items that are swapped, and then those that may not be."""
    made: dict[Item, list[Rewording]] = {}
    left = dict(plan.left)
    for rewording, items in plan.swaps.items():
        for item in items:
            if rewording.why_not:
                left[item] = rewording.why_not
            elif _between(rewording.edits[item.document.id], item.start, item.end):
                made.setdefault(item, []).append(rewording)
    rows = []
    for item in (*made, *(item for item in left if item not in made)):
        document, own = item.document, made.get(item, [])
        edits = _between((edit for it in own for edit in it.edits[document.id]), item.start, item.end)
        people = "; ".join(person for it in own for person in plan.people[it]) or None
        wording = _before_and_after(document, item.start, item.end, edits)
        outcome = (SWAPPED, people, *wording, None) if own else (LEFT, None, *wording, left[item])
        rows.append((item.id, document.source, _place(document, item.start), *outcome, document.id))
    return pl.DataFrame(rows, schema=SWAPS, orient="row")


def _between(edits: Iterable[Edit], start: int, end: int) -> list[Edit]:
    return sorted(edit for edit in edits if start <= edit.start and edit.end <= end)


def _before_and_after(
    document: Document, start: int, end: int, edits: Sequence[Edit]
) -> tuple[str, str | None]:
    before = document.text[start:end]
    after = applied((Edit(edit.start - start, edit.end - start, edit.text) for edit in edits), before)
    return before.strip(), after.strip() if edits else None


def _place(document: Document, offset: int) -> str:
    """The page, line or row, and then the item's id, or the chapter and the heading."""
    section, found = document.section_at(offset) or Section(0, 0), document.locate(offset)
    parts: list[str | None] = [f"line {found.line}" if found.line else section.page and found.place]
    if document.is_record:
        # An item with no id of its own is named after its file and row.
        has_id = f"{PurePath(document.source).name}:" not in document.id
        parts += [f"item {document.id}" if has_id else None]
    else:
        number = document.text.count("\n\n", section.start if section.heading else 0, offset) + (
            not section.heading
        )
        parts += [None if section.chapter == document.id else section.chapter, section.heading]
        parts += [f"paragraph {number}" if number and not parts[0] else None]
    return " · ".join(dict.fromkeys(filter(None, parts)))
