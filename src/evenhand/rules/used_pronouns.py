"""The gendered pronouns that a text uses of someone, without those that it only talks about."""

import re

from spacy.tokens import Token

from evenhand.english.edits import following, previous, word_after, word_before
from evenhand.rules.passage import Passage

_PRONOUN = r"(?:i|you|he|she|it|we|they|me|him|her|us|them|my|your|his|hers|its|our|their)"
_LISTED = re.compile(
    rf"\b{_PRONOUN}(?:\s*(?:[,/]|,?\s*\b(?:and|or)\b)\s*{_PRONOUN}\b){{2,}}"
    r"|\b(?:he and she|she and he|his and hers?|him and her)\b",
    re.IGNORECASE,
)
_GRAMMAR = re.compile(
    r"\b(?:pronouns?|possessives?|third[- ]person|masculine|(?:subject|object) form)\b", re.I
)
_NAMES_A_WORD = ("word", "words", "generic", "use", "write", "circle", "underline", "replace")


def used_pronouns(passage: Passage, forms: frozenset[str]) -> list[Token]:
    """Nor those of "he or she", which leaves out neither."""
    paired = {token for pair in passage.pairs for token in pair}
    return [
        token
        for token in passage.tokens(forms)
        if token not in paired and not _is_another_word(token) and not _is_only_mentioned(passage, token)
    ]


def _is_another_word(token: Token) -> bool:
    """ "He-man", helium's "He" and "His Majesty"."""
    before = token.nbor(-1) if token.i else token
    hyphenated = not token.whitespace_ and word_after(token) == "-"
    return hyphenated or (token.is_title and before.is_lower and token.is_sent_start is not True)


def _is_only_mentioned(passage: Passage, token: Token) -> bool:
    """As a grammar lesson does: in a list of pronouns, in quotation marks, or in the wrong case."""
    start, end = token.sent.start_char, token.sent.end_char
    if not passage.is_definition and _GRAMMAR.search(passage.text, start, end):
        return True
    if any(found.start() <= token.idx < found.end() for found in _LISTED.finditer(passage.text, start, end)):
        return True
    before, after = previous(token), following(token)
    if before is not None and after is not None and before.is_quote and after.is_quote:
        return True
    stands_alone = after is None or after.is_punct or after.pos_ in ("ADP", "CCONJ", "SCONJ")
    is_named = word_before(token) in _NAMES_A_WORD and token.lower_ not in ("him", "her") and stands_alone
    follows_a_preposition = token.lower_ in ("he", "she") and token.dep_ in ("pobj", "dobj") and stands_alone
    return is_named or follows_a_preposition
