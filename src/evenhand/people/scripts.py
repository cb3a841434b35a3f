"""Finds the lines of a script ("Tom: Hello!"), and tells them from other labelled lines ("Note: ...")."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from evenhand.english import wordlists

_NAME = r"(?P<label>[^\W\da-z_][\w.'’-]*(?:[ ](?:[^\W\da-z_][\w.'’-]*|\d|[a-z]+)){0,3}?)"
_AFTER_NAME = r"[*_]*(?:[ ]?[(\[][^()\n]{1,80}[)\]])?[ \t]*:[*_]*\s*(?=\S)"
_LABEL = re.compile(rf"(?m)^[ \t]*(?:(?:\d+[.)]|[-•])[ \t]*)?[*_]*{_NAME}{_AFTER_NAME}")
_LABEL_IN_A_LINE = re.compile(rf"(?<=[.!?)] ){_NAME}{_AFTER_NAME}")
_NARRATED = re.compile(r" (?:said|says|asked|asks|replied|told|wrote|writes|is|are|was|were)\b")
_SPOKEN = re.compile(r"[?!]|\b(?:I|(?i:me|my|we|our|you|your|let['’]s|yes|hello|hi|please|thanks))\b")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n(?![a-z])")
_FURTHEST_APART = 400
"""Characters of narration or stage direction between two lines of one script."""


class ScriptLine(NamedTuple):
    label_start: int
    label_end: int
    start: int
    end: int
    is_sure: bool
    """The label comes back in a conversation, so it is a speaker's even if it looks like no name."""


def script_lines(text: str) -> list[ScriptLine]:
    lines = []
    for run in _runs(text):
        times = Counter(label["label"].lower() for label, _ in run)
        spoken = sum(bool(_SPOKEN.search(text, label.end(), end)) for label, end in run)
        # Without either sign, "Curie: She found radium. Newton: He..." is a list of notes on people.
        alternates = len(times) > 1 and max(times.values()) > 1
        if spoken * 3 >= len(run) or (alternates and (spoken or len(times) * 2 <= len(run))):
            for label, end in run:
                is_sure = alternates and spoken * 3 >= len(run)
                lines.append(ScriptLine(*label.span("label"), label.end(), end, is_sure))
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
        if text.rfind("\n", 0, label.start()) in opened and not inside_another:
            labels[label.start()] = label
    return [labels[start] for start in sorted(labels)]


def _could_speak(label: re.Match[str], first_character: str) -> bool:
    word = label["label"].split()[0].lower().rstrip(".")
    is_a_field = word in wordlists.words("not-speakers.txt") or _NARRATED.search(label["label"])
    return not is_a_field and not first_character.isdigit()
