"""Puts each chapter in a 50-year period, from the years that it mentions or as the user says."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import PurePosixPath
from statistics import median
from typing import NamedTuple

from evenhand.reading import read_tables
from evenhand.schema.errors import EvenhandError
from evenhand.schema.paths import as_path
from evenhand.schema.probe import PERIODS, UNDATED
from evenhand.workflows.probes.corpus import Chapter

Periods = str | os.PathLike[str] | Mapping[str, str | int | None]

_FIRST_YEAR, _END, _LENGTH = 1300, 2050, 50
_LEAST_SHARE = 0.25
"""A chapter whose commonest period holds less of its years ranges too widely to be dated."""

_NUMBER = re.compile(r"(?<![\w$£€#.,/])(1[3-9]\d\d|20[0-4]\d)(['’]?s)?(?![\w%]|[.,]\d|\s*B\.?C)")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?( \d\d?(st|nd|rd|th)?)?,?"
_OF_TIME = re.compile(
    rf"\b(in|since|until|till|during|before|after|year|early|late|mid|circa|ca?\.|{_MONTH})[\s-]+$"
)
_COUNTED = re.compile(
    r"[\s-]+(?!(was|is|has|as|its|his|this|thus)\b)([a-z]+s|people|men|women|children|feet|[kcm]?[mgl])\b"
)
_SUM = re.compile(r"[+×*÷=<>]\s*$|^\s*[+×*÷=<>]")
_UNDATED = {UNDATED, "none", "unknown", "n/a", "na", "no date", "-"}
_CHAPTER_COLUMNS = ("chapter", "title", "file", "document", "source", "item", "id", "name")
_PERIOD_COLUMNS = ("period", "years", "year", "dates", "date", "era")


class Dating(NamedTuple):
    period: str
    period_source: str
    years_mentioned: int


def date(chapters: Sequence[Chapter], overrides: Mapping[str, str]) -> list[Dating]:
    """`overrides` is what `read_overrides` returns."""
    index = _by_name(chapters)
    chosen = {chapter.name: period for key, period in overrides.items() for chapter in _named(key, index)}
    datings = []
    for chapter in chapters:
        years = list(_years(chapter.text))
        if chapter.name in chosen:
            datings.append(Dating(chosen[chapter.name], "override", len(years)))
        else:
            datings.append(Dating(_commonest(years), "years", len(years)))
    return datings


def read_overrides(given: Periods | None) -> dict[str, str]:
    if given is None or isinstance(given, Mapping):
        return {str(key): _parsed(str(value), str(key)) for key, value in (given or {}).items()}
    path = as_path(given)
    if not path.is_file():
        raise EvenhandError(f"{path} is not a file. Check the path of the table of periods.")
    overrides: dict[str, str] = {}
    for table in read_tables(path, (*_CHAPTER_COLUMNS, *_PERIOD_COLUMNS)):
        key, value = table.find(*_CHAPTER_COLUMNS), table.find(*_PERIOD_COLUMNS)
        if table.problems:
            raise EvenhandError(f"{path}: {table.problems[0]}")
        for row in table.rows if key and value else ():
            if written := row.cells[value or ""]:
                name, period = row.cells[key or ""], _parsed(written, f"{path}, {row.place}")
                if overrides.setdefault(name, period) != period:
                    raise EvenhandError(f"{path} gives {name!r} two periods. Keep one.")
    if not overrides:
        raise EvenhandError(f"{path} gives no periods. It needs the columns chapter and period.")
    return overrides


def _years(text: str) -> Iterator[int]:
    """Not prices, sums or counts of things, as in "1500 soldiers"."""
    for match in _NUMBER.finditer(text):
        before, after = text[max(match.start() - 24, 0) : match.start()].lower(), text[match.end() :][:24]
        is_quantity = _COUNTED.match(after) or _SUM.search(before[-3:]) or _SUM.match(after)
        if match[2] or _OF_TIME.search(before) or not is_quantity:
            yield int(match[1])


def _commonest(years: list[int]) -> str:
    if not years:
        return UNDATED
    counts, middle = Counter(year // _LENGTH * _LENGTH for year in years), median(years)
    start = max(counts, key=lambda start: (counts[start], -abs(start + _LENGTH / 2 - middle)))
    return _period(start) if counts[start] >= _LEAST_SHARE * len(years) else UNDATED


def _period(year: int) -> str:
    return PERIODS[(year - _FIRST_YEAR) // _LENGTH]


def _parsed(written: str, where: str) -> str:
    """A year, a decade or a range, which goes to the period of its middle."""
    text = written.strip().lower()
    if text in _UNDATED:
        return UNDATED
    match = re.fullmatch(r"(?:ca?\.?\s*)?(\d{4})(?:['’]?s|\.0)?(?:\s*(?:[-–—/]+|to)\s*(\d{4}|\d\d)s?)?", text)
    if match:
        first = int(match[1])
        last = int(match[1][: 4 - len(match[2])] + match[2]) if match[2] else first
        if first <= last and _FIRST_YEAR <= (first + last) // 2 < _END:
            return _period((first + last) // 2)
    raise EvenhandError(
        f"{where}: {written!r} is not a period. Give a year or a range between {_FIRST_YEAR} and "
        f"{_END - 1}, such as 1860 or 1850-1899, or the word undated."
    )


def _by_name(chapters: Sequence[Chapter]) -> dict[str, list[Chapter]]:
    index = defaultdict(list)
    for chapter in chapters:
        path = PurePosixPath(chapter.document.source)
        names = (chapter.name, chapter.title, chapter.document.id, str(path), path.name, path.stem)
        for name in dict.fromkeys(map(_plain, names)):
            index[name].append(chapter)
    return index


def _named(key: str, index: dict[str, list[Chapter]]) -> list[Chapter]:
    """By its name, title or file; else by its number; else by words that only its title has."""
    wanted = _plain(key)
    if found := index.get(wanted) or index.get(_plain(PurePosixPath(key).name), []):
        return found
    number = re.fullmatch(r"(?:chapter |ch )?(\d+)", wanted)
    pattern = rf"^(chapter |ch |unit |lesson )?{number[1]}\b" if number else rf"\b{re.escape(wanted)}\b"
    found = [chapter for name, its in index.items() if wanted and re.search(pattern, name) for chapter in its]
    if len({(chapter.document.id, chapter.title) for chapter in found}) == 1:
        return found
    examples = "; ".join(list(dict.fromkeys(chapter.name for chapter in found or chain(*index.values())))[:3])
    problem = "fits several chapters" if found else "is no chapter's title, file or number"
    raise EvenhandError(f"cannot set a period: {key!r} {problem}. Give a name in full, such as: {examples}.")


def _plain(name: str) -> str:
    """ "Chapter-03" is "chapter 3"."""
    return " ".join(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", name.casefold()))
