"""JSON and JSON Lines, flattened to rows."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import cast

from evenhand.reading.blocks import count_words, without_surrogates
from evenhand.reading.source import MAX_CELLS, Source, Unreadable
from evenhand.reading.tables.packed import Packed
from evenhand.reading.tables.table import IsExpected, Rows, Table
from evenhand.schema.documents import field_name

# Numbers stay as they were written, so that an id of 1.10 is not 1.1.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None)
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff\x1a\x1e]|^```\w*$|^(?:#|//).*)*+", re.MULTILINE)
_CHILDREN = re.compile(
    r"items|questions|qas|data|records|rows|documents|entries|results|paragraphs|passages|sections|chapters"
    r"|lessons|stories|problems|exercises"
)
_TEXT_KEYS = ("text", "content", "value", "body", "label")
_FEEDBACK_KEYS = ("feedback", "rationale", "explanation")


def read(source: Source, is_expected: IsExpected) -> list[Table]:
    problems: list[str] = []
    columns: dict[str, str] = {}
    unread: Counter[str] = Counter()
    label, records = _numbered_records(source, is_expected, problems, unread)

    def noting_columns() -> Iterator[tuple[int, dict[str, str]]]:
        for number, cells in records:
            columns.update(dict.fromkeys(cells, ""))
            yield number, cells

    rows = Rows(Packed(noting_columns()), label, columns.__or__)
    if len(rows) * len(columns) > MAX_CELLS:
        raise Unreadable(f"has {len(columns):,} different keys; give every record the same few keys")
    return [Table(None, tuple(columns), rows, problems, is_verbatim=True, unread=unread)]


def _numbered_records(
    source: Source, is_expected: IsExpected, problems: list[str], unread: Counter[str]
) -> tuple[str, Iterator[tuple[int, dict[str, str]]]]:
    """The records, and what their numbers count: the records of one whole value, or else lines."""
    values = _unbroken(_values(source.text(), problems), source, problems)
    first = list(islice(values, 2))
    if len(first) == 1 and (source.suffix == ".json" or not _is_record(first[0][1], is_expected)):
        return "record", enumerate(_counted(first[0][1], _unwrap(first[0][1], is_expected), unread), 1)
    return "line", (
        (line, cells)
        for line, value in chain(first, values)
        for cells in _counted(value, _records(value, {}), unread)
    )


def _counted(
    value: object, records: Iterable[dict[str, str]], unread: Counter[str]
) -> Iterator[dict[str, str]]:
    """Passes on a value's records, and counts the words of its strings that are in none of them."""
    is_flat = isinstance(value, dict) and not any(isinstance(cell, list | dict) for cell in value.values())
    missing = {} if is_flat else Counter(_strings(value))
    for cells in records:
        for cell in cells.values() if missing else ():
            for piece in (cell, *cell.split("\n\n")):
                missing.pop(piece, None)
        yield cells
    unread["nested fields"] += sum(count_words(text) * times for text, times in missing.items())


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, list | dict):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)
    elif isinstance(value, str) and re.search(r"[^\W\d_]{2}", value):
        yield from without_surrogates(value).split("\n\n")


def _unbroken(
    values: Iterable[tuple[int, object]], source: Source, problems: list[str]
) -> Iterator[tuple[int, object]]:
    """Refuses in the end a file with no good line, or whose values are the pieces of one broken one."""
    kinds = set()
    for line, value in values:
        kinds.add(type(value))
        yield line, value
    if problems and (not kinds or (source.suffix == ".json" and kinds != {dict})):
        raise Unreadable(f"is not valid JSON: {problems[0]}")


def _values(text: str, problems: list[str]) -> Iterator[tuple[int, object]]:
    """Each top-level value and its line, whether there is one a line, one a file, or something between."""
    position, line, line_end = 0, 1, -1
    while True:
        gap = _BETWEEN_VALUES.match(text, position)
        start = gap.end() if gap else position
        line += text.count("\n", position, start)
        if start >= len(text):
            return
        if start > line_end:
            line_end = text.find("\n", start) % (len(text) + 1)
            is_indented = _opens_indented_value(text, start, line_end)
            # Decoding a line by itself keeps a broken one from swallowing the next.
            piece, origin = (text, 0) if is_indented else (text[start:line_end], start)
        try:
            value, end = _DECODER.raw_decode(piece, start - origin)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").lower()
            problems.append(
                f"line {error.lineno if is_indented else line} cannot be read ({cause}); correct it"
            )
            if is_indented:
                raise Unreadable(f"is not valid JSON: {problems[-1]}") from None
            position = line_end
        else:
            yield line, value
            position = origin + end
        line += text.count("\n", start, position)


def _opens_indented_value(text: str, start: int, line_end: int) -> bool:
    first = text[start:line_end].rstrip()
    next_is_record = text[line_end + 1 : line_end + 3] == '{"'
    is_open = first.count("{") + first.count("[") > first.count("}") + first.count("]")
    return is_open and (first[0] == "[" or not next_is_record) and (start == 0 or first[-1] in "[{,")


def _is_record(value: object, is_expected: IsExpected) -> bool:
    return isinstance(value, dict) and any(
        is_expected(field_name(key)) and isinstance(cell, str) and (" " in cell or key == "text")
        for key, cell in value.items()
    )


def _unwrap(value: object, is_expected: IsExpected) -> Iterable[dict[str, str]]:
    """The records of a whole file, which may sit in a list under any key, or be keyed by their ids."""
    if not isinstance(value, dict) or _is_record(value, is_expected):
        return _records(value, {})
    if value and all(isinstance(record, dict) for record in value.values()):
        first = next(iter(value.values()))
        if len(value) == 1 and not _is_record(first, is_expected):
            return _unwrap(first, is_expected)
        return (cells for key, record in value.items() for cells in _records(record, {"id": key}))
    lists = [records for records in value.values() if _is_list_of_objects(records)]
    return _records(lists or value, {})


def _records(value: object, inherited: dict[str, str]) -> Iterator[dict[str, str]]:
    """One row for a record, or one for each of its children: a passage's questions, say."""
    if isinstance(value, list):
        for member in value:
            yield from _records(member, inherited)
    elif isinstance(value, dict):
        children = [
            key for key in value if _is_list_of_objects(value[key]) and _CHILDREN.fullmatch(key.lower())
        ]
        own = dict(_flatten({key: cell for key, cell in value.items() if key not in children}, ""))
        if children and own.get("text"):
            yield inherited | own  # Its own text must not be overwritten by a child's.
            own = {key: cell for key, cell in own.items() if key != "text"}
        if children:
            own = {"parent_id" if key == "id" else key: cell for key, cell in own.items()}
            yield from _records([value[key] for key in children], inherited | own)
        else:
            yield inherited | own
    elif isinstance(value, str):
        yield inherited | {"text": without_surrogates(value)}


def _flatten(record: dict[str, object], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        name = prefix + field_name(without_surrogates(key))
        if isinstance(value, str):
            yield name, without_surrogates(value)
        elif isinstance(value, dict):
            yield from _flatten(value, f"{name}_")
        elif (text := _as_text(value)) or not isinstance(value, list):
            yield name, without_surrogates(text)
        for inner in _FEEDBACK_KEYS if isinstance(value, list) and _is_list_of_objects(value) else ():
            if text := _as_text([option.get(inner) for option in cast("list[dict[str, object]]", value)]):
                yield f"{name}_{inner}", without_surrogates(text)


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(_as_text, value)))
    if isinstance(value, dict):
        named = {field_name(key): cell for key, cell in value.items()}
        keys = [*(key for key in named if key.endswith("_text")), *_TEXT_KEYS]
        return next((_as_text(named[key]) for key in keys if key in named), "")
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(member, dict) for member in value)
