"""Text audits and dictionary audits in the one form that is compared, and what makes them unlike."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import polars as pl

from evenhand.english.plurals import plural
from evenhand.schema.audit import Results
from evenhand.schema.chunks import Chunk
from evenhand.schema.comparison import Edition
from evenhand.schema.dictionary import DictionaryResults
from evenhand.schema.places import in_section
from evenhand.schema.settings import Settings
from evenhand.storage import saved_audit

_FURTHEST = 2_000
"""Characters of a sentence that are kept on each side of a flag."""
_NEAR = 80
"""Characters that are kept of the text on each side of that sentence."""
_FLAG = ("document", "start", "rule")


def dictionary_edition(results: DictionaryResults, name: str) -> Edition:
    summary = results.summary
    flags = results.flags.with_columns(
        place="headword", dismissed=False, text_before=pl.lit(""), text_after=pl.lit("")
    )
    return Edition(
        name,
        "dictionary",
        _plain(summary.settings),
        summary.versions,
        summary.findings,
        flags,
        len(summary.skipped),
    )


def text_edition(results: Results, name: str) -> Edition:
    # Editions lie in different folders, which must not keep their files from being matched.
    root = _common_folder(results.tables.sources)
    findings = [
        replace(finding, group=finding.group.removeprefix(root)) if finding.group else finding
        for finding in results.findings
    ]
    return Edition(
        name,
        saved_audit.KIND,
        _plain(results.settings),
        results.versions,
        findings,
        _flags(results),
        len(results.skipped),
        is_corrected=results.corrections is not None,
        pictures=results.coverage[:3],
    )


def unlikeness(first: Edition, later: Edition) -> Iterator[str]:
    """Whatever besides the text could cause a difference."""
    for what, old, new in (
        ("setting", first.settings, later.settings),
        ("version of", first.versions, later.versions),
    ):
        for key in sorted(old.keys() | new.keys()):
            before, after = _written(old.get(key)), _written(new.get(key))
            if before != after:
                yield (
                    f"The {what} {key} differs: {before} in {first.name}, {after} in {later.name}. "
                    "That alone can change the results."
                )
    if first.is_corrected != later.is_corrected:
        corrected, other = (first, later) if first.is_corrected else (later, first)
        yield f"{corrected.name} has corrections and {other.name} has none. `evenhand report` adds them."
    for edition in (first, later):
        found, coded, carried = edition.pictures
        if coded < found:
            lack = "so figures in pictures are not compared" if not coded else "and only those are compared"
            yield f"{edition.name} has {coded:,} of its {plural(found, 'picture')} coded, {lack}."
        if carried:
            yield (
                f"{edition.name} has {plural(carried, 'picture')} whose coding was carried over and not "
                "checked, so a redrawn figure may count as it was."
            )
        if edition.skipped:
            yield f"{edition.name} skipped some of its input, which is missing from this comparison too."


def folder_names(paths: Sequence[Path]) -> list[str]:
    """The shortest ends of the paths that tell them apart: "2019/audit" and "2024/audit"."""
    parts = [Path(os.path.realpath(path)).parts[1:] for path in paths]
    depth = 1
    while len({part[-depth:] for part in parts}) < len(set(parts)):
        depth += 1
    return ["/".join(part[-depth:]) for part in parts]


def _plain(settings: Settings) -> dict[str, object]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in vars(settings).items()}


def _common_folder(sources: list[str]) -> str:
    levels = zip(*(re.findall(r"[^/\\]*[/\\]", source) for source in sources), strict=False)
    return "".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _written(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(sorted(set(map(str, value)))) or "none"
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value)


def _flags(results: Results) -> pl.DataFrame:
    """With those that corrections took away, which are still in the text."""
    tables = replace(results.tables, flags=results.original_flags)
    flags = pl.concat(map(_flags_in_sentences, tables.chunks()))
    kept = results.flags.select(pl.struct(_FLAG)).collect().to_series()
    return flags.with_columns(dismissed=~pl.col("key").is_in(kept.implode()))


def _flags_in_sentences(chunk: Chunk) -> pl.DataFrame:
    flags = chunk.read("flags")
    page = pl.lit(in_section(flags, chunk.sections, "page"))
    chapter = pl.lit(in_section(flags, chunk.sections, "chapter"))
    # Each flag of a text with no punctuation would otherwise carry all of it.
    flags = flags.with_columns(
        sentence_start=pl.max_horizontal("sentence_start", pl.col("start") - _FURTHEST),
        sentence_end=pl.min_horizontal("sentence_end", pl.col("end") + _FURTHEST),
    )
    spans = flags.select("document", "sentence_start", "sentence_end").rows()
    return flags.with_columns(
        pl.struct(_FLAG).alias("key"),
        pl.Series(
            "text_before", [chunk.texts[it][max(at - _NEAR, 0) : at] for it, at, _ in spans], pl.String
        ),
        pl.Series("text_after", [chunk.texts[it][at : at + _NEAR] for it, _, at in spans], pl.String),
        pl.col("start", "end") - pl.col("sentence_start"),
        chunk.sentences(flags),
        # A label such as "row 7" or "slide 3" says what it is; a bare one is a page.
        place=pl.concat_str(
            chapter.fill_null("document " + pl.col("document")),
            pl.when(page.str.contains(" ")).then(page).otherwise("page " + page),
            separator=", ",
            ignore_nulls=True,
        ),
        headword=pl.lit(""),
    )
