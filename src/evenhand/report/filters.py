"""How numbers and labels are written. Each function is also a filter in the templates."""

import re
from functools import lru_cache
from typing import SupportsInt

from evenhand.stats import phrasing

# XML 1.0 has no way to hold these, so one of them would spoil a whole SVG or DOCX file.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def number(value: SupportsInt) -> str:
    return f"{int(value):,}"


def percent(share: float | None) -> str:
    return "–" if share is None else phrasing.percent(share)


def ratio(value: float | None) -> str:
    if value is None:
        return "–"
    size = abs(value)
    if 0 < value < 0.001:
        return "<0.001"
    digits = 0 if size >= 100 else 1 if size >= 10 else 3 if 0 < size < 0.01 else 2
    return f"{value:,.{digits}f}".replace("-", "−")


def p_value(value: float | None) -> str:
    if value is None:
        return "–"
    return "<\u00a00.001" if value < 0.001 else f"{value:.3f}"


@lru_cache
def label(key: str) -> str:
    """A gender, rule or field name as a heading: "generic-he" is "Generic he"."""
    return "Non-binary" if key == "nonbinary" else sentence_case(re.sub("[-_]", " ", key))


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def writable(text: str) -> str:
    return _UNWRITABLE.sub(" ", text)
