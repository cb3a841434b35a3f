"""Reads a dictionary or glossary that has a row for each headword or sense."""

import html
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from evenhand.reading import Row, Table, read_tables
from evenhand.schema.documents import Skipped
from evenhand.schema.errors import EvenhandError
from evenhand.workflows.dictionary.senses import Dictionary, Sense, split_gloss, split_numbered
from evenhand.workflows.dictionary.vocabulary import listed

_NEXT_SENSE = re.compile(r"\n\s*\n|(?:^|(?<=[.;\n]))\s*(?:\(?\d{1,2}[.)])\s+")
_NEXT_NUMBER = re.compile(r"(?:^|\s)\(?\d{1,2}[.)]\s+")
_NEXT_HEADWORD = re.compile(r"\s*[;|\n]\s*|(?<=[a-z]{3})\s*[,/]\s*(?=[a-z]{3})")
_MARKUP = re.compile(r"</?(?:[biup]|em|strong|span|su[bp]|br|div)\b[^<>]*>|\*\*", re.IGNORECASE)
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "vt": "verb", "vi": "verb", "vb": "verb", "r": "adverb"}
_PARTS_OF_SPEECH |= {"a": "adjective", "s": "adjective", "adj": "adjective", "adv": "adverb"}


class Columns(NamedTuple):
    """Each field's usual headers are the row of that name in data/dictionary/columns.tsv."""

    headword: str | None = None
    definition: str | None = None
    example: str | None = None
    part_of_speech: str | None = None
    is_person: str | None = None
    is_name: str | None = None
    lexfile: str | None = None


def read(path: Path, chosen: Columns) -> Dictionary:
    headers = {
        field: (name,) if name else listed(field, "columns.tsv") for field, name in chosen._asdict().items()
    }
    tables = read_tables(path, [*headers["headword"], *headers["definition"]])
    dictionary = Dictionary(path.name)
    seen: dict[tuple[object, ...], str] = {}
    complaints = []
    for table in tables:
        source = ", ".join(filter(None, (str(path), table.name)))
        columns = Columns(*(table.find(*names) for names in headers.values()))
        dictionary.skipped += [Skipped(source, problem) for problem in table.problems]
        if complaint := _missing(table, columns, chosen):
            complaints.append(f"{source}: {complaint}.")
            dictionary.skipped += [Skipped(source, complaint)] if table.rows else []
            continue
        for row in table.rows:
            for sense in _senses(row, columns):
                first = seen.setdefault((sense.headwords, sense.definition, sense.examples), sense.id)
                if reason := _fault(sense, first):
                    dictionary.skipped.append(Skipped(f"{path}, {sense.id}", reason))
                else:
                    dictionary.senses.append(sense)
    if len(complaints) == len(tables):
        raise EvenhandError(next(iter(complaints), f"{path}: has no rows. Give headwords and definitions."))
    return dictionary


def _missing(table: Table, columns: Columns, chosen: Columns) -> str | None:
    if not table.columns:
        cause = f"has no row that can be read ({table.problems[0]})" if table.problems else "is empty"
        return f"{cause}; give a table with the columns headword and definition"
    lacking = [field for field in ("headword", "definition") if not getattr(columns, field)]
    if not lacking:
        return None
    names = " and no ".join(f"{getattr(chosen, field) or field!r} column" for field in lacking)
    flags = " and ".join(f"--{field}-column" for field in lacking)
    return f"has no {names} (it has {', '.join(table.columns[:12])}); fix the header row, or use {flags}"


def _fault(sense: Sense, first_like_it: str) -> str | None:
    if not sense.headwords:
        return "has no headword"
    if not any(map(str.isalpha, sense.definition)):
        return "has no definition"
    return None if first_like_it == sense.id else f"repeats {first_like_it}"


def _senses(row: Row, columns: Columns) -> Iterator[Sense]:
    def cell(column: str | None) -> str:
        text = html.unescape(_MARKUP.sub("", row.cells[column])) if column else ""
        return unicodedata.normalize("NFC", text).strip()

    headwords = (_one_line(word.replace("_", " ")) for word in _NEXT_HEADWORD.split(cell(columns.headword)))
    headwords_once = tuple(dict.fromkeys(filter(None, headwords)))
    text = cell(columns.definition)
    parts = (_NEXT_NUMBER if _NEXT_NUMBER.match(text) else _NEXT_SENSE).split(text)
    glosses = [_one_line(each) for part in parts if part.strip() for each in split_numbered(part)] or [""]
    examples = tuple(filter(None, map(_one_line, re.split(r"\n\s*\n|\|", cell(columns.example)))))
    lexfile = cell(columns.lexfile).lower()
    for number, gloss in enumerate(glosses, 1):
        definition, quoted = split_gloss(gloss)
        yield Sense(
            row.place if len(glosses) == 1 else f"{row.place}, sense {number}",
            headwords_once,
            definition,
            quoted + (examples if number == 1 else ()),
            _part_of_speech(cell(columns.part_of_speech)),
            _ANSWERS.get(cell(columns.is_person).lower(), lexfile == "noun.person" if lexfile else None),
            _ANSWERS.get(cell(columns.is_name).lower()),
        )


def _part_of_speech(label: str) -> str | None:
    """None for a label that we do not know, so that it rules nothing out."""
    named = {_PARTS_OF_SPEECH.get(word, word) for word in re.findall("[a-z]+", label.lower())}
    return next((part for part in ("noun", "verb", "adjective", "adverb") if part in named), None)


def _one_line(text: str) -> str:
    return " ".join(text.split())
