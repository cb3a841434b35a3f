"""Finds spaCy's English model, which is not on PyPI and so cannot be an ordinary dependency."""

import asyncio
import importlib.util
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from evenhand.model.errors import EvenhandError

if TYPE_CHECKING:
    from spacy.language import Language

PARSER = "en_core_web_sm"
PARSER_VERSION = "3.8.0"
ABBREVIATED_TITLES = "Mx. Capt. Col. Fr. Hon. Lt. Maj. Mlle. Mme. Sgt. Smt. MR. MRS. MS. MX. DR."
"""Those whose full stop spaCy would take for the end of a sentence."""


@cache
def load_parser() -> "Language":
    """Tags, lemmas, dependencies and sentences. The resolver does the entity recogniser's work."""
    import spacy

    parser = spacy.load(locate_parser(), exclude=["ner", "senter"])
    for title in ABBREVIATED_TITLES.split():
        parser.tokenizer.add_special_case(title, [{"ORTH": title}])  # type: ignore[union-attr]
    return parser


def parser_version() -> str:
    return version(PARSER) if locate_parser() == PARSER else PARSER_VERSION


def locate_parser() -> str | Path:
    """The installed model's name, else its folder in the user's cache, fetched on first use."""
    if importlib.util.find_spec(PARSER):
        return PARSER
    folder = user_cache_path("evenhand") / f"{PARSER}-{PARSER_VERSION}"
    if not folder.exists():
        _fetch_parser(folder)
    return folder


def _fetch_parser(folder: Path) -> None:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, ThreadPoolExecutor(1) as thread:
            # A notebook already runs an event loop on this thread.
            thread.submit(asyncio.run, _download(Path(scratch))).result()
            (Path(scratch) / "site-packages" / PARSER / folder.name).rename(folder)
    except Exception as error:  # rattler's errors share no base class
        if folder.exists():  # another process got there first
            return
        cause = str(error).partition("\n")[0]
        raise EvenhandError(
            f"spaCy's English model is missing and could not be fetched ({cause}). Connect once, or "
            f"install {PARSER} {PARSER_VERSION}, or copy that folder from another machine to {folder}."
        ) from error


async def _download(destination: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(cache_dir=destination / "index")
    spec = f"spacy-model-{PARSER} =={PARSER_VERSION}"
    found = await gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
    record = next(record for records in found for record in records)
    await download_and_extract(Client(), record.url, destination, record.sha256)
