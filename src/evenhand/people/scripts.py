"""Finds the lines of a script ("Tom: Hello!"), and tells them from other labelled lines ("Note: ...")."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from evenhand.english import wordlists

_NAME = r"(?P<label>[^\W\da-z_][\w.'’-]*(?:[ ](?:[^\W\da-z_][\w.'’-]*|\d|[a-z]+)){0,3}?)"
_AFTER_NAME = r"[*_]*(?:[ ]?[(\[][^()\n]{1,80}[)\]])?(?:[ \t]*:-?[*_]*\s*|(?P<dash>[ \t]+[-–—][ \t]+))(?=\S)"
_LABEL = re.compile(rf"(?m)^[ \t]*(?:(?:\d+[.)]|[-•])[ \t]*)?[*_]*{_NAME}{_AFTER_NAME}")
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


class ScriptLine(NamedTuple):
    label_start: int
    label_end: int
    start: int
    end: int
    is_sure: bool
    """The label comes back in a conversation, so it is a speaker's even if it looks like no name."""
    script: int
    """The same for lines that follow each other closely."""


def script_lines(text: str) -> list[ScriptLine]:
    lines = []
    for script, run in enumerate(_runs(text)):
        times = Counter(label["label"].lower() for label, _ in run)
        # A list of terms talks to its reader too: "3. Tapas: Do your duty."
        opening = run[0][0].start("label")
        is_a_list = max(times.values()) == 1 and bool(_ITEM.search(text, max(opening - 8, 0), opening))
        signs = (_SPOKEN,) if is_a_list else (_SPOKEN, _ADDRESSES)
        spoken = sum(any(sign.search(text, label.end(), end) for sign in signs) for label, end in run)
        # Without either sign, "Curie: She found radium. Newton: He..." is a list of notes on people.
        alternates = len(times) > 1 and max(times.values()) > 1
        is_sure = alternates and spoken * 3 >= len(run)
        if spoken * 3 >= len(run) or (alternates and (spoken or len(times) * 2 <= len(run))):
            # A dash has too many other uses to be taken on less.
            takes_dashes = is_sure and all(label["dash"] for label, _ in run)
            labelled = ((label, end) for label, end in run if takes_dashes or not label["dash"])
            lines += [ScriptLine(*it.span("label"), it.end(), end, is_sure, script) for it, end in labelled]
    return lines


def _runs(text: str) -> Iterator[list[tuple[re.Match[str], int]]]:
    """Labels that follow each other closely, each with the end of what it leads in."""
    labels = _labels(text)
    run: list[tuple[re.Match[str], int]] = []
    for label, limit in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=False):
        if label.end() >= limit or not _could_speak(label, text[label.end()]):
            continue
        if run and label.start() - run[-1][1] > _FURTHEST_APART:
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
        if text.rfind("\n", 0, label.start()) in opened and not (inside_another or label["dash"]):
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
