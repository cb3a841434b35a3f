"""The resolver's label for each token, and the spans that those labels spell out."""

from collections.abc import Iterator
from itertools import zip_longest

from spacy.tokens import Doc, Token

from evenhand.model.mentions import Kind
from evenhand.people import lexicon
from evenhand.people.encoding import Floats, Window

Mark = tuple[int, int, Kind]

OUTSIDE = 0
BEGIN: dict[Kind, int] = {"name": 1, "noun": 3, "pronoun": 5}
INSIDE: dict[Kind, int] = {"name": 2, "noun": 4}
TAGS = 6

LIKELY = 0.5
PLAUSIBLE = 0.25
"""Enough for a word that is a person most times: "she", "aunt", or a name met earlier."""
LOOKALIKE_NEOPRONOUNS = {"em", "ey", "fae", "hir", "zem"}
"""Also dialect spellings and other words, so they count only beside another form of the pronoun."""


class Marker:
    """Marks one document's references, a window at a time and in order."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.names_met: set[str] = set()
        forms = {token.lower_ for token in doc} & lexicon.pronouns().keys()
        neopronouns = {form for form in forms if lexicon.pronouns()[form][0] == "nonbinary"}
        self.pronouns = forms if neopronouns - LOOKALIKE_NEOPRONOUNS else forms - neopronouns

    def marks(self, window: Window, chances: Floats) -> Iterator[Mark]:
        """`chances` has a row of tag probabilities for each of the window's own tokens."""
        runs: list[Mark] = []
        for token, chance in zip(self.doc[window.start : window.end], chances.tolist(), strict=True):
            if kind := self._kind(token, chance):
                touching = bool(runs) and runs[-1][1:] == (token.i, kind) and not token.is_sent_start
                goes_on = touching and kind in INSIDE and _continues(token, kind, chance)
                runs.append((runs.pop()[0] if goes_on else token.i, token.i + 1, kind))
        floor = window.start
        for run, following in zip_longest(runs, runs[1:]):
            if mark := self._tidy(run, floor, following[0] if following else window.end):
                floor = mark[1]
                yield mark

    def _kind(self, token: Token, chance: list[float]) -> Kind | None:
        name, noun = (chance[BEGIN[kind]] + chance[INSIDE[kind]] for kind in INSIDE)
        if token.lower_ in self.pronouns and name < LIKELY:
            singular = lexicon.pronouns()[token.lower_][0] != "unknown"
            return "pronoun" if 1 - chance[OUTSIDE] > (PLAUSIBLE if singular else LIKELY) else None
        usual = token.text in self.names_met or lexicon.gendered_noun(token.text)
        if name + noun < (PLAUSIBLE if usual else LIKELY) or token.text.count("\n") > 1:
            return None
        return "name" if name > noun else "noun"

    def _tidy(self, run: Mark, floor: int, ceiling: int) -> Mark | None:
        doc, (start, end, kind) = self.doc, run
        if kind == "pronoun":
            return run
        while start < end and (doc[end - 1].tag_ == "POS" or not _has_letter(doc[end - 1])):
            end -= 1
        while start < end and not _has_letter(doc[start]):
            start += 1
        if start == end:
            return None
        if kind == "noun":
            in_law = doc[start : min(end + 4, ceiling)]
            return start, in_law.end if in_law.text.lower().endswith("-in-law") else end, kind
        while start > floor and not doc[start - 1].is_lower and lexicon.title_gender(doc[start - 1].text):
            if doc[start].is_sent_start and not doc[start - 1].text.endswith("."):
                break
            start -= 1
        self.names_met.update(token.text for token in doc[start:end] if token.is_title)
        return start, end, kind


def _continues(token: Token, kind: Kind, chance: list[float]) -> bool:
    after_title = kind == "name" and token.nbor(-1).lower_.rstrip(".") in lexicon.HONORIFICS
    return after_title or chance[INSIDE[kind]] > chance[BEGIN[kind]]


def _has_letter(token: Token) -> bool:
    return any(map(str.isalpha, token.text))
