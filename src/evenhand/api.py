"""The Python face of a text audit. The command line calls the same functions."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from evenhand import folders, pipeline, store, tables
from evenhand.config import load_settings
from evenhand.model.audit import Results
from evenhand.model.documents import Document, Skipped, field_name
from evenhand.model.errors import EvenhandError
from evenhand.model.settings import Settings

if TYPE_CHECKING:
    from evenhand.dictionary.api import DictionaryAudit

PathLike = str | os.PathLike[str]

_COPIES = {"source": str, "path": str, "placed": int, "unplaced": list[str], "problem": str}


class Audit:
    """The result of `audit`, `audit_texts` or `load`. docs/output.md describes each table."""

    def __init__(self, results: Results):
        self._results = results

    def __repr__(self) -> str:
        sizes = (f"{name}={getattr(self, name).height}" for name in ("documents", "mentions", "flags"))
        return f"Audit({', '.join(sizes)}, findings={len(self._results.findings)})"

    @property
    def documents(self) -> pl.DataFrame:
        """One row for each file or item, with its text and metadata."""
        return self._results.documents

    @property
    def sections(self) -> pl.DataFrame:
        """The heading, page and chapter of each stretch of text."""
        return self._results.sections

    @property
    def mentions(self) -> pl.DataFrame:
        """One row for each reference to a person, with its gender and the evidence for that."""
        return self._results.mentions

    @property
    def people(self) -> pl.DataFrame:
        """One row for each individual, most mentioned first."""
        return self._results.cast

    @property
    def flags(self) -> pl.DataFrame:
        """The places that an editor should look at."""
        return self._results.flags

    @property
    def findings(self) -> pl.DataFrame:
        """One row for each measure of the whole corpus, of a group or of a word."""
        return tables.findings_table(self._results.findings)

    @property
    def evidence(self) -> pl.DataFrame:
        """The mentions behind each count of each finding."""
        return self._results.evidence

    @property
    def skipped(self) -> pl.DataFrame:
        """The files and rows that could not be read, and why."""
        return tables.from_objects(
            self._results.skipped, pl.Schema({"source": pl.String, "reason": pl.String})
        )

    @property
    def corrections(self) -> pl.DataFrame:
        """Each row of the corrections applied, whether it matched, and what it changed."""
        corrections = self._results.corrections
        return tables.outcomes_table(corrections.outcomes if corrections else [])

    @property
    def settings(self) -> dict[str, Any]:
        """The settings used, as keyword arguments that would repeat the audit."""
        return asdict(self._results.settings)

    def correct(self, corrections: PathLike) -> "Audit":
        """A new audit with this corrections.csv applied to the original labels. Loads no model."""
        rows = pipeline.read_corrections(Path(corrections))
        return Audit(pipeline.remeasure(self._results, self._results.settings, rows))

    def save(self, folder: PathLike) -> None:
        """Write the report and the tables to a new or empty folder, or over an earlier audit."""
        from evenhand.report import write_report

        with folders.writing(Path(folder), store.KIND, store.summarise(self._results)) as staging:
            store.write_tables(self._results, staging)
            write_report(self._results, staging)

    def export(self, folder: PathLike, source: PathLike | None = None) -> pl.DataFrame:
        """Copy each audited Word or PDF file into `folder`, with its flags as comments in place.

        `source` is where the file or its folder is now, if it has moved. The table says what became of each.
        """
        from evenhand.report import write_commented_copies

        copies = write_commented_copies(self._results, Path(folder), Path(source) if source else None)
        rows = [(c.source, c.path and str(c.path), c.placed, list(c.unplaced), c.problem) for c in copies]
        return pl.DataFrame(rows, schema=_COPIES, orient="row")


def audit(
    paths: PathLike | Iterable[PathLike],
    *,
    config: PathLike | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Audit:
    """Audit files and folders.

    `settings` are those of `evenhand.toml`, such as `by="grade"` or `method="paper"`, and win over
    that file. `config` names the file in place of the nearest one.
    """
    from evenhand.reading import read

    chosen = load_settings(config, **settings)
    listed = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    return Audit(pipeline.audit(read(listed, chosen), chosen, workers))


def audit_texts(
    texts: str | Iterable[str] | Mapping[str, str],
    *,
    metadata: Iterable[Mapping[str, object]] | None = None,
    config: PathLike | None = None,
    workers: int | None = None,
    **settings: Any,
) -> Audit:
    """Audit strings. Like exam items, they stand alone: the Tom of one is not the Tom of another.

    A mapping's keys are the documents' ids; otherwise these are "1", "2" and so on. `metadata` holds
    one mapping for each text, such as `{"grade": 3}`, for `by` and `cluster_by` to name.
    """
    chosen = load_settings(config, **settings)
    if not isinstance(texts, Mapping):
        texts = {
            str(number): text for number, text in enumerate([texts] if isinstance(texts, str) else texts, 1)
        }
    fields = [{}] * len(texts) if metadata is None else list(metadata)
    if len(fields) != len(texts) or not all(isinstance(item, Mapping) for item in fields):
        raise EvenhandError(
            f'metadata needs one mapping for each of the {len(texts)} texts, like {{"grade": 3}}.'
        )
    return Audit(pipeline.audit(_records(texts, fields, chosen), chosen, workers))


def load(folder: PathLike) -> "Audit | DictionaryAudit":
    """Open a folder that `evenhand audit`, `evenhand dictionary` or an audit's `save` wrote."""
    if folders.read_summary(Path(folder))["kind"] == "dictionary":
        from evenhand.dictionary.api import load_dictionary

        return load_dictionary(folder)
    return Audit(store.load(Path(folder)))


def _records(
    texts: Mapping[str, str], metadata: list[Mapping[str, object]], settings: Settings
) -> list[Document | Skipped]:
    from evenhand.reading.language import not_english, other_language

    records: list[Document | Skipped] = []
    for (key, text), fields in zip(texts.items(), metadata, strict=True):
        if not isinstance(text, str):
            raise EvenhandError(
                f"text {key} is {type(text).__name__}, not a string. Leave it out or convert it."
            )
        # Half of a surrogate pair cannot be stored. One "?" in its place keeps every offset.
        text = text.encode(errors="replace").decode()
        if "other-languages" not in settings.include and (language := other_language(text)):
            records.append(Skipped(f"text {key}", not_english(language)))
            continue
        values = {field_name(str(name)): str(value) for name, value in fields.items() if value is not None}
        records.append(Document(str(key), "<text>", text, metadata=values, is_record=True))
    if not any(isinstance(record, Document) for record in records):
        first = next((f"{item.source} {item.reason}" for item in records if isinstance(item, Skipped)), None)
        raise EvenhandError(f"there is nothing to audit: {first or 'give at least one text'}.")
    return records
