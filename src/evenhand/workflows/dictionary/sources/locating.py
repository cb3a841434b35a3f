"""Finds a copy of WordNet: the system's, NLTK's, or one that NLTK downloads."""

import os
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

from evenhand.schema.errors import EvenhandError
from evenhand.workflows.dictionary.sources.wordnet_files import database_in

VARIABLES = ("WNSEARCHDIR", "WNHOME")
SYSTEM_FOLDERS = ("/usr/share/wordnet", "/usr/share/wordnet-3.0", "/usr/local/WordNet-3.0")


def find_wordnet() -> Path:
    for variable in VARIABLES:
        if folder := os.environ.get(variable):
            return database_in(Path(folder)) or _not_there(variable, folder)
    return next(filter(None, map(database_in, map(Path, SYSTEM_FOLDERS))), None) or _from_nltk()


def _not_there(variable: str, folder: str) -> Path:
    raise EvenhandError(f"{variable} is {folder}, which holds no data.noun. Correct it or unset it.")


def _from_nltk() -> Path:
    import nltk  # Slow to import.

    if found := _nltk_copy(nltk.data.path):
        return found
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):  # It prints its errors, even when quiet.
        nltk.download("wordnet", quiet=True)
    if found := _nltk_copy(nltk.data.path):
        return found
    raise EvenhandError(
        "WordNet is not on this machine and could not be downloaded. Install it with `apt install "
        "wordnet-base` or `python -m nltk.downloader wordnet`, or give the path of a copy: a folder that "
        "holds data.noun, or a WN-LMF file."
    )


def _nltk_copy(folders: Iterable[str]) -> Path | None:
    for folder in (Path(folder, "corpora") for folder in folders):
        if (folder / "wordnet.zip").is_file():
            return folder / "wordnet.zip"
        if unpacked := database_in(folder / "wordnet"):
            return unpacked
    return None
