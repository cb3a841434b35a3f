"""Sentences whose subject is a whole sex, and that say what it is like or must do."""

import re
from collections.abc import Iterator

from spacy.tokens import Span, Token

from evenhand.english import wordlists
from evenhand.english.edits import word_after
from evenhand.english.grammar import children, determiner, finite, is_ongoing, is_past, is_subject, modal
from evenhand.rules.passage import Passage

_PLURALS = (
    *("women", "men", "girls", "boys", "ladies", "gentlemen", "females", "males"),
    *("mothers", "fathers", "mums", "moms", "dads", "wives", "husbands", "daughters", "sons", "housewives"),
)
_SINGULARS = ("woman", "man", "girl", "boy", "lady", "wife", "husband", "mother", "father", "daughter", "son")
_IDEALS = ("real", "true", "good", "nice", "proper", "ideal", "decent", "respectable", "perfect", "dutiful")
_NOT_NARROWING = (
    "all",
    "most",
    "little",
    "young",
    "big",
    "only",
    "every",
    "a",
    "an",
    "no",
    "married",
    *_IDEALS,
)
_MALE = ("men", "boys", "gentlemen", "males", "fathers", "dads", "husbands", "sons")


def claims(passage: Passage) -> Iterator[tuple[str, Span]]:
    """Each with the name of its rule. Being told what to do is belittling, and the rest a generalisation."""
    for span in passage.terms(_PLURALS + _SINGULARS):
        group = span[0]
        if _means_people_at_large(passage, group) or _states_a_fact(passage, group):
            continue
        if _opens_a_misparsed_claim(group):
            yield "generalisation", span
        elif _means_them_all(group) and (verb := _verb_said_of(group)) is not None and _is_asserted(verb):
            yield ("belittling" if _is_bound_to(verb) else "generalisation"), span


def _means_people_at_large(passage: Passage, group: Token) -> bool:
    """As "men" does in old tales and speeches, and "a man" anywhere, unless women are spoken of too."""
    if group.lower_ == "man":
        is_in_doubt = not any(word.lower_ in (*_IDEALS, "only") for word in group.lefts)
        is_in_doubt = is_in_doubt and not _has_a_stereotype(group.head, "flags/duties.txt")
    else:
        is_in_doubt = group.lower_ == "men" and (passage.in_story(group) or passage.is_quoted(group.idx))
    nearby = {word.lower_ for word in passage.nearby(group, 1, 1)}
    return is_in_doubt and nearby.isdisjoint(("women", "woman", "girls", "ladies", "wife"))


def _states_a_fact(passage: Passage, group: Token) -> bool:
    """About bodies, health or animals, or in a sum."""
    biology = wordlists.words("flags/biology-cues.txt")
    reach = 2 if group.lower_ in ("males", "females", "mothers", "fathers") else 0
    about_bodies = any({word.lower_, word.lemma_} & biology for word in passage.nearby(group, reach, reach))
    return about_bodies or passage.in_word_problem(group)


def _opens_a_misparsed_claim(group: Token) -> bool:
    """The parser takes "Girls like dolls." for a noun phrase, and finds no verb in it."""
    sentence = group.sent
    opens = all(
        word.lower_ in _NOT_NARROWING or not word.is_alpha for word in group.doc[sentence.start : group.i]
    )
    has_no_verb = not any(word.tag_ in ("VBZ", "VBP", "VBD", "MD") for word in sentence)
    is_a_sentence = has_no_verb and sentence.text.rstrip().endswith((".", "!"))
    cues = wordlists.words("flags/trait-cues.txt") | wordlists.words("flags/duties.txt")
    return group.lower_ in _PLURALS and opens and is_a_sentence and word_after(group) in cues


def _means_them_all(group: Token) -> bool:
    """No word narrows the group, and it is not both sexes together."""
    lefts = {left.lower_ for left in group.lefts if not left.is_punct and not left.is_space}
    if not lefts.issubset(_NOT_NARROWING) or children(group, "relcl", "acl", "prep", "appos"):
        return False
    # In "dolls are for girls and cars are for boys" the parser may join "girls" to "cars".
    joined = [
        word for word in group.conjuncts if word_after(word) not in ("are", "is") or group.dep_ != "pobj"
    ]
    sexes = {word.lower_ in _MALE if word.lower_ in _PLURALS else None for word in (group, *joined)}
    if len(sexes) > 1 or (joined and None in sexes):
        return False
    return group.lower_ in _PLURALS or determiner(group) in ("a", "an", "every", "no")


def _verb_said_of(group: Token) -> Token | None:
    if group.dep_ == "pobj" and group.head.lower_ in ("for", "to"):
        return _verb_that_allots(group)
    return group.head if is_subject(group) and _gives_a_trait(group, group.head) else None


def _verb_that_allots(group: Token) -> Token | None:
    """ "Maths is for boys", "engineering is too hard for girls", but not "this room is for girls"."""
    above = group.head.head
    verb = above if above.pos_ in ("VERB", "AUX") else above.head
    if verb.lemma_ != "be" or group.head.lower_ == "to":
        return None
    if any(word.lower_ == "too" for trait in children(verb, "acomp") for word in trait.children):
        return verb
    things = children(verb, "nsubj", "csubj")
    is_a_kind = bool(things) and all(not determiner(thing) and thing.pos_ != "PRON" for thing in things)
    is_allotted = (
        is_a_kind or any(_has_a_stereotype(thing) for thing in things) or bool(children(verb, "neg"))
    )
    return verb if is_allotted and not children(verb, "attr", "acomp") else None


def _gives_a_trait(group: Token, verb: Token) -> bool:
    """The clause says what the group is like or should do, rather than what happens to it."""
    words = {word.lower_ for word in verb.subtree}
    if words & wordlists.words("flags/reporting-cues.txt") or any(word.like_num for word in verb.subtree):
        return False
    is_denied = bool(children(verb, "neg")) or determiner(group) == "no"
    likens = re.search(r"\bas \w+ .*\bas (wo)?(men|boys|girls)|\b(too|also|as well)\W*$", verb.sent.text)
    if (likens or modal(verb) in ("can", "may")) and not is_denied and "only" not in words:
        return False  # "Girls are as good at maths as boys", "women can be engineers".
    is_an_ideal = any(word.lower_ in (*_IDEALS, "only") for word in group.lefts)
    is_stereotyped = _has_a_stereotype(verb)
    if _is_bound_to(verb):
        return is_stereotyped or is_an_ideal or (is_denied and modal(verb) in ("should", "ought"))
    is_essential = any(word.lower_ in wordlists.words("flags/by-nature.txt") for word in verb.subtree)
    is_cued = not {verb.lemma_, verb.lower_}.isdisjoint(wordlists.words("flags/trait-cues.txt"))
    if group.lower_ in _SINGULARS:
        # "A girl cooks rice" is one girl.
        is_general = is_denied or determiner(group) == "every" or bool(words & {"always", "never", "needs"})
        return is_an_ideal or is_essential or (is_general and (is_stereotyped or is_cued))
    if verb.tag_ == "VBN" and not children(verb, "auxpass"):
        return False
    is_compared = "than" in words and len(words.intersection(_PLURALS)) > 1
    lacks = (
        verb.lemma_ == "have"
        and "no" in words
        and bool(words & {"head", "talent", "sense", "interest", "business"})
    )
    is_judged = lacks or bool(words & {"too", "always", "never"}) or (is_denied and modal(verb) == "can")
    return is_stereotyped or is_an_ideal or is_essential or is_compared or is_cued or is_judged


def _is_bound_to(verb: Token) -> bool:
    is_told = verb.lemma_ in ("have", "need", "suppose", "expect", "mean") and bool(children(verb, "xcomp"))
    return is_told or modal(verb) in ("should", "ought", "must", "shall")


def _has_a_stereotype(head: Token, *lists: str) -> bool:
    """A trait, a talent or a duty that is commonly handed to one sex."""
    names = lists or ("flags/duties.txt", "flags/traits.txt")
    said = {form for word in head.subtree for form in (word.lower_, word.lemma_.lower())}
    return any(said & wordlists.words(name) for name in names)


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
