"""Reads WordNet's own database files, from a folder or a ZIP file such as NLTK's."""

import re
from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath

from evenhand.reading import Package, Source, Unreadable, check_size
from evenhand.schema.documents import Skipped
from evenhand.workflows.dictionary.senses import Dictionary, Sense, split_gloss

NOUNS = "data.noun"
FILES = {NOUNS: "noun", "data.verb": "verb", "data.adj": "adjective", "data.adv": "adverb"}
PERSON_FILE = 18
"""The number of the lexicographer file `noun.person`."""

_MAX_BYTES = 250_000_000
_TITLE = re.compile(r"^ +\d+ +(.*?Word[Nn]et \d[\d.]*) +Copyright", re.MULTILINE)
_ADJECTIVE_POSITION = re.compile(r"\((a|p|ip)\)$")


def database_in(folder: Path) -> Path | None:
    """Princeton's download keeps the files in `dict`."""
    return next((path for path in (folder, folder / "dict") if (path / NOUNS).is_file()), None)


def read_folder(folder: Path) -> Dictionary:
    present = [name for name in FILES if (folder / name).exists()]
    return _read(folder, present, lambda name: _open(folder / name))


def read_archive(path: Path) -> Dictionary:
    package = Package(_open(path), "a ZIP file")
    members = {PurePosixPath(member).name: member for member in package.members}
    if NOUNS not in members:
        raise Unreadable(f"holds no {NOUNS}, so it is not a WordNet database; unpack it and give one file")
    return _read(path, members, lambda name: Source(name, name, package.read(members[name])))


def _open(path: Path) -> Source:
    check_size(path.stat().st_size, _MAX_BYTES)
    return Source(path.name, str(path), path.read_bytes())


def _read(path: Path, present: Collection[str], open_file: Callable[[str], Source]) -> Dictionary:
    dictionary = Dictionary(path.resolve().name)
    for name, part_of_speech in FILES.items():
        if name not in present:
            dictionary.skipped.append(Skipped(str(path / name), "is missing"))
            continue
        text = open_file(name).text()
        if title := _TITLE.search(text, 0, 5_000):
            dictionary.name = title[1]
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip() or line.startswith(" "):  # The licence is indented.
                continue
            try:
                dictionary.senses.append(_sense(line, part_of_speech))
            except (ValueError, IndexError):
                dictionary.skipped.append(Skipped(f"{path / name}, line {number}", "is not a WordNet synset"))
    return dictionary


def _sense(line: str, part_of_speech: str) -> Sense:
    """The format is that of the manual page wndb(5)."""
    head, gloss = line.split("|", 1)
    offset, file, kind, size, *fields = head.split()
    end = 2 * int(size, 16)
    pointers = fields[end + 1 : end + 1 + 4 * int(fields[end])]
    symbols = pointers[::4]
    return Sense(
        f"{int(offset):08}-{kind}",
        tuple(_ADJECTIVE_POSITION.sub("", word).replace("_", " ") for word in fields[:end:2]),
        *split_gloss(gloss),
        part_of_speech,
        is_person=int(file) == PERSON_FILE,
        is_name="@i" in symbols,
        broader=tuple(
            f"{target}-{kind}"
            for symbol, target in zip(symbols, pointers[1::4], strict=True)
            if symbol in ("@", "@i")
        ),
    )
