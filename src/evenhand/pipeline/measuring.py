"""From labels to findings. No model is loaded, so a corrected audit is measured again in seconds."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from evenhand import tables
from evenhand.model.audit import Labels, Results, metadata_name
from evenhand.model.corrections import Correction, Corrections
from evenhand.model.documents import field_name
from evenhand.model.errors import EvenhandError
from evenhand.model.settings import Settings


def checked(settings: Settings, columns: Sequence[str]) -> Settings:
    """Raises before the slow work what `measure` would raise after it, from the documents' columns."""
    from evenhand import measures

    documents = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
    settings = _with_column_names(settings, documents)
    measures.check(documents, settings)
    return settings


def measure(labels: Labels, settings: Settings, scratch: Path) -> Results:
    """The results may go on reading `labels` and files in `scratch`, which the caller keeps meanwhile."""
    from evenhand.people.merging import merge_people

    documents = labels.documents.collect()
    unmeasured = Results(
        settings=settings,
        versions=labels.versions,
        documents=documents,
        sections=labels.sections.collect(),
        mentions=merge_people(labels.mentions.collect(), set(documents.filter("is_record")["document"])),
        flags=labels.flags.collect(),
        skipped=labels.skipped,
        left_out=labels.left_out,
        base=str(Path.cwd()),
        evidence=pl.DataFrame(),
        cast=pl.DataFrame(),
        findings=[],
        overview={},
        corpus=[],
    )
    return _measured(unmeasured)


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
