"""What a rule is, and what it reports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from spacy.tokens import Span

from evenhand.rules.passage import Passage
from evenhand.schema.flags import Edit, Level


@dataclass(frozen=True)
class Hit:
    span: Span
    message: str
    fix: Edit | None = None
    """It may reach into later sentences."""
    terms: tuple[str, ...] = ()
    """Besides its own text, the words that silence this hit when allowed: "fireman" for "firemen"."""
    safe: bool = False
    """The fix keeps the sense, and may be made without a look."""
    is_doubtful: bool = False
    """It is only a note, whatever the level of its rule."""


@dataclass(frozen=True)
class Rule:
    name: str
    summary: str
    find: Callable[[Passage], Iterable[Hit]]
    default: bool = True
    level: Level = "warning"
    """A rule that is right less than 85% of the time on real text only gives notes."""
    cues: Callable[[], Iterable[str]] | None = None
    """For a rule that reads definitions too: in lower case, the words of which a hit needs one."""
