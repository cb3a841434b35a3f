"""generalisation: a claim about a whole gender, as a prompt to review."""

import re
from collections.abc import Iterator

from spacy.tokens import Token

from evenhand import wordlists
from evenhand.flags.grammar import children, determiner, finite, is_ongoing, is_past, modal
from evenhand.flags.passage import Passage
from evenhand.flags.rule import Hit, Rule

_GROUP = re.compile(r"\b(?:women|men|girls|boys|ladies|females|males|woman|man|girl|boy)\b", re.IGNORECASE)
_SAYING = re.compile(
    r"\b(?:a\s+(?:wo)?man['’]s\s+(?:place|job|work|duty|role)\s+is"
    r"|(?:is|are)\s+(?:not\s+)?(?:(?:only|just|really)\s+)?(?:(?:wo)?men['’]s\s+work|a\s+(?:wo)?man['’]s\s+(?:job|work))"
    r"|(?:throw|run|cry|crie|fight|hit|scream|kick)(?:s|n?ing)?\s+like\s+a\s+girl"
    r"|(?:weaker|fairer|fair|gentler|stronger)\s+sex)\b",
    re.IGNORECASE,
)
_WHOLE = ("all", "most", "real", "true", "little", "young", "good", "nice", "big", "only", "every", "no", "a")
_MESSAGE = "This reads as a claim about {}. Check that it is true, needed and sourced."


def find(passage: Passage) -> Iterator[Hit]:
    sayings = list(passage.matches(_SAYING))
    for span in sayings:
        yield Hit(span, _MESSAGE.format("a whole gender"))
    seen = {span.sent.start for span in sayings}
    for span in passage.matches(_GROUP):
        group = span[0]
        if group.sent.start in seen or not _means_them_all(group):
            continue
        verb = _verb_said_of(group)
        if verb is not None and _is_asserted(verb) and not passage.in_word_problem(group):
            seen.add(group.sent.start)
            whom = group.lower_ if group.tag_ in ("NNS", "NNPS") else f"every {group.lower_}"
            yield Hit(span, _MESSAGE.format(f"{whom} as a whole" if " " not in whom else whom))


def _means_them_all(group: Token) -> bool:
    """No word narrows the group, and it is not both sexes together."""
    if any((left.lower_ not in _WHOLE and left.is_alpha) or left.like_num for left in group.lefts):
        return False
    if children(group, "relcl", "acl", "prep", "appos", "conj") or group.dep_ == "conj":
        return False
    if group.lower_ in ("woman", "man", "girl", "boy"):
        ideal = any(word.lower_ in ("real", "true", "good", "nice") for word in children(group, "amod"))
        told = modal(group.head) == "should" and group.lower_ != "man"
        return (determiner(group) == "every" and group.lower_ != "man") or (
            determiner(group) == "a" and (ideal or told)
        )
    return True


def _verb_said_of(group: Token) -> Token | None:
    if group.dep_ == "pobj" and group.head.lower_ == "for":
        # "Maths is for boys", "engineering is too hard for girls".
        above = group.head.head
        judged = above.dep_ == "acomp" and any(word.lower_ == "too" for word in above.children)
        verb = above.head if judged else above
        return verb if verb.lemma_ == "be" and (judged or not children(verb, "attr", "acomp")) else None
    if group.dep_ not in ("nsubj", "nsubjpass"):
        return None
    return group.head if _gives_a_trait(group.head) else None


def _gives_a_trait(verb: Token) -> bool:
    """The clause says what the group is like or should do, rather than what happens to it."""
    cues = wordlists.words("flags/trait-cues.txt")
    words = {word.lower_ for word in verb.subtree}
    if words & wordlists.words("flags/reporting-cues.txt") or any(word.like_num for word in verb.subtree):
        return False
    if verb.lemma_ == "be":
        return bool(children(verb, "acomp", "attr")) or modal(verb) == "should"
    if verb.tag_ == "VBN" and not children(verb, "auxpass"):
        return False
    compares = "than" in words or any(word.tag_ in ("JJR", "RBR", "JJS") for word in verb.subtree)
    restricts = modal(verb) in ("should", "ought") or bool(children(verb, "neg"))
    return (
        compares
        or restricts
        or any(word.lemma_.lower() in cues or word.lower_ in cues for word in (verb, *verb.children))
    )


def _is_asserted(verb: Token) -> bool:
    """In the present, and not asked, supposed, denied or reported as someone's belief."""
    if (
        finite(verb) is None
        or is_past(verb)
        or is_ongoing(verb)
        or modal(verb) in ("would", "could", "might")
    ):
        return False
    if verb.sent.text.rstrip().endswith("?") or verb.dep_ in ("relcl", "acl"):
        return False
    if any(
        mark.lower_ in ("if", "whether", "when", "while", "as") for mark in children(verb, "mark", "advmod")
    ):
        return False
    doubts = wordlists.words("flags/reporting-cues.txt")
    for above in verb.ancestors:
        if is_past(above) or (verb.dep_ == "ccomp" and children(above, "neg") and above.i < verb.i):
            return False
        if any(word.lemma_ in doubts for word in (above, *above.children)):
            return False
    return True


GENERALISATION = Rule("generalisation", "A claim about a whole gender", find)
