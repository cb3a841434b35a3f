"""A sheet that says of each file, or folder of files, what country, subject or grade it belongs to."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from evenhand import reading
from evenhand.reading import Result
from evenhand.schema.documents import Document, Unmatched
from evenhand.schema.errors import EvenhandError

_NAMES = ("file", "file_name", "filename", "files", "path", "file_path", "pdf", "folder")
_LOOSE_NAMES = ("source", "document", "book", "name")


class Catalogue:
    def __init__(self, path: Path, encoding: str | None) -> None:
        tables = reading.read_tables(path, (*_NAMES, *_LOOSE_NAMES), encoding)
        shown = [table for table in tables if not table.is_hidden]
        named = [table for table in shown if table.find(*_NAMES)] or [
            table for table in shown if table.find(*_LOOSE_NAMES)
        ]
        if not named:
            raise EvenhandError(f"{path}: no header row has the column file. Add one, with each file's name.")
        self._path = path
        self._rows: dict[str, tuple[str, str, dict[str, str]]] = {}
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        self._lacking: dict[str, None] = {}
        self.fields: dict[str, None] = {}
        for table in named:
            self._add(table, table.find(*_NAMES, *_LOOSE_NAMES) or "")

    def check(self, paths: Sequence[str]) -> None:
        """Refuses another library's sheet before any reading. What an archive holds is not yet known."""
        if not any(reading.is_archive(path) or self._matches(path) for path in paths):
            example = next((f" Its first is {name!r}, and" for name, _, _ in self._rows.values()), "")
            raise EvenhandError(
                f"{self._path}: no row names any of the files.{example} "
                f"{'the' if example else 'The'} first file is {paths[0]}."
            )

    def joined(self, results: Iterable[Result]) -> Iterator[Result]:
        """A file's own row outranks its folder's, and an item's own field outranks both."""
        last, values = None, {}
        for result in results:
            if result.source != last:
                last, keys = result.source, self._matches(result.source)
                for key, target in keys.items():
                    self._named[key].add(target)
                values = {name: value for key in keys for name, value in self._rows[key][2].items()}
                values = ({"book": last} if "book" in self.fields else {}) | values
            if isinstance(result, Document):
                self._lacking |= {} if keys else {result.source: None}
                result = replace(result, metadata=values | result.metadata)
            yield result

    def unmatched(self) -> Iterator[Unmatched]:
        """Once all the results have been joined."""
        for key, (name, place, _) in self._rows.items():
            if (count := len(self._named[key])) != 1:
                fault = f"fits {count} files or folders, which all got its values; put its folder before it"
                fault = fault if count else "is not among the files"
                yield Unmatched(name, f"is in {self._path.name}, {place}, and {fault}")
        for source in self._lacking:
            yield Unmatched(source, f"has no row in {self._path.name}")

    def _add(self, table: reading.Table, column: str) -> None:
        if table.problems:
            raise EvenhandError(f"{self._path}: {table.problems[0]}.")
        spellings: dict[tuple[str, str], str] = {}
        for row in table.rows:
            labels = ((field, reading.as_label(cell)) for field, cell in row.cells.items() if field != column)
            values = {
                field: spellings.setdefault((field, label.casefold()), label)
                for field, label in labels
                if label
            }
            name = reading.as_label(row.cells[column])
            key = "/".join(_parts(name)) or row.place
            earlier = self._rows.setdefault(key, (name or "(no name)", row.place, values))
            if earlier[2] != values:
                raise EvenhandError(
                    f"{self._path}: {earlier[1]} and {row.place} say different things of {name}. "
                    "Keep one, or if two files have that name, put each one's folder before it."
                )
            self.fields |= dict.fromkeys(values)

    def _matches(self, source: str) -> dict[str, str]:
        """The rows of its folders from the outermost, and then its own, each with the path that it names."""
        parts = _parts(source)
        found = {}
        for end, last in enumerate(parts):
            spellings = (last, last.rpartition(".")[0]) if reading.has_known_format(last) else (last,)
            names = ("/".join([*parts[start:end], it]) for start in range(end + 1) for it in spellings if it)
            if fullest := next((name for name in names if name in self._rows), None):
                found[fullest] = "/".join(parts[: end + 1])
        return found


def _parts(name: str) -> list[str]:
    parts = unicodedata.normalize("NFC", name).casefold().replace("\\", "/").split("/")
    return [" ".join(part.split()) for part in parts if part.strip() not in ("", ".")]
