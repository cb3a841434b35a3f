"""Runs a comparison."""

import os
from collections.abc import Iterable

import polars as pl

from evenhand.schema.comparison import Compared, Edition
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_path, storable
from evenhand.workflows.audit.result import Audit
from evenhand.workflows.compare.differences import differences
from evenhand.workflows.compare.editions import (
    dictionary_edition,
    folder_names,
    text_edition,
    unlikeness,
)
from evenhand.workflows.compare.flag_changes import compare_flags
from evenhand.workflows.compare.result import Comparison, comparison_of
from evenhand.workflows.dictionary.result import DictionaryAudit
from evenhand.workflows.saved import load

Comparable = PathLike | Audit | DictionaryAudit


def compare(
    audits: Iterable[Comparable], *, names: Iterable[str] | None = None, output: PathLike | None = None
) -> Comparison:
    """Compare each later audit with the first. Give audits of texts or of dictionaries, or their folders.

    `names` label them, in place of their folders' names. With `output`, the comparison is saved there.
    """
    with Comparison._holding(output):
        comparison = comparison_of(_compared(audits, names))
        if output is not None:
            comparison.save(output)
    return comparison


def _compared(audits: Iterable[Comparable], names: Iterable[str] | None) -> Compared:
    listed: list[Comparable] = (
        list(audits) if isinstance(audits, Iterable) and not isinstance(audits, str) else [audits]
    )
    if len(listed) < 2:
        raise EvenhandError("a comparison needs at least two audits. Give the earlier one first.")
    labels = _default_names(listed) if names is None else [storable(str(name)) for name in names]
    if len(set(labels)) != len(listed) or len(labels) != len(listed):
        raise EvenhandError(f"names needs a different name for each of the {len(listed)} audits.")
    first, *later = editions = [_edition(audit, name) for audit, name in zip(listed, labels, strict=True)]
    for edition in later:
        if edition.kind != first.kind:
            raise EvenhandError(
                f"of {first.name} and {edition.name}, one is a dictionary and the other is running text. "
                "Compare like with like."
            )
    warnings = [
        warning for edition in later for warning in (*unlikeness(first, edition), *_unmatched(first, edition))
    ]
    flags = pl.concat(compare_flags(first, edition) for edition in later)
    return Compared(editions, differences(first, later), flags, list(dict.fromkeys(warnings)))


def _edition(audit: Comparable, name: str) -> Edition:
    if isinstance(audit, Audit):
        return text_edition(audit._results, name)
    if isinstance(audit, DictionaryAudit):
        return dictionary_edition(audit._results, name)
    if isinstance(audit, str | os.PathLike):
        return _edition(load(audit), name)
    raise EvenhandError(f"cannot compare a {type(audit).__name__}. Give an audit, or its folder.")


def _default_names(audits: list[Comparable]) -> list[str]:
    of_folders = iter(
        folder_names([as_path(audit) for audit in audits if isinstance(audit, str | os.PathLike)])
    )
    names = [next(of_folders) if isinstance(audit, str | os.PathLike) else "audit" for audit in audits]
    names = [*map(storable, names)]
    return [f"{name} {number}" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


def _unmatched(first: Edition, later: Edition) -> list[str]:
    old, new = ({(item.by, item.group) for item in edition.findings if item.by} for edition in (first, later))
    warnings = []
    for field in sorted({by for by, _ in old} & {by for by, _ in new}):
        if lone := sorted(str(group) for by, group in old ^ new if by == field):
            shown = "; ".join(lone[:5]) + (f"; and {len(lone) - 5} more" if len(lone) > 5 else "")
            warnings.append(
                f"By {field}, these are in only one of {first.name} and {later.name}, "
                f"so they count only toward the whole: {shown}."
            )
    return warnings
