"""A pipeline component that does the work of spaCy's attribute ruler, from its rules, in far less time.

The rules turn tags into parts of speech and lemmas. Matching them for each token is a quarter of a parse's
time, so here they are matched once for each kind of token.
"""

from typing import Any

from spacy.language import Language
from spacy.matcher import Matcher
from spacy.tokens import Doc, MorphAnalysis

_KIND: list[int | str] = ["LOWER", "TAG", "DEP"]
_FIXED_BY_KIND = {*_KIND, "IS_SPACE"}


@Language.factory("evenhand_attribute_rules")
class AttributeRules:
    def __init__(self, nlp: Language, name: str) -> None:
        self._alone, self._in_context = Matcher(nlp.vocab), Matcher(nlp.vocab)
        self._known: dict[tuple[int, ...], list[int]] = {}
        self._rules: dict[int, tuple[int, int, dict[str, Any]]] = {}
        """By its key in the matchers: a rule's rank, which token of a match it changes, and how."""
        self._depends = nlp.vocab.strings.add("depends")
        """The key of a token at which a rule may match, depending on what follows."""
        ruler: Any = nlp.get_pipe("attribute_ruler")
        for rank, rule in enumerate(ruler.patterns):
            key = nlp.vocab.strings.add(str(rank))
            values = {f"{name.lower()}_": value for name, value in rule["attrs"].items()}
            if "morph_" in values:
                values["morph"] = MorphAnalysis(nlp.vocab, values.pop("morph_"))
            self._rules[key] = rank, rule["index"], values
            for pattern in rule["patterns"]:
                opening = [{name: test for name, test in pattern[0].items() if name in _FIXED_BY_KIND}]
                self._alone.add(key if opening == pattern else self._depends, [opening])
                if opening != pattern:
                    self._in_context.add(key, [pattern])

    def __call__(self, doc: Doc) -> Doc:
        found = []
        for index, kind in enumerate(map(tuple, doc.to_array(_KIND).tolist())):
            if kind not in self._known:
                matches = self._alone(doc[index : index + 1], allow_missing=True)
                self._known[kind] = [key for key, *_ in matches]
            found += [(key, index, index + 1) for key in self._known[kind]]
        if any(key == self._depends for key, *_ in found):
            found = [
                it for it in (*found, *self._in_context(doc, allow_missing=True)) if it[0] != self._depends
            ]
        for key, start, end in sorted(found, key=lambda match: self._rules[match[0]][0]):
            _, index, values = self._rules[key]
            token = doc[range(start, end)[index]]
            for name, value in values.items():
                setattr(token, name, value)
        return doc
