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
        ruler: Any = nlp.get_pipe("attribute_ruler")
        for rank, rule in enumerate(ruler.patterns):
            key = nlp.vocab.strings.add(str(rank))
            values = {f"{name.lower()}_": value for name, value in rule["attrs"].items()}
            if "morph_" in values:
                values["morph"] = MorphAnalysis(nlp.vocab, values.pop("morph_"))
            self._rules[key] = rank, rule["index"], values
            for pattern in rule["patterns"]:
                is_alone = len(pattern) == 1 and set(pattern[0]) <= _FIXED_BY_KIND
                (self._alone if is_alone else self._in_context).add(key, [pattern])

    def __call__(self, doc: Doc) -> Doc:
        found = list(self._in_context(doc, allow_missing=True))
        for index, kind in enumerate(map(tuple, doc.to_array(_KIND).tolist())):
            if kind not in self._known:
                matches = self._alone(doc[index : index + 1], allow_missing=True)
                self._known[kind] = [key for key, *_ in matches]
            found += [(key, index, index + 1) for key in self._known[kind]]
        for key, start, end in sorted(found, key=lambda match: self._rules[match[0]][0]):
            _, index, values = self._rules[key]
            token = doc[range(start, end)[index]]
            for name, value in values.items():
                setattr(token, name, value)
        return doc
