"""The paper's word lists, and the user's in their place."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from evenhand.english import wordlists
from evenhand.reading import Source, Table, Unreadable, read_tables
from evenhand.schema.errors import EvenhandError
from evenhand.schema.mentions import FEMALE_AND_MALE
from evenhand.schema.paths import as_path
from evenhand.schema.probe import WordLists

Words = str | os.PathLike[str] | Mapping[str, str | Iterable[str]]
Entry = tuple[str, str, str]
"""A category, a word, and the word's counterpart or ""."""

_GENDER_CATEGORIES = dict.fromkeys(("woman", "women", "female", "feminine"), "female") | dict.fromkeys(
    ("man", "men", "male", "masculine"), "male"
)
_CATEGORY_COLUMNS = ("category", "categories", "list", "group", "topic", "theme")
_WORD_COLUMNS = ("word", "words", "term", "terms", "phrase")
_COUNTERPART_COLUMNS = ("counterpart", "swap")
_SHAPE = (
    "Give the columns category and word, or a column for each category, or lines like 'home: house, family'."
)


def normal(word: str) -> str:
    return " ".join(word.lower().replace("’", "'").split())


def load_words(given: Words | None) -> WordLists:
    """The user's woman list, man list and interest lists each replace the paper's, if they give them."""
    ours = _lists((row[0], word, "") for row in wordlists.rows("probes/words.tsv") for word in row[1:])
    if given is None:
        return ours
    theirs = _lists(_of_mapping(given) if isinstance(given, Mapping) else _of_file(as_path(given)))
    if not theirs.genders and not theirs.categories:
        raise EvenhandError(f"the word lists hold no words. {_SHAPE}")
    kept = {word: gender for word, gender in ours.genders.items() if gender not in theirs.genders.values()}
    genders, categories = kept | theirs.genders, theirs.categories or ours.categories
    if both := sorted(genders.keys() & categories.keys()):
        raise EvenhandError(f"{both[0]!r} is both a gender word and an interest word. Keep it in one list.")
    if set(genders.values()) != set(FEMALE_AND_MALE):
        raise EvenhandError("the word lists need both woman words and man words.")
    return WordLists(genders, categories, theirs.counterparts)


def _lists(entries: Iterable[Entry]) -> WordLists:
    homes: dict[str, str] = {}
    counterparts = {}
    for written, cell, counterpart in entries:
        category = normal(written.replace("_", " "))
        category = _GENDER_CATEGORIES.get(re.sub(r" (words?|terms?)$", "", category), category)
        for word in filter(None, (normal(part).strip("\"'“”") for part in re.split(r"[,;\t\n]", cell))):
            if not category:
                raise EvenhandError(f"the word {word!r} has no category. {_SHAPE}")
            if "*" in word or not re.search(r"\w", word):
                raise EvenhandError(f"{word!r} is not a word. List each form in full, without wildcards.")
            if homes.setdefault(word, category) != category:
                raise EvenhandError(f"{word!r} is listed as both {homes[word]} and {category}. Keep one.")
            if counterpart and category in FEMALE_AND_MALE:
                counterparts[word] = normal(counterpart)
    return WordLists(
        {word: home for word, home in homes.items() if home in FEMALE_AND_MALE},
        {word: home for word, home in homes.items() if home not in FEMALE_AND_MALE},
        {other: word for word, other in counterparts.items()} | counterparts,
    )


def _of_mapping(lists: Mapping[str, Any]) -> Iterator[Entry]:
    for category, words in lists.items():
        if isinstance(words, Mapping):  # such as [gender] and [interest] in TOML
            yield from _of_mapping(words)
            continue
        for word in words if isinstance(words, Iterable) and not isinstance(words, str) else [words]:
            if not isinstance(word, str):
                raise EvenhandError(f"the list {category} holds {word!r}, which is not a word.")
            yield str(category), word, ""


def _of_file(path: Path) -> Iterator[Entry]:
    if not path.is_file():
        raise EvenhandError(f"{path} is not a file. Check the path of the word lists.")
    suffix = path.suffix.lower()
    parsers: dict[str, Callable[[str], object]] = {
        ".toml": tomllib.loads,
        ".json": json.loads,
        ".txt": _labelled_lines,
    }
    if suffix in parsers:
        try:
            text = Source(path.name, str(path), path.read_bytes()).text()
            parsed = parsers[suffix](text)
        except Unreadable as error:
            raise EvenhandError(f"{path}: {error}.") from error
        except (OSError, ValueError) as error:
            raise EvenhandError(f"cannot read {path}: {error}. {_SHAPE}") from error
        if isinstance(parsed, Mapping):
            yield from _of_mapping(parsed)
            return
        if suffix == ".txt" and "\t" not in text:
            raise EvenhandError(f"{path} names no categories. {_SHAPE}")
    for table in read_tables(path, (*_CATEGORY_COLUMNS, *_WORD_COLUMNS, *_GENDER_CATEGORIES)):
        if table.columns and not table.is_hidden:
            yield from _of_table(table, path)


def _labelled_lines(text: str) -> dict[str, list[str]] | None:
    lists: dict[str, list[str]] = {}
    for line in text.splitlines():
        if label := re.match(r"([^#:=]+)[:=]", line):
            words = lists.setdefault(label[1], [])
            words.append(line[label.end() :])
        elif lists and not line.startswith("#"):
            words.append(line)
    return lists or None


def _of_table(table: Table, path: Path) -> Iterator[Entry]:
    if table.problems:
        raise EvenhandError(f"{path}: {table.problems[0]}")
    category, word = table.find(*_CATEGORY_COLUMNS), table.find(*_WORD_COLUMNS)
    counterpart = table.find(*_COUNTERPART_COLUMNS)
    if category and word:
        unnamed = [column for column in table.columns if column.startswith("column_")]
        current = ""
        for row in table.rows:
            current = row.cells[category] or current  # named once, in a merged cell or above its words
            for column in (word, *unnamed):
                yield current, row.cells[column], row.cells[counterpart] if counterpart else ""
        return
    if category or word or _lacks_header(table):
        raise EvenhandError(f"{path}: cannot tell its categories from its words. {_SHAPE}")
    yield from ((column, cell, "") for row in table.rows for column, cell in row.cells.items())


def _lacks_header(table: Table) -> bool:
    """Rows such as "home,kitchen" would pass for a column of each category, but for these signs."""
    name, last = table.columns[0], table.columns[-1]
    cells = [normal(row.cells[name]) for row in table.rows if row.cells[name]]
    papers = {row[0] for row in wordlists.rows("probes/words.tsv")}
    repeats_name = (
        name in cells and len(table.columns) == 2 and all(row.cells[last] != last for row in table.rows)
    )
    return (
        any(column.startswith("column_") for column in table.columns)
        or len(set(cells)) < len(cells)
        or (name in papers and bool(papers.intersection(cells) - {name}))
        or repeats_name
    )
