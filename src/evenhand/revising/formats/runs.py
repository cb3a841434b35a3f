"""Text that Excel and PowerPoint keep as runs, each with its own formatting."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from evenhand.revising.views import trimmed
from evenhand.schema.flags import Edit

SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def text_of(runs: Iterable[Any]) -> str:
    return "".join(run.text or "" for run in runs)


def edit_runs(runs: Sequence[Any], edits: Iterable[Edit]) -> None:
    """New words take the formatting of the first letter that they replace."""
    text = text_of(runs)
    ends = list(accumulate(len(run.text or "") for run in runs))
    for edit in sorted((trimmed(edit, text) for edit in edits), reverse=True):
        words, first = edit.text, edit.start if edit.start < edit.end else max(edit.start - 1, 0)
        for run, start, end in zip(runs, [0, *ends], ends, strict=False):
            if first < end and start < max(edit.end, first + 1):
                run.text = Edit(max(edit.start - start, 0), min(edit.end, end) - start, words).apply(run.text)
                words = ""
