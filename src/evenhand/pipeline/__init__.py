"""Runs the stages in order. This is the only module that knows them all.

The people and flags stages are imported where they run, since they bring spaCy with them and
correcting an audit needs no model.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import polars as pl

from evenhand import execution, tables
from evenhand.model.audit import Labels, Results
from evenhand.model.documents import Document, LeftOut, Skipped
from evenhand.model.flags import FLAGS, Flag
from evenhand.model.mentions import MENTIONS
from evenhand.model.settings import Settings
from evenhand.pipeline.measuring import checked, measure, read_corrections, read_sheet, remeasure

__all__ = ["audit", "find_flags", "read_corrections", "read_sheet", "remeasure", "Correction", "Corrections", "field_name", "EvenhandError"]

Progress = Callable[[str, int, int | None], None]
"""Told the step in hand, how much of it is done, and the total if that is known."""


@dataclass(frozen=True)
class _Labelled:
    """What a worker sends back for one batch."""

    sections: list[tuple[object, ...]]
    mentions: pl.DataFrame
    flags: list[Flag]


def audit(
    read: Iterable[Document | Skipped | LeftOut],
    settings: Settings,
    workers: int | None,
    progress: Progress = lambda step, done, total: None,
) -> Results:
    from evenhand import assets, flags, people

    execution.check_workers(workers)
    flags.active_rules(settings)
    progress("Reading", 0, None)
    items = list(read)
    documents = [item for item in items if isinstance(item, Document)]
    table = tables.documents_table(documents)
    settings = checked(settings, table.columns)

    assets.locate_parser()  # fetched once here, not by every worker
    label = partial(_label, settings=settings)
    parts = [
        part for _, part in execution.run(label, documents, workers, partial(progress, "Finding people"))
    ]

    progress("Measuring", 0, None)
    sections = tables.sections_table([row for part in parts for row in part.sections])
    labels = Labels(
        versions={"evenhand": version("evenhand")} | people.versions(),
        documents=tables.with_sizes(table, sections).lazy(),
        sections=sections.lazy(),
        mentions=pl.concat([part.mentions for part in parts], rechunk=True).lazy(),
        flags=tables.from_objects((flag for part in parts for flag in part.flags), FLAGS).lazy(),
        skipped=[item for item in items if isinstance(item, Skipped)],
        left_out=[item for item in items if isinstance(item, LeftOut)],
    )
    return measure(labels, settings, Path(tempfile.mkdtemp()))


def find_flags(
    documents: Iterable[Document], settings: Settings, workers: int | None = 1
) -> Iterator[tuple[Document, list[Flag]]]:
    for batch, found in execution.run(partial(_flag, settings=settings), documents, workers):
        yield from zip(batch, found, strict=True)


def _label(batch: list[Document], advance: execution.Advance | None, settings: Settings) -> _Labelled:
    from evenhand import flags, people

    sections, mentions, found = [], [], []
    for document, doc, its_mentions in people.find_people(batch, settings, advance):
        sections += tables.section_rows(document, doc)
        mentions += its_mentions
        found += flags.find_flags(document, doc, its_mentions, settings)
    return _Labelled(sections, tables.from_objects(mentions, MENTIONS), found)


def _flag(batch: list[Document], advance: execution.Advance | None, settings: Settings) -> list[list[Flag]]:
    from evenhand import flags, people

    return [
        flags.find_flags(*labelled, settings) for labelled in people.find_people(batch, settings, advance)
    ]
