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


@cache
def groups(name: str) -> dict[str, tuple[str, ...]]:
    """The words of each group, for a list whose rows begin with a group's name."""
    found: dict[str, tuple[str, ...]] = {}
    for group, *members in rows(name):
        found[group] = (*found.get(group, ()), *members)
    return found


@cache
def group_of(name: str) -> dict[str, str]:
    """The group of each word of such a list."""
    return {word: group for group, *members in rows(name) for word in members}
