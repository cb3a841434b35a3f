"""Finds the stretches of a text that stand between quotation marks."""

import re

# A quotation that runs over several paragraphs opens each and closes only the last. A single mark must
# close, since it may be an apostrophe, and a straight mark opens only before a word, unlike 12" and boys'.
_INSIDE = r"(?:(?!\n\s*\n).)"
_QUOTATION = re.compile(
    rf"""
      “{_INSIDE}*?(?:”|(?=\n\s*\n)|\Z)
    | «{_INSIDE}{{1,2000}}?»
    | (?<![\w.,!?])"(?=\S){_INSIDE}*?(?:(?<=\S)"|"(?!\w)|(?=\n\s*\n)|\Z)
    | (?<![\w.,!?])[‘'](?!\d\ds|(?i:tis|twas|em|til)\b)(?=\S){_INSIDE}{{1,2000}}?(?<=\S)[’'](?!\w)
    """,
    re.VERBOSE | re.DOTALL,
)


def quotations(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _QUOTATION.finditer(text)]
