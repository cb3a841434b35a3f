"""From labels to findings. No model is loaded, so a corrected audit is measured again in seconds."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import polars as pl

from evenhand import measures, review
from evenhand.english.plurals import plural
from evenhand.schema import codings, picture_tables
from evenhand.schema.audit import Labels, Results, metadata_name
from evenhand.schema.chunks import TABLES, Tables, streamed
from evenhand.schema.corrections import Correction, Corrections, Outcome
from evenhand.schema.documents import field_name
from evenhand.schema.errors import EvenhandError
from evenhand.schema.mention_columns import TURNS
from evenhand.schema.paths import storable
from evenhand.schema.places import check_field
from evenhand.schema.settings import Settings
from evenhand.storage.scratch import Scratch
from evenhand.workflows.audit import sheets


def checked(settings: Settings, columns: Sequence[str]) -> Settings:
    """Raises before the slow work what `measure` would raise after it, from the documents' columns.

    Fields come back as the documents table spells them, so that `--by "Grade Level"` finds grade_level.
    """

    def column(written: str, option: str) -> str:
        field = field_name(written)
        field = metadata_name(field) if metadata_name(field) in columns else field
        check_field(field, columns, option)
        return field

    by = tuple(dict.fromkeys(column(field, "--by") for field in settings.by))
    cluster_by = column(settings.cluster_by, "--cluster-by") if settings.cluster_by else None
    sheets.word_lists(settings)
    return replace(settings, by=by, cluster_by=cluster_by)


def measure(labels: Labels, settings: Settings, scratch: Path | None) -> Results:
    """The results may go on reading files in `scratch`, or else in a temporary folder of their own."""
    from evenhand.people.merging import merge_people

    tables = Tables(*(getattr(labels, name) for name in TABLES))
    images = streamed(labels.thumbnails.select(pl.col("image").bin.size().cast(pl.Int64).sum())).item()
    space = Scratch(scratch, in_memory=tables.is_small and images <= picture_tables.MOST_BYTES_IN_MEMORY)
    # Slicing a scan of many files opens all those before the slice, so each table is made one file.
    tables = Tables(*(space.keep(getattr(tables, name)) for name in TABLES))
    tables = replace(tables, mentions=merge_people(tables, space))
    tables = replace(tables, turns=_with_speakers(tables, space))
    kept: dict[str, Any] = {name: space.keep(getattr(labels, name)) for name in picture_tables.NAMES}
    return Results(
        settings=settings,
        versions=labels.versions,
        skipped=labels.skipped,
        left_out=labels.left_out,
        recognised=labels.recognised,
        scanned_words=space.keep(labels.scanned_words),
        unmatched=labels.unmatched,
        base=storable(str(Path.cwd())),
        keep=space,
        **kept,
        **{name: getattr(tables, name) for name in TABLES},
        **vars(measures.measure(tables, settings, *sheets.word_lists(settings), space)),
    )


def remeasure(
    results: Results,
    settings: Settings,
    corrections: Sequence[tuple[int, Correction]] | None,
    scratch: Path | None = None,
) -> Results:
    """Measures again from the original labels. `corrections` replace earlier ones, which None keeps."""
    if corrections is None:
        corrections = results.correction_rows
    if earlier := results.corrections:
        results = replace(
            results,
            mentions=earlier.original_mentions,
            flags=earlier.original_flags,
            turns=earlier.original_turns,
        )
        results = _coded(results, [])[0]
    settings = checked(settings, results.tables.columns)
    space = Scratch(scratch, in_memory=results.tables.is_small)
    original = _measured(replace(results, settings=settings, corrections=None), space)
    results = corrected(original, corrections or (), scratch)
    if earlier and results.corrections:
        _check_replacement(earlier, results.corrections)
    return results


def _check_replacement(earlier: Corrections, later: Corrections) -> None:
    """A file of which no row fits is another book's, and must not cost the reviewer their work."""
    given = {outcome.correction for outcome in later.outcomes}
    lost = sum(outcome.matched and outcome.correction not in given for outcome in earlier.outcomes)
    if lost and not any(outcome.matched for outcome in later.outcomes):
        first = later.outcomes[0]
        raise EvenhandError(
            f"no row of these corrections fits this audit (row {first.row}: {first.message}), so the "
            f"{plural(lost, 'correction')} made so far stay in force. Check that it is the right file."
        )


def uncorrected(results: Results, scratch: Path | None = None) -> Results:
    return remeasure(results, results.settings, [], scratch) if results.corrections else results


def corrected(
    original: Results,
    corrections: Sequence[tuple[int, Correction]],
    scratch: Path | None,
    latest: Results | None = None,
) -> Results:
    """`original` is measured already, and has no corrections.

    `latest` is the same audit under other corrections. Its findings serve if only the flags differ.
    """
    if not corrections:
        return original
    space = Scratch(scratch, in_memory=original.tables.is_small)
    is_coding = [row.action in codings.ACTIONS for _, row in corrections]
    results, outcomes = original, list[Outcome]()
    if of_text := [row for row, codes in zip(corrections, is_coding, strict=True) if not codes]:
        tables, outcomes = review.apply_corrections(
            of_text, original.tables, space, original.settings.name_guess
        )
        if latest and _has_the_same_people(latest.tables, tables):
            results = replace(latest, flags=tables.flags)
        else:
            labels = replace(original, mentions=tables.mentions, flags=tables.flags, turns=tables.turns)
            results = _measured(labels, space)
    results, coded = _coded(results, list(compress(corrections, is_coding)))
    either = iter(outcomes), iter(coded)
    outcomes = [next(either[codes]) for codes in is_coding]
    changes = review.changed_findings(original.findings, results.findings)
    made = Corrections(outcomes, changes, original.mentions, original.flags, original.turns)
    return replace(results, corrections=made)


def _has_the_same_people(one: Tables, other: Tables) -> bool:
    mine, theirs = (pl.collect_all([it.mentions, it.turns.select("speaker_start")]) for it in (one, other))
    return all(map(pl.DataFrame.equals, mine, theirs))


def _coded(results: Results, rows: Sequence[tuple[int, Correction]]) -> tuple[Results, list[Outcome]]:
    """With the pictures and their findings as these rows alone leave them."""
    pictures, outcomes = review.apply_codings(rows, results, activities_of(results.settings) if rows else [])
    is_offered = pl.col("left_out").is_null()
    results = replace(
        results,
        pictures=pictures.filter(is_offered).lazy(),
        left_out_pictures=pictures.filter(~is_offered).lazy(),
    )
    return replace(results, findings=measures.with_picture_findings(results)), outcomes


def activities_of(settings: Settings) -> list[str]:
    return sheets.read_scheme(settings.categories).activities.names


def _measured(labelled: Results, space: Scratch) -> Results:
    labelled = replace(labelled, turns=_with_speakers(labelled.tables, space))
    measured = measures.measure(
        labelled.tables, labelled.settings, *sheets.word_lists(labelled.settings), space
    )
    return replace(labelled, keep=(labelled.keep, space), **vars(measured))


def _with_speakers(tables: Tables, space: Scratch) -> pl.LazyFrame:
    """The turns, with the person and gender that each one's speaker has now."""
    return space.joined(
        chunk.read("turns")
        .drop("person", "gender")
        .join(
            chunk.read("mentions", "document", "start", "person", "gender"),
            left_on=("document", "speaker_start"),
            right_on=("document", "start"),
            how="left",
            maintain_order="left",
        )
        .with_columns(pl.col("gender").fill_null("unknown"))
        .select(TURNS.names())
        for chunk in tables.chunks()
    )
