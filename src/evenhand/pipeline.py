"""Runs the stages in order. This is the only module that knows them all.

The people and flags stages are imported where they run, since they bring spaCy with them and
correcting an audit needs no model.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import polars as pl

from evenhand import execution, tables
from evenhand.model.audit import Results, metadata_name
from evenhand.model.corrections import Correction, Corrections
from evenhand.model.documents import Document, LeftOut, Skipped, field_name
from evenhand.model.errors import EvenhandError
from evenhand.model.flags import FLAGS, Flag
from evenhand.model.mentions import MENTIONS
from evenhand.model.settings import Settings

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
    from evenhand import assets, flags, measures, people

    execution.check_workers(workers)
    flags.active_rules(settings)
    progress("Reading", 0, None)
    items = list(read)
    documents = [item for item in items if isinstance(item, Document)]
    table = tables.documents_table(documents)
    settings = _with_column_names(settings, table)
    measures.check(table, settings)

    assets.locate_parser()  # fetched once here, not by every worker
    label = partial(_label, settings=settings)
    parts = [
        part for _, part in execution.run(label, documents, workers, partial(progress, "Finding people"))
    ]

    progress("Measuring", 0, None)
    sections = tables.sections_table([row for part in parts for row in part.sections])
    records = {document.id for document in documents if document.is_record}
    unmeasured = Results(
        settings=settings,
        versions={"evenhand": version("evenhand")} | people.versions(),
        documents=tables.with_sizes(table, sections),
        sections=sections,
        mentions=people.merge_people(pl.concat([part.mentions for part in parts], rechunk=True), records),
        flags=tables.from_objects((flag for part in parts for flag in part.flags), FLAGS),
        skipped=[item for item in items if isinstance(item, Skipped)],
        left_out=[item for item in items if isinstance(item, LeftOut)],
        base=str(Path.cwd()),
        evidence=pl.DataFrame(),
        cast=pl.DataFrame(),
        findings=[],
        overview={},
        corpus=[],
    )
    return _measured(unmeasured)


def find_flags(
    documents: Iterable[Document], settings: Settings, workers: int | None = 1
) -> Iterator[tuple[Document, list[Flag]]]:
    for batch, found in execution.run(partial(_flag, settings=settings), documents, workers):
        yield from zip(batch, found, strict=True)


def remeasure(
    results: Results, settings: Settings, corrections: Sequence[tuple[int, Correction]] | None
) -> Results:
    """Measures again from the original labels. `corrections` replace earlier ones, which None keeps."""
    from evenhand import measures, review

    if earlier := results.corrections:
        results = replace(results, mentions=earlier.original_mentions, flags=earlier.original_flags)
        if corrections is None:
            corrections = [(outcome.row, outcome.correction) for outcome in earlier.outcomes]
    settings = _with_column_names(settings, results.documents)
    measures.check(results.documents, settings)
    original = _measured(replace(results, settings=settings, corrections=None))
    if not corrections:
        return original
    mentions, flags, outcomes = review.apply_corrections(
        corrections, original.mentions, original.flags, original.documents
    )
    corrected = _measured(replace(original, mentions=mentions, flags=flags))
    changes = review.changed_findings(original.findings, corrected.findings)
    return replace(corrected, corrections=Corrections(outcomes, changes, original.mentions, original.flags))


def read_corrections(path: Path) -> list[tuple[int, Correction]]:
    from evenhand import review

    return review.parse_corrections(read_sheet(path, review.CORRECTION_HEADERS), str(path))


def read_sheet(path: Path, headers: tuple[str, ...]) -> list[tuple[int, dict[str, str]]]:
    """The numbered rows of the one table in the file that has these columns."""
    from evenhand import reading

    found = [
        table for table in reading.read_tables(path, expect=headers) if set(headers) <= set(table.columns)
    ]
    if len(found) != 1:
        problem = f"{len(found)} sheets have" if found else "no header row has"
        raise EvenhandError(
            f"{path}: {problem} the columns {', '.join(headers)}. Save one sheet that has them."
        )
    if found[0].problems:
        raise EvenhandError(f"{path}: {found[0].problems[0]}")
    return [(row.number, row.cells) for row in found[0].rows]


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


def _measured(results: Results) -> Results:
    from evenhand import measures

    mentions, documents, sections = results.mentions, results.documents, results.sections
    findings, evidence = measures.measure(mentions, documents, sections, results.settings)
    return replace(
        results,
        findings=findings,
        evidence=evidence,
        cast=measures.cast(mentions, documents, sections, results.settings),
        overview=measures.describe(mentions, documents, results.settings),
        corpus=tables.describe_corpus(documents, sections, results.settings.by),
    )


def _with_column_names(settings: Settings, documents: pl.DataFrame) -> Settings:
    """Fields as the documents table spells them, so that `--by "Grade Level"` finds grade_level."""

    def column(written: str) -> str:
        field = field_name(written)
        return metadata_name(field) if metadata_name(field) in documents.columns else field

    cluster_by = column(settings.cluster_by) if settings.cluster_by else None
    return replace(settings, by=tuple(dict.fromkeys(map(column, settings.by))), cluster_by=cluster_by)
