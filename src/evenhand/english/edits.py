"""Changes to a text, and the spelling that has to follow them: letter case and a/an."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from evenhand.schema.flags import Edit

if TYPE_CHECKING:  # revising follows letter case too, and loads no model
    from spacy.tokens import Span, Token

Changes = dict["Token", str]
"""The new wording of each token that changes. An empty string drops the token and its space."""

_VOWEL_SOUND = re.compile(r"(?!uni[^mn]|u[rst][aeiou]|eu|one\b)[aeiou]|hour|heir|hono|honest", re.IGNORECASE)


def as_edit(changes: Mapping[Token, str]) -> Edit:
    """One edit from the first changed token to the last."""
    first, last = min(changes), max(changes)
    pieces = [
        changes.get(token, token.text) + (token.whitespace_ if token != last else "")
        for token in first.doc[first.i : last.i + 1]
        if changes.get(token) != ""
    ]
    return Edit(first.idx, last.idx + len(last), "".join(pieces))


def plain(words: str) -> str:
    """The spelling that word lists use: lower case, straight apostrophes and single spaces."""
    return " ".join(words.casefold().replace("’", "'").split())


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def cased_like(model: str, text: str) -> str:
    if model.isupper() and len(model) > 1:
        return text.upper()
    return sentence_case(text) if model[:1].isupper() else text


def article_for(words: str) -> str:
    return "an" if _VOWEL_SOUND.match(words) else "a"


def replace(span: Span, text: str) -> Changes:
    """Put `text` in place of `span`, in the same letter case and with the article that it needs."""
    changes = dict.fromkeys(span, "") | {span[-1]: cased_like(span.text, text)}
    before = previous(span[0])
    if before is not None and before.lower_ in ("a", "an"):
        article = article_for(text)
        if article != before.lower_:
            changes[before] = article.upper() if span.text.isupper() else cased_like(before.text, article)
    return changes


def previous(token: Token) -> Token | None:
    """The token before, stepping over the line breaks of wrapped text."""
    return next((token.doc[i] for i in range(token.i - 1, -1, -1) if not token.doc[i].is_space), None)


def following(token: Token) -> Token | None:
    doc = token.doc
    return next((doc[i] for i in range(token.i + 1, len(doc)) if not doc[i].is_space), None)


def word_before(token: Token) -> str:
    return other.lower_ if (other := previous(token)) is not None else ""


def word_after(token: Token) -> str:
    return other.lower_ if (other := following(token)) is not None else ""
