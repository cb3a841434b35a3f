"""`Revision`, the result of `fix` as Python users see it."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import polars as pl

from evenhand.english.plurals import plural
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, as_path
from evenhand.schema.revision import (
    CHANGED,
    LEFT,
    NOT_CHANGED,
    SWAPPED,
    TO_TYPESET,
    WORKBOOK,
    Balance,
    Copy,
)
from evenhand.schema.revision_columns import BALANCE, CHANGES, COPIES, SWAPS
from evenhand.storage import folders, stored
from evenhand.storage.stored import Layout
from evenhand.workflows.saved import SavedResult

_MOST_LINES = 12


@dataclass(frozen=True)
class Summary:
    copies: list[Copy]
    balance: list[Balance]
    sources: list[str]
    """The whole path of each, since none may be written over."""
    digests: dict[str, str]
    """Of each revised file, to tell when an editor has since worked on it."""


@dataclass
class Revised:
    summary: Summary
    changes: pl.DataFrame
    swaps: pl.DataFrame
    folder: Path = Path()
    """Where the revised files are."""
    keep: object = None
    """Whatever must live for that folder to."""


class Revision(SavedResult):
    """The result of `fix`. docs/revising.md describes each table."""

    _KIND, _SUMMARY, _RESULTS = "revision", Summary, Revised
    _TABLES: ClassVar = {
        "changes": Layout(CHANGES, added_after="start"),
        "swaps": Layout(SWAPS, added_after="document"),
    }
    _results: Revised

    def __repr__(self) -> str:
        return f"Revision(files={self.files.height}, changes={self.changes.filter(status=CHANGED).height})"

    @property
    def files(self) -> pl.DataFrame:
        """Each source, with the path of its copy in the saved folder, or why it has none."""
        return pl.DataFrame(map(vars, self._results.summary.copies), schema=COPIES)

    @property
    def changes(self) -> pl.DataFrame:
        """Each flag and each swap, before and after, and why any was not made."""
        return self._results.changes

    @property
    def swaps(self) -> pl.DataFrame:
        """With `rebalance`, the items that were swapped, and those that may not be."""
        return self._results.swaps

    @property
    def balance(self) -> pl.DataFrame:
        """With `rebalance`, the mentions before and after, in all and in each group."""
        return pl.DataFrame(map(vars, self._results.summary.balance), schema=BALANCE)

    @property
    def warnings(self) -> list[str]:
        return [f"No copy of {it.source}. {it.problem}" for it in self._results.summary.copies if it.problem]

    def describe(self) -> str:
        return "\n".join((*self._change_lines(), *self._balance_lines()))

    def save(self, folder: PathLike) -> None:
        """Write the copies and changes.xlsx to a new or empty folder, or over an earlier revision."""
        with self._holding(folder):
            check_replaceable(as_path(folder), self._results.summary.sources)
            super().save(folder)

    def _write_page(self, folder: Path) -> None:
        raise EvenhandError("a revision has no page. Read its `changes`, or save it and open changes.xlsx.")

    def _write_report(self, folder: Path) -> None:
        from evenhand.report.spreadsheet import write_workbook

        for name in self._results.summary.digests:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self._results.folder / name, folder / name)
        sheets = {"Changes": self.changes.drop("document", "start").rename({"why": "why_not"})}
        if self._results.summary.balance:
            sheets |= {"Swaps": self.swaps.drop("document"), "Balance": self.balance}
        write_workbook(folder / WORKBOOK, sheets | {"Files": self.files})

    @classmethod
    def _load(cls, folder: Path) -> Self:
        loaded = super()._load(folder)
        if not loaded._results.summary.digests.keys() <= set(folders.read_summary(folder)["files"]):
            raise stored.damaged_summary(folder, "digests")
        loaded._results.folder = folder.absolute()
        return loaded

    def _change_lines(self) -> Iterator[str]:
        flags = self.changes.filter(pl.col("rule") != "rebalance")
        statuses = Counter(flags["status"])
        copies = [copy for copy in self._results.summary.copies if copy.path and copy.changes]
        yield f"Made {plural(statuses[CHANGED], 'rewrite')}. Changed {plural(len(copies), 'file')}."
        yield from (f"  {copy.path}: {plural(copy.changes, 'change')}" for copy in copies[:_MOST_LINES])
        if len(copies) > _MOST_LINES:
            yield f"  ...and {len(copies) - _MOST_LINES:,} more."
        if listed := self.changes.filter(status=TO_TYPESET).height:
            yield f"Listed {plural(listed, 'change')} for the typesetter."
        if statuses[NOT_CHANGED]:
            yield f"Left {plural(statuses[NOT_CHANGED], 'flag')}:"
            yield from (
                f"  {count:,}: {why}" for why, count in Counter(flags["why"].drop_nulls()).most_common()
            )

    def _balance_lines(self) -> Iterator[str]:
        balance, statuses = self._results.summary.balance, Counter(self.swaps["status"])
        if not balance:
            return
        yield f"Swapped people in {plural(statuses[SWAPPED], 'item')}. {statuses[LEFT]:,} may not be swapped."
        shown = (
            balance if len(balance) <= _MOST_LINES else [balance[0], *(it for it in balance[1:] if it.why)]
        )
        for it in shown[:_MOST_LINES]:
            group = f"{it.by} {it.group}" if it.by else "All mentions"
            before, after = _split(it.female_before, it.male_before), _split(it.female_after, it.male_after)
            line = f"  {group}: {before} before, {after} after."
            yield f"{line} Not even. {it.why}" if it.why else line
        if (more := len(balance) - len(shown[:_MOST_LINES])) > 0:
            yield f"  ...and {plural(more, 'more group')}."


def digests_of(folder: Path) -> dict[str, str]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): _digest(path) for path in paths}


def check_replaceable(folder: Path, sources: list[str]) -> None:
    """An earlier revision's files may by now be somebody's manuscript."""
    whole = folders.usable(folder)
    if inside := [source for source in sources if Path(source).is_relative_to(whole)]:
        raise EvenhandError(f"{inside[0]} is a source, and lies in {folder}. Give another folder with -o.")
    if (folder / folders.SUMMARY).exists():
        for name, digest in stored.read_summary(folder, Revision._KIND, Summary).digests.items():
            if (folder / name).is_file() and _digest(folder / name) != digest:
                raise EvenhandError(
                    f"{folder / name} has been edited since it was written, so the folder was left alone. "
                    "Give another folder with -o."
                )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _split(female: int, male: int) -> str:
    share = f" ({male / (female + male):.0%} male)" if female + male else ""
    return f"{female:,} female and {male:,} male{share}"
