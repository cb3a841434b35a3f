"""generalisation: a claim about a whole gender, as a prompt to review."""

import re
from collections.abc import Iterator

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.edits import word_after
from evenhand.english.grammar import children, determiner, finite, is_ongoing, is_past, is_subject, modal
from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit, Rule

_PLURALS = (
    "women",
    "men",
    "girls",
    "boys",
    "ladies",
    "females",
    "males",
    "mothers",
    "fathers",
    "wives",
    "husbands",
)
_SINGULARS = ("woman", "man", "girl", "boy", "wife", "husband")
_IDEALS = ("real", "true", "good", "nice", "proper")
_NOT_NARROWING = ("all", "most", "little", "young", "big", "only", "every", "a", *_IDEALS)
_SAYING = re.compile(
    r"""\b(?: a\s+(?:wo)?man['’]s\s+(?:place|job|work|duty|role)\s+is
    | (?:is|are)\s+(?:not\s+)?(?:(?:wo)?men['’]s\s+work | (?:a\s+(?:wo)?man['’]s)\s+(?:job|work))
    | (?:throw|run|cry|crie|fight|hit|scream|kick)(?:s|n?ing)?\s+like\s+a\s+girl
    | (?:weaker|fairer|fair|gentler|stronger)\s+sex
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_MESSAGE = "This reads as a claim about a whole gender. Check that it is true, needed and sourced."


def find(passage: Passage) -> Iterator[Hit]:
    groups = (span for span in passage.terms(_PLURALS + _SINGULARS) if _is_generalised(passage, span[0]))
    seen = set()
    for span in (*passage.matches(_SAYING), *groups):
        if span.sent.start not in seen:
            seen.add(span.sent.start)
            yield Hit(span, _MESSAGE)


def _is_generalised(passage: Passage, group: Token) -> bool:
    if group.lower_ == "men" and (passage.in_story(group) or passage.is_quoted(group.idx)):
        # In old tales and speeches "men" means people, unless women are spoken of too.
        nearby = {word.lower_ for word in passage.nearby(group, 1, 1)}
        if nearby.isdisjoint(("women", "woman", "girls", "ladies")):
            return False
    if not _opens_a_misparsed_claim(group):
        verb = _verb_said_of(group) if _means_them_all(group) else None
        if verb is None or not _is_asserted(verb):
            return False
    biology = wordlists.words("flags/biology-cues.txt")
    reach = 2 if group.lower_ in ("males", "females", "mothers", "fathers") else 0
    about_bodies = any({word.lower_, word.lemma_} & biology for word in passage.nearby(group, reach, reach))
    return not about_bodies and not passage.in_word_problem(group)


def _opens_a_misparsed_claim(group: Token) -> bool:
    """The parser takes "Girls like dolls." for a noun phrase, and finds no verb in it."""
    sentence = group.sent
    opens = all(
        word.lower_ in _NOT_NARROWING or not word.is_alpha for word in group.doc[sentence.start : group.i]
    )
    has_no_verb = not any(word.tag_ in ("VBZ", "VBP", "VBD", "MD") for word in sentence)
    is_a_sentence = has_no_verb and sentence.text.rstrip().endswith((".", "!"))
    cues = wordlists.words("flags/trait-cues.txt")
    return group.lower_ in _PLURALS and opens and is_a_sentence and word_after(group) in cues


def _means_them_all(group: Token) -> bool:
    """No word narrows the group, and it is not both sexes together."""
    if any(
        left.lower_ not in _NOT_NARROWING and not left.is_punct and not left.is_space for left in group.lefts
    ):
        return False
    if children(group, "relcl", "acl", "prep", "appos", "conj") or group.dep_ == "conj":
        return False
    if group.lower_ in _PLURALS:
        return True
    if any(word.lower_ in _IDEALS for word in children(group, "amod")):
        return determiner(group) == "a"
    # "Every man" and "a man" may mean anyone at all, which is no claim about men.
    told = determiner(group) == "a" and modal(group.head) == "should"
    return group.lower_ != "man" and (told or determiner(group) == "every")


def _verb_said_of(group: Token) -> Token | None:
    if group.dep_ == "pobj" and group.head.lower_ == "for":
        # "Maths is for boys", "engineering is too hard for girls".
        above = group.head.head
        judged = any(word.lower_ == "too" for word in above.children)
        verb = above.head if above.dep_ == "acomp" else above
        judged = judged or any(w.lower_ == "too" for trait in children(verb, "acomp") for w in trait.children)
        return verb if verb.lemma_ == "be" and (judged or not children(verb, "attr", "acomp")) else None
    return group.head if is_subject(group) and _gives_a_trait(group.head) else None


def _gives_a_trait(verb: Token) -> bool:
    """The clause says what the group is like or should do, rather than what happens to it."""
    words = {word.lower_ for word in verb.subtree}
    if words & wordlists.words("flags/reporting-cues.txt") or any(word.like_num for word in verb.subtree):
        return False
    is_denied = bool(children(verb, "neg"))
    likens = re.search(r"\bas \w+ .*\bas (wo)?(men|boys|girls)", verb.sent.text)
    if (likens or modal(verb) in ("can", "may")) and not is_denied and "only" not in words:
        return False  # "Girls are as good at maths as boys", "women can be engineers".
    if modal(verb) in ("should", "ought"):
        return True
    if verb.lemma_ == "be":
        return bool(children(verb, "acomp", "attr"))
    if verb.tag_ == "VBN" and not children(verb, "auxpass"):
        return False
    compares = "than" in words or any(word.tag_ in ("JJR", "RBR", "JJS") for word in verb.subtree)
    cued = {word.lower_ for word in (verb, *verb.children)} | {verb.lemma_}
    return compares or is_denied or bool(cued & wordlists.words("flags/trait-cues.txt"))


def _is_asserted(verb: Token) -> bool:
    """In the present, and not asked, supposed, denied or reported as someone's belief."""
    if (
        finite(verb) is None
        or is_past(verb)
        or is_ongoing(verb)
        or modal(verb) in ("would", "could", "might")
    ):
        return False
    supposed = any(
        mark.lower_ in ("if", "whether", "when", "as") for mark in children(verb, "mark", "advmod")
    )
    if supposed or verb.sent.text.rstrip().endswith("?") or verb.dep_ in ("relcl", "acl"):
        return False
    doubts = wordlists.words("flags/reporting-cues.txt") | {"study"}
    for above in verb.ancestors:
        if above.i < verb.i and (is_past(above) or (verb.dep_ == "ccomp" and children(above, "neg"))):
            return False
        if any(word.lemma_ in doubts for word in (above, *above.children)):
            return False
    return True


GENERALISATION = Rule("generalisation", "A claim about a whole gender", find)
