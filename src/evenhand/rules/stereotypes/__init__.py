"""generalisation and belittling: what a sex is said to be like, and what it is told to be or mocked for.

A book may quote such a view to question it, so both are prompts to look.
"""

from collections.abc import Iterator
from functools import partial

from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit, Rule
from evenhand.rules.stereotypes.claims import claims
from evenhand.rules.stereotypes.sayings import sayings

_MESSAGES = {
    "generalisation": "This reads as a claim about a whole gender. "
    "Check that it is true, needed and sourced.",
    "belittling": "This says what a sex is for or must do, or uses a sex as praise or insult. "
    "Check that the text questions it.",
}


def find(passage: Passage, rule: str) -> Iterator[Hit]:
    """A sentence gets one flag between the two rules."""
    seen = set()
    for kind, span in (*sayings(passage), *claims(passage)):
        if span.sent.start not in seen and kind == rule:
            yield Hit(span, _MESSAGES[rule])
        seen.add(span.sent.start)


GENERALISATION = Rule(
    "generalisation", "A claim about a whole gender", partial(find, rule="generalisation"), level="note"
)
BELITTLING = Rule(
    "belittling",
    "What a sex is for, or a sex as praise or insult",
    partial(find, rule="belittling"),
    level="note",
)
