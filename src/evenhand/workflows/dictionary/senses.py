"""A dictionary as every source gives it."""

import re
import unicodedata
from dataclasses import dataclass, field

from evenhand.schema.documents import Skipped

_FIRST_EXAMPLE = re.compile(r"[;:]\s*(?:e\.g\.,?\s*)?[\"“]")
_QUOTED = re.compile(r"[\"“]([^\"”]+)[\"”]?")
_AFTER_A_HEADWORD = re.compile(
    r"(?<=\S)(?:\s*\([^()]*\)|\s*\[[^\[\]]*\]|\s+/[^/]+/)$|(?<=[^\W\d_]{3})[1-9¹²³⁴]$"
)
_STRESS_AND_SYLLABLES = re.compile("[·‧•ˈˌ]")
_SENSE_NUMBER = re.compile(r"(?<!\S)(?:(\d{1,2})\s+|([①-⑳])\s*)(?=\S)")
_LABELS_ALONE = re.compile(r"(?:\s*(?:\[[^\]]*\]|\([^)]*\)|/[^/]*/|(?:n|v|adj|noun|verb|BrE|AmE)\b\.?))*\s*")
_BEFORE_A_QUANTITY = re.compile(r"\b(?:of|than|or|and|has|have|the|least|every|worth|between|number) $")
_AFTER_A_QUANTITY = re.compile(r"(?:[a-z]{2,}[^\Wsui]s|or|and|people|men|feet|children|[ck]?m|kg)\b")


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


def split_numbered(cell: str) -> list[str]:
    """The senses of "1 a pilot 2 a guide", whose bare numbers only their order tells from quantities."""
    numbers: list[re.Match[str]] = []
    for found in _SENSE_NUMBER.finditer(cell):
        if (int(found[1]) if found[1] else unicodedata.numeric(found[2])) != len(numbers) + 1:
            continue
        if not numbers and not _LABELS_ALONE.fullmatch(cell, 0, found.start()):
            break
        follows_a_stop = cell[: found.start()].rstrip().endswith((".", ";"))
        counts = _BEFORE_A_QUANTITY.search(cell, 0, found.start()) or _AFTER_A_QUANTITY.match(
            cell, found.end()
        )
        if not numbers or found[2] or follows_a_stop or not counts:
            numbers.append(found)
    if len(numbers) < 2:
        return [cell]
    ends = [*(found.start() for found in numbers[1:]), len(cell)]
    return [cell[found.end() : end].rstrip("; ") for found, end in zip(numbers, ends, strict=True)]


def spelling(headword: str) -> str:
    """A headword as definitions would use it: "Chairman² (n.)" is "chairman"."""
    headword = _STRESS_AND_SYLLABLES.sub("", headword)
    return _AFTER_A_HEADWORD.sub("", _AFTER_A_HEADWORD.sub("", headword)).strip("*").lower().replace("’", "'")
