"""Finds every person in a text, the gender that the text gives them, and what it says of them."""

import hashlib
from functools import cache
from importlib.metadata import version

from evenhand.assets import PARSER, parser_version
from evenhand.people.finding import find_people
from evenhand.people.merging import merge_people
from evenhand.people.resolver import FOLDER

__all__ = ["find_people", "merge_people", "versions"]


@cache
def versions() -> dict[str, str]:
    weights = hashlib.sha256((FOLDER / "encoder.onnx").read_bytes() + (FOLDER / "linker.onnx").read_bytes())
    return {
        "spacy": version("spacy"),
        PARSER: parser_version(),
        "resolver": weights.hexdigest()[:12],
    }
