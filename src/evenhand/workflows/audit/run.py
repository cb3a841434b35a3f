"""The Python face of a text audit. The command line calls the same functions."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.execution import Workers
from evenhand.schema.documents import Document, LeftOut, Skipped, field_name
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import PathLike, listed
from evenhand.schema.settings import Settings
from evenhand.schema.settings_file import load_settings
from evenhand.storage import folders, saved_audit
from evenhand.workflows.audit.result import Audit as Audit

if TYPE_CHECKING:
    from evenhand.workflows.dictionary.result import DictionaryAudit
    from evenhand.workflows.probes.result import Probe


def audit(
    paths: PathLike | Iterable[PathLike],
    *,
    output: PathLike | None = None,
    config: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Audit:
    """Audit files and folders.

    `settings` are those of `evenhand.toml`, such as `by="grade"` or `method="paper"`, and win over
    that file. `config` names the file in place of the nearest one. With `output`, the audit is saved
    to that folder and its work is kept there, so that a second call does only what is new or unfinished.
    `scheduler` is the address of a Dask cluster to do the work on.
    """
    from evenhand.reading import read

    chosen = load_settings(config, **settings)
    return _audit(read([*map(Path, listed(paths))], chosen), chosen, Workers(workers, scheduler), output)


def audit_texts(
    texts: str | Iterable[str] | Mapping[str, str],
    *,
    metadata: Iterable[Mapping[str, object]] | None = None,
    output: PathLike | None = None,
    config: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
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
    return _audit(_records(texts, fields, chosen), chosen, Workers(workers, scheduler), output)


def load(folder: PathLike) -> "Audit | DictionaryAudit | Probe":
    """Open a folder that `evenhand audit`, `dictionary` or `probe`, or a result's `save`, wrote."""
    kind = folders.read_summary(Path(folder))["kind"]
    if kind == "probe":
        from evenhand.workflows.probes.result import load_probe

        return load_probe(folder)
    if kind == "dictionary":
        from evenhand.workflows.dictionary.result import load_dictionary

        return load_dictionary(folder)
    return Audit(saved_audit.load(Path(folder)))


def _audit(
    read: Iterable[Document | Skipped | LeftOut],
    settings: Settings,
    workers: Workers,
    output: PathLike | None,
) -> Audit:
    from evenhand.workflows.audit import auditing

    if output is None:
        return Audit(auditing.audit(read, settings, workers))
    with auditing.audit_in(Path(output), read, settings, workers) as run:
        Audit(run.results).save(output)
        return Audit(saved_audit.load(Path(output)))


def _records(
    texts: Mapping[str, str], metadata: list[Mapping[str, object]], settings: Settings
) -> list[Document | Skipped]:
    from evenhand.reading import not_english, other_language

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
