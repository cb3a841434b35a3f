"""Finds the lines of a script ("Tom: Hello!"), and tells them from other labelled lines ("Note: ...")."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from evenhand.english import lexicon, wordlists
from evenhand.schema.documents import lies_in

_NAME = r"(?P<label>[^\W\da-z_][\w.'’-]*(?:[ ](?:[^\W\da-z_][\w.'’-]*|\d|[a-z]+)){0,3}?)"
_DIRECTION = r"[*_]*(?:[ ]?[(\[][^()\n]{1,80}[)\]])?"
_AFTER_NAME = rf"{_DIRECTION}(?:[ \t]*|\n\n):-?[*_]*\s*(?=\S)"
_OPENING = r"(?m)^[ \t]*(?:(?:\d+[.)]|[-•])[ \t]*)?[*_]*"
_LABEL = re.compile(rf"{_OPENING}{_NAME}{_AFTER_NAME}")
_NO_COLON = r"[ \t]+[-–—][ \t]+|(?<=[A-Z]{3})(?<!MRS)\. |(?<!\.)\n\s*"
_BARE_LABEL = re.compile(rf"{_OPENING}{_NAME}{_DIRECTION}(?:{_NO_COLON})(?=[^\sa-z:])")
"""Before a dash, in capitals before a stop, or in a line or a cell of its own."""
_LABEL_IN_A_LINE = re.compile(rf"(?<=[.!?)] ){_NAME}{_AFTER_NAME}")
_ITEM = re.compile(r"(?:\d[.)]|[-•])[ \t*_]*$")
_NARRATED = re.compile(r" (?:said|says|asked|asks|replied|told|wrote|writes|is|are|was|were)\b")
_SPOKEN = re.compile(r"[?!]|\b(?:I|(?i:me|my|we|our|let['’]s|yes|hello|hi|please|thanks?))\b")
_ADDRESSES = re.compile(r"\byour?\b", re.IGNORECASE)
_PARAGRAPH_BREAK = re.compile(r"(?<![,\s])[ \t]*\n\s*\n(?![a-z])")
"""Verse and wrapped lines may be set as paragraphs."""
_ORDINALS = ("first", "second", "third")
_PARTS = ("gendered-nouns.tsv", "person-words.txt", "animals.txt")
_FURTHEST_APART = 400
"""Characters of narration or stage direction between two lines of one script."""


Run = list[tuple[re.Match[str], int]]
"""Labels that follow each other closely, each with the end of what it leads in."""


class ScriptLine(NamedTuple):
    label_start: int
    label_end: int
    start: int
    end: int
    is_sure: bool
    """The label comes back in a conversation, so it is a speaker's even if it looks like no name."""
    script: int
    """The same for lines that follow each other closely."""


@lru_cache(maxsize=1)  # The layout, the tagger and the search for speech each ask, of one text after another.
def script_lines(text: str) -> tuple[ScriptLine, ...]:
    lines = list(_after_colons(text))
    return tuple(sorted([*lines, *_after_bare_labels(text, [(it.label_start, it.end) for it in lines])]))


def _after_colons(text: str) -> Iterator[ScriptLine]:
    for run in _runs(text, _labels(text)):
        times = Counter(label["label"].lower() for label, _ in run)
        opening = run[0][0].start("label")
        # A list of terms talks to its reader too: "3. Tapas: Do your duty."
        is_a_list = max(times.values()) == 1 and bool(_ITEM.search(text, max(opening - 8, 0), opening))
        spoken = _spoken(text, run, (_SPOKEN,) if is_a_list else (_SPOKEN, _ADDRESSES))
        # Without either sign, "Curie: She found radium. Newton: He..." is a list of notes on people.
        alternates = len(times) > 1 and max(times.values()) > 1
        if spoken * 3 >= len(run) or (alternates and (spoken or len(times) * 2 <= len(run))):
            yield from _lines(run, is_sure=alternates and spoken * 3 >= len(run))


def _after_bare_labels(text: str, taken: Sequence[tuple[int, int]]) -> Iterator[ScriptLine]:
    bare = [
        it
        for it in _BARE_LABEL.finditer(text)
        if _is_capitalised(it["label"]) and not lies_in(taken, it.end())
    ]
    for run in _runs(text, bare, _FURTHEST_APART // 4):
        # Headings, captions and lists look just like this, so it takes people who answer each other.
        times = Counter(label["label"].lower() for label, _ in run)
        regulars = [label for label, lines_of_theirs in times.items() if lines_of_theirs > 1]
        is_talk = _spoken(text, run, (_SPOKEN, _ADDRESSES)) * 2 >= len(run)
        if is_talk and len(run) > 2 and len(times) > 1 and any(map(_is_somebody, regulars)):
            yield from _lines(run, is_sure=True)


def _lines(run: Run, is_sure: bool) -> list[ScriptLine]:
    return [ScriptLine(*it.span("label"), it.end(), end, is_sure, run[0][0].start()) for it, end in run]


def _spoken(text: str, run: Run, signs: Sequence[re.Pattern[str]]) -> int:
    return sum(any(sign.search(text, label.end(), end) for sign in signs) for label, end in run)


def _is_capitalised(label: str) -> bool:
    return not any(map(str.islower, label.split()))


def _is_somebody(label: str) -> bool:
    words = label.split()
    is_named = words[0] in lexicon.local_names() or lexicon.first_name_gender((words[0],)) != "unknown"
    return is_named or lexicon.title_gender(words[0]) is not None or _is_a_part(words[-1])


def _runs(text: str, labels: Sequence[re.Match[str]], furthest: int = _FURTHEST_APART) -> Iterator[Run]:
    run: Run = []
    for label, limit in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=False):
        if label.end() >= limit or not _could_speak(label, text[label.end()]):
            continue
        if run and label.start() - run[-1][1] > furthest:
            yield run
            run = []
        paragraph_break = _PARAGRAPH_BREAK.search(text, label.end(), limit)
        end = paragraph_break.start() if paragraph_break else limit
        run.append((label, label.end() + len(text[label.end() : end].rstrip())))
    if run:
        yield run


def _labels(text: str) -> list[re.Match[str]]:
    """Where a script's lines were run together, its later labels stand after a sentence's end."""
    labels = {label.start("label"): label for label in _LABEL.finditer(text)}
    opened = {text.rfind("\n", 0, start) for start in labels}
    for label in _LABEL_IN_A_LINE.finditer(text) if labels else ():
        inside_another = any(start in labels for start in range(label.start() - 6, label.start() - 2))
        if text.rfind("\n", 0, label.start()) in opened and not inside_another:
            labels[label.start()] = label
    return [labels[start] for start in sorted(labels)]


def _could_speak(label: re.Match[str], first_character: str) -> bool:
    first, *rest = (word.rstrip(".") for word in label["label"].lower().split())
    is_one_of_several = first in _ORDINALS and len(rest) == 1 and _is_a_part(rest[0])
    is_a_field = first in wordlists.words("not-speakers.txt") and not is_one_of_several
    return not (is_a_field or _NARRATED.search(label["label"]) or first_character.isdigit())


def _is_a_part(word: str) -> bool:
    """In a play, as in "First Woman". "First person" is grammar."""
    return word != "person" and any(word in wordlists.words(name) for name in _PARTS)
