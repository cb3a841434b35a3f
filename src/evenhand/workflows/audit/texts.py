"""The strings that `audit_texts` is given, as documents."""

from collections import Counter
from collections.abc import Iterable, Mapping

from evenhand.schema.documents import Document, Skipped, field_name
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import storable
from evenhand.schema.settings import Settings


def as_records(
    texts: str | Iterable[str] | Mapping[str, str],
    metadata: Iterable[Mapping[str, object]] | None,
    settings: Settings,
) -> list[Document | Skipped]:
    if not isinstance(texts, Iterable) or isinstance(texts, bytes):
        raise EvenhandError(
            f"texts cannot be {type(texts).__name__}. Give a string, or a list or a mapping of strings; "
            "for files, call `audit`."
        )
    if not isinstance(texts, Mapping):
        texts = {
            str(number): text for number, text in enumerate([texts] if isinstance(texts, str) else texts, 1)
        }
    fields = (
        [{}] * len(texts) if metadata is None else list(metadata) if isinstance(metadata, Iterable) else []
    )
    if len(fields) != len(texts) or not all(isinstance(item, Mapping) for item in fields):
        raise EvenhandError(
            f'metadata needs one mapping for each of the {len(texts)} texts, like {{"grade": 3}}.'
        )
    return _records(texts, fields, settings)


def _records(
    texts: Mapping[str, str], metadata: list[Mapping[str, object]], settings: Settings
) -> list[Document | Skipped]:
    from evenhand.reading import not_english, other_language

    ids = [storable(str(key)) for key in texts]
    if shared := [key for key, count in Counter(ids).items() if count > 1]:
        raise EvenhandError(f"two texts would have the id {shared[0]!r}. Give keys that differ as strings.")
    records: list[Document | Skipped] = []
    for key, text, fields in zip(ids, texts.values(), metadata, strict=True):
        if not isinstance(text, str):
            raise EvenhandError(
                f"text {key} is {type(text).__name__}, not a string. Leave it out or convert it."
            )
        text = storable(text)
        if "other-languages" not in settings.include and (language := other_language(text)):
            records.append(Skipped(f"text {key}", not_english(language)))
            continue
        values = {
            field_name(storable(str(name))): storable(str(value))
            for name, value in fields.items()
            if value is not None
        }
        records.append(Document(key, "<text>", text, metadata=values, is_record=True))
    if not any(isinstance(record, Document) for record in records):
        first = next((f"{item.source} {item.reason}" for item in records if isinstance(item, Skipped)), None)
        raise EvenhandError(f"there is nothing to audit: {first or 'give at least one text'}.")
    return records
