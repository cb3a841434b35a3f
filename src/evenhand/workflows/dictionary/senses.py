"""A dictionary as every source gives it."""

import re
from dataclasses import dataclass, field

from evenhand.schema.documents import Skipped

_FIRST_EXAMPLE = re.compile(r"[;:]\s*(?:e\.g\.,?\s*)?[\"“]")
_QUOTED = re.compile(r"[\"“]([^\"”]+)[\"”]?")
_AFTER_A_HEADWORD = re.compile(r"(?<=\S)\s*\([^()]*\)$|(?<=[^\W\d_]{3})[1-9¹²³⁴]$")


@dataclass(frozen=True, slots=True, eq=False)
class Sense:
    """One definition. Each of its headwords makes an entry."""

    id: str
    headwords: tuple[str, ...]
    definition: str
    examples: tuple[str, ...] = ()
    part_of_speech: str | None = None
    is_person: bool | None = None
    """None where the source does not say, and likewise for `is_name`."""
    is_name: bool | None = None
    broader: tuple[str, ...] = ()
    """The ids of the senses that this is a kind or an instance of."""

    def entry(self, headword: str) -> str:
        return f"{self.id}/{headword}"


@dataclass
class Dictionary:
    name: str
    senses: list[Sense] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def split_gloss(gloss: str) -> tuple[str, tuple[str, ...]]:
    """A definition, and the quoted examples that follow it after a semicolon or colon."""
    found = _FIRST_EXAMPLE.search(gloss)
    if not found:
        return gloss.strip().rstrip("; "), ()
    examples = (example.strip() for example in _QUOTED.findall(gloss, found.start()))
    return gloss[: found.start()].strip(), tuple(filter(str.strip, examples))


def spelling(headword: str) -> str:
    """A headword as definitions would use it: "Chairman² (n.)" is "chairman"."""
    return _AFTER_A_HEADWORD.sub("", _AFTER_A_HEADWORD.sub("", headword)).strip("*").lower().replace("’", "'")
