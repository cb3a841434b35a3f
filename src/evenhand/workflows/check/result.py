"""`Check`, the result of `run_check`. It is printed, never saved."""

from typing import TYPE_CHECKING

from evenhand.english.plurals import plural
from evenhand.schema.errors import EvenhandError
from evenhand.workflows.check.diagnostics import Outcome, Region
from evenhand.workflows.check.printing import FORMATS, as_row

if TYPE_CHECKING:
    import polars as pl


class Check:
    """The result of `run_check`. docs/rules.md describes its fields and formats."""

    def __init__(self, outcome: Outcome):
        self._outcome = outcome

    @property
    def flags(self) -> "pl.DataFrame":
        """Each flag, with its line and column, or its page or item."""
        import polars as pl  # The command does without it.

        from evenhand.schema.mention_columns import FLAGS

        text = pl.String()
        columns = pl.Schema({"source": text, **dict.fromkeys(Region._fields, pl.Int64())})
        columns.update({"place": text, **FLAGS, "replaces": text, "sentence": text})
        return pl.DataFrame([as_row(each) for each in self._outcome.diagnostics], schema=columns)

    @property
    def warnings(self) -> list[str]:
        """Such as a file that had nothing to check."""
        return list(self._outcome.warnings)

    @property
    def errors(self) -> list[str]:
        """The files that could not be read, and why."""
        return [f"{item.source}: {item.reason}." for item in self._outcome.unread]

    @property
    def exit_code(self) -> int:
        """As the command gives it."""
        return 2 if self._outcome.unread else 1 if self._outcome.has_more_than_notes else 0

    def describe(self) -> str:
        flags, files = len(self._outcome.diagnostics), len(self._outcome.sources)
        return f"{plural(flags, 'flag')} in {plural(files, 'file')}."

    def render(self, format: str = "text") -> str:
        """The flags as "text", "json" or "sarif"."""
        if format not in FORMATS:
            raise EvenhandError(f"there is no format {format!r}. Choose from {', '.join(FORMATS)}.")
        return FORMATS[format](self._outcome)
