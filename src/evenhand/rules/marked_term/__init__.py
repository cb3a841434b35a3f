"""marked-term: a sex-marked word for people in general, or a sex stated for no reason."""

import re
from collections.abc import Iterator

from spacy.tokens import Span, Token

from evenhand.english import lexicon, wordlists
from evenhand.english.edits import following, previous
from evenhand.english.marked_nouns import marked_nouns
from evenhand.rules.marked_term.man import generic_man
from evenhand.rules.marked_term.needless import needless_marking
from evenhand.rules.marked_term.phrases import marked_phrases
from evenhand.rules.marked_term.roles import marked_roles
from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit, Rule


def find(passage: Passage) -> Iterator[Hit]:
    taken: set[Token] = set()
    for search in (marked_phrases, marked_roles, needless_marking, generic_man):
        for hit in search(passage):
            if (
                taken.isdisjoint(hit.span)
                and not _is_name_or_title(hit.span)
                and not _is_talked_about(hit.span)
            ):
                taken.update(hit.span)
                yield hit


def _is_name_or_title(span: Span) -> bool:
    """A capital that the start of a sentence does not explain: "Death of a Salesman", "Chairman Mao"."""
    if span.text.isupper() or not any(token.is_title for token in span):
        return False
    if not _opens_a_sentence(span[0]) or any(token.is_title for token in span[1:]):
        return True
    after = following(span[-1])
    return after is not None and after.is_title and after.i == span.end


def _opens_a_sentence(token: Token) -> bool:
    before = previous(token)
    if before is None or before.sent != token.sent:
        return True
    return not before.is_alpha and before.text not in (",", "-")


def _is_talked_about(span: Span) -> bool:
    before, after = previous(span[0]), following(span[-1])
    if before is not None and before.is_quote:
        if after is not None and after.is_quote and not before.whitespace_:
            return True
        before = previous(before)
    return before is not None and before.lower_ in ("word", "words", "term", "terms")


def _cues() -> Iterator[str]:
    """Of a term in several words, the marked one."""
    yield from ("man", "men", "mans", "manning")
    for term in (*marked_nouns(), *(row[0] for row in wordlists.rows("flags/marked-phrases.tsv"))):
        parts = re.findall(r"[a-z]+", term)
        yield next((part for part in parts if lexicon.gendered_noun(part)), max(parts, key=len))


MARKED_TERM = Rule(
    "marked-term",
    "A sex-marked word for people in general, or needless marking",
    find,
    cues=_cues,
)
