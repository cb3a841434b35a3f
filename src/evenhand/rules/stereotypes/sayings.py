"""Set ways of saying what a sex is for, and idioms that use one as praise or insult."""

import re
from collections.abc import Iterator
from functools import cache

from spacy.tokens import Span

from evenhand.english import wordlists
from evenhand.rules.passage import Passage


def sayings(passage: Passage) -> Iterator[tuple[str, Span]]:
    """Each with the name of its rule."""
    words = passage.tokens(wordlists.words("flags/saying-keys.txt"))
    for start in sorted({word.sent.start for word in words}):
        sentence = passage.doc[start].sent
        for rule, pattern in _patterns():
            found = pattern.search(passage.text, sentence.start_char, sentence.end_char)
            span = found and passage.doc.char_span(*found.span(), alignment_mode="expand")
            if span and not _is_a_title(span):
                yield rule, span


def _is_a_title(span: Span) -> bool:
    """ "A Man's World", and "Sissy" as a name."""
    return any(word.is_title and not word.is_sent_start and not word.nbor(-1).is_quote for word in span[-1:])


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    names: dict[str, str] = {}
    patterns = []
    for key, written in wordlists.rows("flags/sayings.tsv"):
        pattern = re.sub(r"<([A-Z]+)>", lambda name: f"(?:{names[name[1]]})", written)
        if key.isupper():
            names[key] = pattern
        else:
            spelled = pattern.replace(" ", r"\s+").replace("'", "['’]")
            patterns.append((key, re.compile(rf"\b(?:{spelled})(?![\w-])", re.IGNORECASE)))
    return patterns
