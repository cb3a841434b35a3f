"""A letter that greets an unknown reader as a man: "Dear Sirs"."""

import re
from collections.abc import Iterator

from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit
from evenhand.schema.flags import Edit

_SALUTATION = re.compile(
    r"(?<![Mm]y )\b(?:Dear|DEAR|Respected|Honou?red)\s+(?P<word>(?i:sirs?|gentlemen))\b"
    r"|(?:^|(?<=[.:] ))(?P<bare>Sirs(?=[,:])|Gentlemen(?=:|,[^\S\n]*$)|Sir(?=,[^\S\n]*$))",
    re.MULTILINE,
)
_BOTH = re.compile(r"\b(?:m[ae]s?dame?s?|ma['’]?a?m|ladies)\b", re.IGNORECASE)
_A_KNOWN_MAN = re.compile(r"\bMr\b")
_SPEAKER = re.compile(r"(?:^|[\n.!?:] ?)[A-Z][a-z]+: \Z")
_ADDRESS = 200
"""Characters above a greeting in which the letter may name its reader."""


def salutations(passage: Passage) -> Iterator[Hit]:
    for found in _SALUTATION.finditer(passage.text):
        start, end = found.span("word" if found["word"] else "bare")
        span = passage.doc.char_span(found.start(), end)
        if span is None or _BOTH.search(passage.text, max(found.start() - 12, 0), end + 14):
            continue
        is_one = span[-1].lower_ == "sir"
        if is_one and _is_a_known_man(passage, found.start(), end):
            continue
        is_a_turn = is_one and _SPEAKER.search(passage.text[max(found.start() - 30, 0) : found.start()])
        if is_a_turn or (passage.is_quoted(start) and passage.in_narrative(span[0])):
            continue  # One character speaks to another.
        wording = ("Dear " if found["bare"] else "") + "Sir or Madam"
        fix = Edit(start, end, wording.upper() if span.text.isupper() else wording)
        yield Hit(span, f'"{span.text}" takes it that the reader is a man.', fix, safe=not is_one)


def _is_a_known_man(passage: Passage, start: int, end: int) -> bool:
    is_a_knight = re.match(r" (?!I\b)[A-Z]\w+(?: [A-Z]\w+)?[,:\n]", passage.text[end : end + 40])
    return bool(is_a_knight or _A_KNOWN_MAN.search(passage.text, max(start - _ADDRESS, 0), start))
