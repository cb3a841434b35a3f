"""Fixed wordings: "mankind", "man-made", "the man in the street"."""

from collections.abc import Iterator

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.edits import as_edit, plain, replace
from evenhand.english.grammar import children, determiner
from evenhand.rules.passage import HE, Passage
from evenhand.rules.rule import Hit


def marked_phrases(passage: Passage) -> Iterator[Hit]:
    neutral = {row[0]: row[1] for row in wordlists.rows("flags/marked-phrases.tsv")}
    for span in passage.terms(tuple(neutral)):
        term, wording = plain(span.text), neutral[plain(span.text)]
        if term in ("manned", "unmanned") and span.root.dep_ != "amod":
            if term == "unmanned" and _has_an_object(span.root):
                continue  # "Grief unmanned him."
            wording = wording.replace("crewed", "staffed")
        man = next((word for word in span if word.lower_ == "man"), None)
        is_a_type = man is not None and wording.endswith(("person", "street"))
        if is_a_type and man is not None and (determiner(man) != "the" or passage.in_story(man)):
            continue  # "A man in the street waved."
        # "The ordinary person and his vote" would only trade one flag for another.
        pronoun_follows = is_a_type and any(word.lower_ in HE for word in span.doc[span.end : span.sent.end])
        fix = None if pronoun_follows else as_edit(replace(span, wording))
        yield Hit(span, f'"{span.text}" marks a sex where none is meant.', fix)


def _has_an_object(verb: Token) -> bool:
    return bool(children(verb, "dobj"))
