"""binary-pair: "he or she", "s/he" and "his/her", which leave out whoever is neither."""

import re
from collections.abc import Iterator
from itertools import groupby

from spacy.tokens import Span

from evenhand.english import assets
from evenhand.english.edits import cased_like
from evenhand.english.pronoun_pairs import PAIR
from evenhand.english.they import singular_they
from evenhand.rules.passage import HE, Passage
from evenhand.rules.rule import Hit, Rule
from evenhand.schema.flags import Edit


def find(passage: Passage) -> Iterator[Hit]:
    for _, group in groupby(passage.pairs, key=lambda pair: pair.sent.start):
        pairs = list(group)
        message = f'"{pairs[0].text}" leaves out people who use neither.'
        yield Hit(pairs[0], message, _rewrite(passage, pairs))


def _rewrite(passage: Passage, pairs: list[Span]) -> Edit | None:
    """The parser stumbles on pairs, so the sentence is parsed again with one pronoun for each."""
    start, end = pairs[0].start_char, pairs[-1][-1].sent.end_char
    plain, offsets, position = "", [], pairs[0].sent.start_char
    for pair in pairs:
        plain += passage.text[position : pair.start_char]
        offsets.append(len(plain))
        plain += PAIR.sub(_one_pronoun, pair.text)
        position = pair.end_char
    plain += passage.text[position:end]

    pronouns = [token for token in assets.load_parser()(plain) if token.idx in offsets and token.lower_ in HE]
    if len(pronouns) != len(pairs) or (edit := singular_they(pronouns)) is None:
        return None
    # The edit's two ends lie in text that the pairs did not touch, or at a pair's own edge.
    start = min(start, pairs[0].sent.start_char + edit.start)
    return Edit(start, end - (len(plain) - edit.end), edit.text)


def _one_pronoun(pair: re.Match[str]) -> str:
    words = re.findall(r"[a-z]+", pair[0].lower())
    male = "himself" if any(word.endswith("self") for word in words) else next(w for w in words if w in HE)
    return cased_like(pair[0] if pair[0].isupper() else pair[0].lstrip("(")[0], male)


BINARY_PAIR = Rule(
    "binary-pair",
    "He or she, s/he or his/her where they would do",
    find,
    default=False,
    cues=lambda: HE,
)
