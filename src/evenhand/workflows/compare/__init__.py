"""Puts editions, books or dictionaries side by side. Like the pipeline, it stands above the stages."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.schema.comparison import FLAG_STATUSES, Compared, Difference, Edition
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike
from evenhand.storage import folders, saved_audit
from evenhand.workflows.audit.result import Audit
from evenhand.workflows.compare.differences import differences
from evenhand.workflows.compare.editions import (
    dictionary_edition,
    folder_names,
    load_edition,
    text_edition,
    unlikeness,
)
from evenhand.workflows.compare.flag_changes import compare_flags
from evenhand.workflows.dictionary.result import DictionaryAudit

KIND = "comparison"
Comparable = PathLike | Audit | DictionaryAudit

_DIFFERENCES = pl.Schema(
    dict.fromkeys(("audit", "measure", "by", "group", "term", "verdict", "scale"), pl.String)
    | dict.fromkeys(("before", "after", "difference"), pl.Float64)
    | {"interval": pl.List(pl.Float64)}
    | dict.fromkeys(("confidence", "p_value", "adjusted_p_value"), pl.Float64)
)


class Comparison:
    """The result of `compare`. docs/comparing.md describes each table."""

    def __init__(self, compared: Compared):
        self._compared = compared

    def __repr__(self) -> str:
        return f"Comparison({', '.join(repr(edition.name) for edition in self._compared.editions)})"

    @property
    def differences(self) -> pl.DataFrame:
        """One row for each finding that a later audit shares with the first."""
        return pl.DataFrame([_row(item) for item in self._compared.differences], schema=_DIFFERENCES)

    @property
    def flags(self) -> pl.DataFrame:
        """Each flag, with the status "fixed", "new" or "remaining"."""
        return self._compared.flags

    @property
    def warnings(self) -> list[str]:
        """Whatever besides the text could cause a difference, such as unlike settings."""
        return list(self._compared.warnings)

    def save(self, folder: PathLike) -> None:
        """Write the page and the tables to a new or empty folder, or over an earlier comparison."""
        from evenhand.report.comparison_page import write_comparison

        with folders.writing(Path(folder), KIND, _summary(self._compared)) as staging:
            saved_audit.write_table(staging, "differences", self.differences)
            saved_audit.write_table(staging, "flags", self.flags)
            write_comparison(self._compared, self.differences, staging)


def compare(audits: Iterable[Comparable], *, names: Iterable[str] | None = None) -> Comparison:
    """Compare each later audit with the first. Give audits of texts or of dictionaries, or their folders.

    `names` label them, in place of their folders' names.
    """
    listed: list[Comparable] = (
        [audits] if isinstance(audits, str | os.PathLike | Audit | DictionaryAudit) else list(audits)
    )
    if len(listed) < 2:
        raise EvenhandError("a comparison needs at least two audits. Give the earlier one first.")
    labels = _default_names(listed) if names is None else list(names)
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
    return Comparison(Compared(editions, differences(first, later), flags, list(dict.fromkeys(warnings))))


def _edition(audit: Comparable, name: str) -> Edition:
    if isinstance(audit, Audit):
        return text_edition(audit._results, name)
    if isinstance(audit, DictionaryAudit):
        return dictionary_edition(audit._results, name)
    if isinstance(audit, str | os.PathLike):
        return load_edition(Path(audit), name)
    raise EvenhandError(f"cannot compare a {type(audit).__name__}. Give an audit, or its folder.")


def _default_names(audits: list[Comparable]) -> list[str]:
    of_folders = iter(folder_names([Path(audit) for audit in audits if isinstance(audit, str | os.PathLike)]))
    names = [next(of_folders) if isinstance(audit, str | os.PathLike) else "audit" for audit in audits]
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


def _row(item: Difference) -> dict[str, Any]:
    row = {column: getattr(item, column, None) for column in _DIFFERENCES}
    before, after = item.values
    located = dict(zip(("measure", "by", "group", "term"), item.before.identity, strict=True))
    return row | located | {"before": before, "after": after}


def _summary(compared: Compared) -> dict[str, Any]:
    return {
        "audits": [
            {"name": item.name, "settings": item.settings, "versions": item.versions}
            for item in compared.editions
        ],
        "warnings": compared.warnings,
        "flags": {
            edition.name: {
                status: compared.flags.filter(audit=edition.name, status=status).height
                for status in FLAG_STATUSES
            }
            for edition in compared.editions[1:]
        },
        "differences": [
            _row(item) | {"counts_before": item.before.counts, "counts_after": item.after.counts}
            for item in compared.differences
        ],
    }
