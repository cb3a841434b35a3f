"""Finds and loads the models. spaCy's is not on PyPI, and so cannot be an ordinary dependency."""

import hashlib
import importlib.util
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from evenhand.schema.errors import EvenhandError

if TYPE_CHECKING:
    from spacy.language import Language
    from threadpoolctl import ThreadpoolController

RESOLVER = Path(__file__).parents[1] / "data" / "resolver"
PARSER = "en_core_web_sm"
PARSER_VERSION = "3.8.0"
ABBREVIATED_TITLES = "Mx. Capt. Col. Fr. Hon. Lt. Maj. Mlle. Mme. Sgt. Smt. MR. MRS. MS. MX. DR."
"""Those whose full stop spaCy would take for the end of a sentence."""
_MOST_STRINGS = 500_000


def load_parser() -> "Language":
    """Tags, lemmas, dependencies and sentences. The resolver does the entity recogniser's work."""
    # A pipeline remembers every word that it has met, and a library has no end of them.
    if len(_parser().vocab.strings) > _MOST_STRINGS:
        _parser.cache_clear()
    return _parser()


@cache
def _parser() -> "Language":
    import spacy
    from thinc.api import NumpyOps

    import evenhand.english.attribute_rules  # noqa: F401  (It registers the component.)

    # The stored tokenizer is English's own, which is built anyway. Reading it is a third of the loading.
    parser = spacy.load(locate_parser(), exclude=["ner", "senter", "tokenizer"])
    for title in ABBREVIATED_TITLES.split():
        parser.tokenizer.add_special_case(title, [{"ORTH": title}])  # type: ignore[union-attr]
    suffixes = spacy.util.compile_suffix_regex([":-", *(parser.Defaults.suffixes or ())])  # "Rohan:- Hello"
    parser.tokenizer.suffix_search = suffixes.search  # type: ignore[union-attr]
    # Where BLIS does not know the processor, NumPy multiplies matrices several times as fast.
    ops = NumpyOps(use_blis=False)
    for name in ("tok2vec", "tagger", "parser"):
        for layer in parser.get_pipe(name).model.walk():  # type: ignore[attr-defined]
            layer.ops = ops
    # The lemmatiser looks for each new word in these, which come as lists of up to 55,000.
    known = parser.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    for part_of_speech, lemmas in list(known.items()):
        known[part_of_speech] = frozenset(lemmas)
    parser.add_pipe("evenhand_attribute_rules", after="attribute_ruler")
    parser.remove_pipe("attribute_ruler")
    return parser


def import_spacy_alone() -> None:
    """For a process of our own. spaCy would import torch if it could, at a cost of seconds and 200 MB."""
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import spacy  # noqa: F401
        finally:
            del sys.modules["torch"]


def steady_arithmetic() -> AbstractContextManager[object]:
    """One thread, as in a worker: sums split among threads round differently."""
    limited: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limited


@cache
def _thread_pools() -> "ThreadpoolController":
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@cache
def versions() -> dict[str, str]:
    """Of the tool and of the models that label a text."""
    weights = hashlib.sha256()
    for name in ("encoder.onnx", "linker.onnx"):
        weights.update((RESOLVER / name).read_bytes())
    return {
        "evenhand": version("evenhand"),
        "spacy": version("spacy"),
        PARSER: version(PARSER) if locate_parser() == PARSER else PARSER_VERSION,
        "resolver": weights.hexdigest()[:12],
    }


def locate_parser() -> str | Path:
    """The installed model's name, else its folder in the user's cache, fetched on first use."""
    if importlib.util.find_spec(PARSER):
        return PARSER
    folder = user_cache_path("evenhand") / f"{PARSER}-{PARSER_VERSION}"
    if not folder.exists():
        _fetch_parser(folder)
    return folder


def _fetch_parser(folder: Path) -> None:
    import asyncio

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
