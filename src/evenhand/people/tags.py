"""The resolver's label for each token, and the spans that those labels spell out."""

import re

from spacy.tokens import Doc, Token

from evenhand.english import lexicon, wordlists
from evenhand.people.boundaries import Mark, tidy
from evenhand.people.encoding import Floats, Window
from evenhand.schema.mentions import Kind

OUTSIDE = 0
BEGIN: dict[Kind, int] = {"name": 1, "noun": 3, "pronoun": 5}
INSIDE: dict[Kind, int] = {"name": 2, "noun": 4}
TAGS = 6

WORD = re.compile(r"[^\W\d_]{2}")
CERTAIN = 0.95
LIKELY = 0.5
PLAUSIBLE = 0.25
"""Enough for a word that is a person most times: "she", "aunt", or a name met earlier."""
ALWAYS_PEOPLE = {"women", "men", "girls", "boys"}
LOOKALIKE_NEOPRONOUNS = {"em", "ey", "fae", "hir", "zem"}
"""Also dialect spellings and other words, so they count only beside another form of the pronoun."""


class Marker:
    """Marks one document's references, a window at a time and in order."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.certainty: list[float] = []
        """For each token so far, the chance that it is part of a reference."""
        self.names_met: set[str] = set()
        forms = {token.lower_ for token in doc} & lexicon.pronouns().keys()
        neopronouns = {form for form in forms if lexicon.pronouns()[form][0] == "nonbinary"}
        self.pronouns = forms if neopronouns - LOOKALIKE_NEOPRONOUNS else forms - neopronouns

    def could_mark(self, window: Window) -> bool:
        """Sums, tables of figures and the like hold no word that could be a person."""
        return any(WORD.search(token.text) for token in self.doc[window.start : window.end])

    def pass_over(self, window: Window) -> None:
        self.certainty += [0.0] * (window.end - window.start)

    def marks(self, window: Window, chances: Floats) -> list[Mark]:
        """`chances` has a row of tag probabilities for each of the window's own tokens."""
        self.certainty += (1 - chances[:, OUTSIDE]).tolist()
        runs: list[Mark] = []
        for token, chance in zip(self.doc[window.start : window.end], chances.tolist(), strict=True):
            if kind := self._kind(token, chance):
                touching = bool(runs) and runs[-1][1:] == (token.i, kind) and not token.is_sent_start
                goes_on = touching and kind in INSIDE and chance[INSIDE[kind]] > chance[BEGIN[kind]]
                runs.append((runs.pop()[0] if goes_on else token.i, token.i + 1, kind))
        marks = tidy(self.doc, runs, window.start, window.end)
        names = (self.doc[start:end] for start, end, kind in marks if kind == "name")
        self.names_met.update(token.text for name in names for token in name if token.is_title)
        return marks

    def _kind(self, token: Token, chance: list[float]) -> Kind | None:
        name, noun = (chance[BEGIN[kind]] + chance[INSIDE[kind]] for kind in INSIDE)
        if token.lower_ in self.pronouns and name < LIKELY:
            singular = lexicon.pronouns()[token.lower_][0] != "unknown"
            return "pronoun" if 1 - chance[OUTSIDE] > (PLAUSIBLE if singular else LIKELY) else None
        if token.lower_ in ALWAYS_PEOPLE and name < LIKELY and (token.is_lower or token.is_sent_start):
            return "noun"
        usual = token.text in self.names_met or lexicon.gendered_noun(token.text)
        needed = CERTAIN if token.lower_ in wordlists.words("places.txt") else PLAUSIBLE if usual else LIKELY
        if name + noun < needed or token.text.count("\n") > 1:
            return None
        return "name" if name > noun else "noun"
