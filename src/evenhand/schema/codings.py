"""What a reviewer sees in a picture, and how that is written in a cell: "2 girls play front; man"."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from evenhand.schema.errors import EvenhandError
from evenhand.schema.pictures import LOOK_BITS, Box

CODE, SECOND, SETTLED, REGION = ACTIONS = ("picture", "picture-second", "picture-settled", "picture-region")
"""Of the corrections."""
NO_PEOPLE, CROWD, NOT_A_PICTURE, BRING_BACK = "no people", "crowd", "not a picture", "bring back"
MOST_FIGURES = 200

KINDS = {
    ("female", "child"): ("girl", "girls"),
    ("male", "child"): ("boy", "boys"),
    ("female", "adult"): ("woman", "women"),
    ("male", "adult"): ("man", "men"),
    ("unknown", "child"): ("unclear child", "unclear children"),
    ("unknown", "adult"): ("unclear adult", "unclear adults"),
}
"""For each gender and age, the word for one and for several."""
_MEANINGS = {
    **{word: kind for kind, words in KINDS.items() for word in words if " " not in word},
    **{word: (word.removesuffix("s"), None) for word in ("female", "females", "male", "males")},
    **dict.fromkeys(("unclear", "unknown"), ("unknown", None)),
    **dict.fromkeys(("child", "children"), (None, "child")),
    **dict.fromkeys(("adult", "adults"), (None, "adult")),
}
_LOOK = re.compile(rf"(p[0-9a-f]{{{LOOK_BITS // 4}}})(-\d+)?")
_SHARE = r"\s+([01](?:\.\d+)?)"
_REGION = re.compile(rf"page (\d{{1,6}}):{_SHARE * 4}", re.IGNORECASE)
_LEAST_SHARE = 0.015
_FILLERS = frozenset(("a", "an", "in", "the", "x", "doing"))
_HOW = (
    f"Write figures such as “2 girls play; woman housework front; unclear adult”, or “{NO_PEOPLE}”, "
    f"“{CROWD}” or “{NOT_A_PICTURE}”"
)


class Figure(NamedTuple):
    gender: str
    age: str
    activity: str = ""
    is_in_front: bool = False


@dataclass(frozen=True)
class Coding:
    figures: tuple[Figure, ...] = ()
    has_crowd: bool = False
    """Too many to count, besides any figures."""
    is_picture: bool = True

    def __str__(self) -> str:
        """The same for the same figures, in whatever order they were given."""
        if not self.is_picture:
            return NOT_A_PICTURE
        order, counts = list(KINDS), Counter(self.figures)
        parts = []
        for figure in sorted(counts, key=lambda it: (order.index(it[:2]), it)):
            one, several = KINDS[figure[:2]]
            who = f"{counts[figure]} {several}" if counts[figure] > 1 else one
            parts.append(" ".join(filter(None, (who, figure.activity, "front" * figure.is_in_front))))
        return "; ".join(parts + [CROWD] * self.has_crowd) or NO_PEOPLE


@lru_cache(maxsize=4096)
def parse_coding(cell: str) -> Coding:
    parts = [words for part in re.split(r"[;,\n]", cell.casefold()) if (words := _words(part))]
    if parts in ([_words(NO_PEOPLE)], [["nobody"]], [["none"]], [["0"]]):
        return Coding()
    if parts == [_words(NOT_A_PICTURE)]:
        return Coding(is_picture=False)
    if not parts:
        raise EvenhandError(f"the coding is empty. {_HOW}")
    figures = [figure for words in parts if words != [CROWD] for figure in _figures(words)]
    if len(figures) > MOST_FIGURES:
        raise EvenhandError(f"a picture can have {MOST_FIGURES} figures at most. Write “{CROWD}”")
    return Coding(tuple(figures), [CROWD] in parts)


def checked_cells(action: str, target: str, value: str) -> tuple[str, str]:
    """A row's target and value as they are kept. Raises if it could apply to no book."""
    if not (look := _LOOK.fullmatch(target.lower())):
        raise EvenhandError(f"target cannot be {target!r}. Copy the picture's key from the coding sheet")
    if action == REGION:
        parse_region(value)
    elif action != CODE or not same_activity(value, BRING_BACK):
        return look[1], str(parse_coding(value))
    return look[1], value if action == REGION else BRING_BACK


def parse_region(value: str) -> tuple[int, Box]:
    found = _REGION.fullmatch(value)
    box = Box(*map(float, found.groups()[1:])) if found else None
    if not found or not box or max(box) > 1 or min(box.width, box.height) < _LEAST_SHARE:
        raise EvenhandError(
            f"{value!r} is no region, or too small a one. Give the page's position, then the left, top, "
            "right and bottom as shares of the page, such as “page 3: 0.1 0.2 0.5 0.6”"
        )
    return int(found[1]), box


def _words(part: str) -> list[str]:
    return [word for word in re.findall(r"-?\d[\d.]*|[^\W\d_]+", part) if word not in _FILLERS]


def _figures(words: list[str]) -> Iterable[Figure]:
    number, *rest = words if words[0].isdecimal() else ["1", *words]
    meanings = [_MEANINGS[word] for word in rest if word in _MEANINGS]
    genders, ages = ([meaning[side] for meaning in meanings if meaning[side]] for side in (0, 1))
    activity = [word for word in rest if word not in _MEANINGS and word != "front"]
    is_plural = any(word in plural.split()[-1:] for word in rest for _, plural in KINDS.values())
    lacks_number = is_plural and not words[0].isdecimal()
    if len(genders) != 1 or len(ages) != 1 or lacks_number or not all(map(str.isalpha, activity)):
        raise EvenhandError(f"“{' '.join(words)}” does not say how many of one gender and age. {_HOW}")
    figure = Figure(str(genders[0]), str(ages[0]), "-".join(activity), "front" in rest)
    return [figure] * (int(number) if len(number) < 5 else MOST_FIGURES + 1)


def same_activity(one: str, other: str) -> bool:
    """Whatever their case, hyphens and little words."""
    return _words(one.casefold()) == _words(other.casefold())
