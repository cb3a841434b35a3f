"""The resolver's label for each token, and the spans that those labels spell out."""

import numpy as np
from spacy.tokens import Doc, Token

from evenhand.english import lexicon, wordlists
from evenhand.people.boundaries import Mark, tidy
from evenhand.people.encoding import Floats, Ints, Window
from evenhand.people.scripts import script_lines
from evenhand.schema.documents import lies_in
from evenhand.schema.mentions import Kind

OUTSIDE = 0
BEGIN: dict[Kind, int] = {"name": 1, "noun": 3, "pronoun": 5}
INSIDE: dict[Kind, int] = {"name": 2, "noun": 4}
TAGS = 6

CERTAIN = 0.95
LIKELY = 0.5
PLAUSIBLE = 0.25
"""Enough for a word that is a person most times: "she", "aunt"."""
POSSIBLE = 0.04
"""Enough for a name to be put forward. `consistency` has the last word."""
ALWAYS_PEOPLE = {"women", "men", "girls", "boys"}
LOOKALIKE_NEOPRONOUNS = {"em", "ey", "fae", "hir", "zem"}
"""Also dialect spellings and other words, so they count only beside another form of the pronoun."""


class Marker:
    """Marks one document's references, a window at a time and in order."""

    def __init__(self, doc: Doc, text: str) -> None:
        self.doc = doc
        self.labels = [(line.label_start, line.label_end) for line in script_lines(text) if line.is_sure]
        self.certainty: list[float] = []
        """For each token so far, the chance that it is part of a reference."""
        forms = {token.lower_ for token in doc} & lexicon.pronouns().keys()
        neopronouns = {form for form in forms if lexicon.pronouns()[form][0] == "nonbinary"}
        self.pronouns = forms if neopronouns - LOOKALIKE_NEOPRONOUNS else forms - neopronouns

    def pass_over(self, window: Window) -> None:
        self.certainty += [0.0] * (window.end - window.start)

    def marks(self, window: Window, tagged: Ints, chances: Floats) -> list[Mark]:
        """`chances` has a row of tag probabilities for each of `tagged`, counted from the window's start."""
        certainty = np.zeros(window.end - window.start)
        certainty[tagged] = 1 - chances[:, OUTSIDE]
        self.certainty += certainty.tolist()
        runs: list[Mark] = []
        for position, chance in zip(tagged.tolist(), chances.tolist(), strict=True):
            token = self.doc[window.start + position]
            if kind := self._kind(token, chance):
                touching = bool(runs) and runs[-1][1:] == (token.i, kind) and not token.is_sent_start
                # A doubtful word is no part of the sure name beside it.
                touching = (
                    touching and abs(self.certainty[token.i] - self.certainty[token.i - 1]) < 1 - PLAUSIBLE
                )
                goes_on = touching and kind in INSIDE and chance[INSIDE[kind]] > chance[BEGIN[kind]]
                runs.append((runs.pop()[0] if goes_on else token.i, token.i + 1, kind))
        return tidy(self.doc, runs, window.start, window.end, self.labels)

    def _kind(self, token: Token, chance: list[float]) -> Kind | None:
        name, noun = (chance[BEGIN[kind]] + chance[INSIDE[kind]] for kind in INSIDE)
        if token.lower_ in self.pronouns and name < LIKELY:
            singular = lexicon.pronouns()[token.lower_][0] != "unknown"
            return "pronoun" if 1 - chance[OUTSIDE] > (PLAUSIBLE if singular else LIKELY) else None
        if token.lower_ in ALWAYS_PEOPLE and name < LIKELY and (token.is_lower or token.is_sent_start):
            return "noun"
        if token.is_alpha and len(token) > 1 and not token.is_lower and lies_in(self.labels, token.idx):
            self.certainty[token.i] = 1.0
        elif name + noun < _needed(token, name > noun) or token.text.count("\n") > 1:
            return None
        return "name" if name > noun else "noun"


def _needed(token: Token, is_name: bool) -> float:
    if token.lower_ in wordlists.words("places.txt"):
        return CERTAIN
    if is_name and token.text[0].isupper():
        return POSSIBLE
    return PLAUSIBLE if lexicon.gendered_noun(token.text) or lexicon.local_term(token.lower_) else LIKELY
