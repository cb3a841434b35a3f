"""Fixed wordings: "mankind", "man-made", "the man in the street"."""

import re
from collections.abc import Iterator

from spacy.tokens import Span

from evenhand.english import wordlists
from evenhand.english.edits import as_edit, cased_like, plain, replace
from evenhand.english.grammar import children, determiner
from evenhand.rules.passage import HE, Passage
from evenhand.rules.rule import Hit

_TYPES = ("common", "working", "average", "ordinary", "reasonable", "thinking", "man")
_CREW = re.compile(
    r"\b(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)-man(?=[ -]\w)", re.I
)


def marked_phrases(passage: Passage) -> Iterator[Hit]:
    neutral = {row[0]: row[1] for row in wordlists.rows("flags/marked-phrases.tsv")}
    for span in passage.terms(tuple(neutral)):
        term = plain(span.text)
        if (wording := _wording(passage, span, neutral[term])) is None:
            continue
        # "The ordinary person and his vote" would only trade one flag for another.
        is_a_type = ("man" in term.split() and wording.endswith("person")) or " person " in f" {wording} "
        pronoun_follows = is_a_type and any(word.lower_ in HE for word in span.doc[span.end : span.sent.end])
        fix = None if pronoun_follows else as_edit(replace(span, wording))
        safe = term in wordlists.words("flags/exact-terms.txt")
        yield Hit(span, f'"{span.text}" marks a sex where none is meant.', fix, safe=safe)
    for span in passage.matches(_CREW):
        if not passage.among_events(span[0]):
            fix = as_edit({span[-1]: cased_like(span[-1].text, "person")})
            yield Hit(span, f'"{span.text}" counts people as men.', fix)


def _wording(passage: Passage, span: Span, listed: str) -> str | None:
    """None where the same words are not the set phrase."""
    term, last = plain(span.text), span[-1]
    if term in ("manned", "unmanned") and last.dep_ != "amod":
        is_undone = term == "unmanned" and bool(children(last, "dobj"))  # "Grief unmanned him."
        return None if is_undone else listed.replace("crewed", "staffed")
    if listed == "artificial" and last.head.lemma_ not in wordlists.words("flags/artefacts.txt"):
        return "human-made"  # A famine may be man-made, but is not artificial.
    if listed == "labor" and re.search(r"\b(?:colour|labour|neighbour|favour|centre)", passage.text):
        return "labour"
    man = next((word for word in span if word.lower_ == "man"), None)
    if man is not None and listed.endswith(" person") and term.startswith(_TYPES):
        is_anyone = determiner(man) == "the" and not passage.in_story(man)
        return listed if is_anyone else None  # "A man in the street waved."
    return listed
