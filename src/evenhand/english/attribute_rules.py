"""Matches spaCy's attribute rules once for each kind of token, not once for each token.

The rules turn tags into parts of speech and lemmas, and matching them is a quarter of a parse's time.
"""

from typing import Any

from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

_KIND: list[int | str] = ["LOWER", "TAG", "DEP"]
_FIXED_BY_KIND = {*_KIND, "IS_SPACE"}


class RememberedRules:
    """Stands in for `AttributeRuler.match`, and gives the same matches."""

    def __init__(self, ruler: AttributeRuler) -> None:
        self._alone, self._in_context = Matcher(ruler.vocab), Matcher(ruler.vocab)
        self._rules: dict[int, int] = {}
        self._known: dict[tuple[int, ...], list[int]] = {}
        rules: list[Any] = ruler.patterns
        for number, rule in enumerate(rules):
            key = ruler.vocab.strings.add(str(number))
            self._rules[key] = number
            for pattern in rule["patterns"]:
                is_alone = len(pattern) == 1 and set(pattern[0]) <= _FIXED_BY_KIND
                (self._alone if is_alone else self._in_context).add(key, [pattern])

    def __call__(self, doc: Doc) -> list[tuple[int, int, int, int]]:
        found = list(self._in_context(doc, allow_missing=True))
        for index, kind in enumerate(map(tuple, doc.to_array(_KIND).tolist())):
            if kind not in self._known:
                self._known[kind] = [
                    key for key, *_ in self._alone(doc[index : index + 1], allow_missing=True)
                ]
            found += [(key, index, index + 1) for key in self._known[kind]]
        return sorted((self._rules[key], key, start, end) for key, start, end in found)
