"""Reads the word lists in `data/`: tab-separated lines, with # for comments."""

from functools import cache
from importlib.resources import files


@cache
def rows(name: str) -> tuple[tuple[str, ...], ...]:
    lines = (files("evenhand") / "data" / name).read_text(encoding="utf-8").splitlines()
    return tuple(tuple(line.split("\t")) for line in lines if line and not line.startswith("#"))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(word for row in rows(name) for word in row)
