"""Sorts acts into categories, by rules that are data: ours, and before them a user's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from evenhand.english import wordlists
from evenhand.schema.errors import EvenhandError
from evenhand.schema.mentions import PERSON, SELF, THING

CATEGORY_HEADERS = ("category", "verbs", "objects")
_NO_CATEGORY = "none"
_NO_OBJECT = "nothing"
_ARTICLES = ("a", "an", "the")


class Rule(NamedTuple):
    category: str
    verbs: frozenset[str]
    objects: frozenset[str]
    """Empty where any will do."""


class Categories:
    """The first rule that fits an act decides."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        named = (*(row[0] for row in wordlists.rows("categories/names.tsv")), *(it.category for it in rules))
        used = {rule.category for rule in rules} - {_NO_CATEGORY}
        self.names = [name for name in dict.fromkeys(named) if name in used]
        self._by_verb: dict[str, list[tuple[int, Rule]]] = defaultdict(list)
        for rank, rule in enumerate(rules):
            for verb in rule.verbs:
                for form in (verb, *_gerunds(verb)):
                    self._by_verb[form].append((rank, rule))
        self.verbs = list(self._by_verb)

    def of(self, verb: str, objects: Iterable[str]) -> str | None:
        """A rule for "wash" also fits "wash up"."""
        found = set(objects)
        if not found & {PERSON, THING, SELF}:
            found.add(_NO_OBJECT)
        rules = (it for form in {verb, verb.split(" ")[0]} for it in self._by_verb.get(form, ()))
        fitting = [(rank, rule.category) for rank, rule in rules if not rule.objects or rule.objects & found]
        category = min(fitting, default=(0, _NO_CATEGORY))[1]
        return None if category == _NO_CATEGORY else category


def _gerunds(verb: str) -> list[str]:
    """Every likely spelling. One that the parser takes for a noun keeps its ending."""
    return [f"{stem}ing" for stem in {verb, verb.removesuffix("e"), verb + verb[-1]}]


class Scheme(NamedTuple):
    activities: Categories
    traits: Categories


@cache
def own_scheme() -> Scheme:
    return parse_scheme([], "")


def parse_scheme(rows: Iterable[tuple[int, Mapping[str, str]]], file: str) -> Scheme:
    """A user's numbered rows. One is about a trait if its verb is "be", or its category is such a one."""
    activities, traits = _own_rules("activities"), _own_rules("traits")
    our_traits = {rule.category for rule in traits}
    rules = []
    for number, cells in rows:
        category, verbs, objects = (cells.get(header, "").strip() for header in CATEGORY_HEADERS)
        try:
            if not category or not verbs:
                raise EvenhandError("it needs a category and a verb, such as housework and wash.")
            rules.append(_rule("-".join(category.lower().split()), verbs, objects))
        except EvenhandError as error:
            raise EvenhandError(f"{file}, row {number}: {error}") from error
    theirs = our_traits | {rule.category for rule in rules if "be" in rule.verbs} - {_NO_CATEGORY}
    return Scheme(
        Categories([*(rule for rule in rules if rule.category not in theirs), *activities]),
        Categories([*(rule for rule in rules if rule.category in {*theirs, _NO_CATEGORY}), *traits]),
    )


@cache
def _own_rules(measure: str) -> list[Rule]:
    return [_rule(*row) for row in wordlists.rows(f"categories/{measure}.tsv")]


def _rule(category: str, verbs: str, objects: str = "") -> Rule:
    return Rule(category, _phrases(verbs), _phrases(objects))


def _phrases(cell: str) -> frozenset[str]:
    """ "In/at @school, lesson" is each word of that class after either preposition, and one more word."""
    found: set[str] = set()
    for phrase in cell.lower().replace(";", ",").replace("’", "'").split(","):
        if not (words := [word for word in phrase.split() if word not in _ARTICLES]):
            continue
        *before, last = words
        starts = [f"{start} " for start in " ".join(before).split("/")] if before else [""]
        found.update(start + word for start in starts for word in _class(last))
    return frozenset(found)


def _class(word: str) -> Sequence[str]:
    classes = _classes()
    if not word.startswith("@"):
        return [word]
    if word not in classes:
        close = get_close_matches(word, classes, n=1)
        fix = f"Did you mean {close[0]}?" if close else f"The classes are {', '.join(classes)}."
        raise EvenhandError(f"there is no class {word}. {fix}")
    return classes[word]


@cache
def _classes() -> dict[str, list[str]]:
    classes: dict[str, list[str]] = defaultdict(list)
    for file in ("classes.tsv", "wordnet-classes.tsv"):
        for name, words in wordlists.rows(f"categories/{file}"):
            classes[f"@{name}"] += words.split(", ")
    return dict(classes)
