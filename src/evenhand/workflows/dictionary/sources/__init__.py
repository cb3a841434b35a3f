"""Reads a dictionary in any of the formats that we know."""

from pathlib import Path

from evenhand.reading import Unreadable
from evenhand.schema.errors import EvenhandError
from evenhand.workflows.dictionary.senses import Dictionary
from evenhand.workflows.dictionary.sources import glossary, lmf, wordnet_files
from evenhand.workflows.dictionary.sources.glossary import Columns
from evenhand.workflows.dictionary.sources.locating import find_wordnet

__all__ = ["Columns", "read_dictionary"]


def read_dictionary(path: Path, columns: Columns) -> Dictionary:
    """The path "wordnet" is the installed WordNet, unless a database of that name lies here."""
    if str(path).lower() == "wordnet" and not wordnet_files.database_in(path):
        path = find_wordnet()
    try:
        dictionary = _read(path, columns)
    except Unreadable as error:
        raise EvenhandError(f"{path}: {error}.") from error
    except OSError as error:
        raise EvenhandError(f"{path}: cannot be read ({error.strerror}). Check its permissions.") from error
    if not dictionary.senses:
        first = next((f" ({item.source}: {item.reason})" for item in dictionary.skipped), "")
        raise EvenhandError(f"{path}: holds no entries{first}. Each needs a headword and a definition.")
    return dictionary


def _read(path: Path, columns: Columns) -> Dictionary:
    if not path.exists():
        raise Unreadable("does not exist; give a dictionary's file or folder, or the word wordnet")
    if path.is_dir() or path.name in wordnet_files.FILES:
        if database := wordnet_files.database_in(path if path.is_dir() else path.parent):
            return wordnet_files.read_folder(database)
        raise Unreadable(
            f"has no {wordnet_files.NOUNS}, so it is not a WordNet database; give one file of it"
        )
    suffixes = [suffix.lower() for suffix in path.suffixes] or [""]
    if suffixes[-1] == ".zip":
        return wordnet_files.read_archive(path)
    if suffixes[-1] in (".gz", ".xz") and suffixes[-2:-1] not in ([".xml"], [".lmf"]):
        raise Unreadable("is packed; unpack it and give the file or folder inside")
    return lmf.read(path) if suffixes[-1] in lmf.OPENERS else glossary.read(path, columns)
