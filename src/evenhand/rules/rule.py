"""What a rule is, and what it reports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from spacy.tokens import Span

from evenhand.english.edits import Edit
from evenhand.rules.passage import Passage


@dataclass(frozen=True)
class Hit:
    span: Span
    message: str
    fix: Edit | None = None
    terms: tuple[str, ...] = ()
    """Besides its own text, the words that silence this hit when allowed: "fireman" for "firemen"."""


@dataclass(frozen=True)
class Rule:
    name: str
    summary: str
    find: Callable[[Passage], Iterable[Hit]]
    default: bool = True
