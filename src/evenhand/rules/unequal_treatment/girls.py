"""Grown women as "girls", and "ladies" beside plain "men"."""

import re
from collections.abc import Iterator

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.edits import as_edit, plain, previous, replace, word_after, word_before
from evenhand.english.grammar import children, determiner, equated, is_subject
from evenhand.english.marked_nouns import marked_nouns, names_a_job
from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit

_WOMEN = {"girl": "woman", "girls": "women", "gal": "woman", "gals": "women", "ladies": "women"}
_PLACE = re.compile(
    r"(?:who (?:\w+ ){1,2}|\w+ing )?(?:at|in|on|from|behind) (?:(?:the|y?our|his|her|a) )?(?P<place>[\w -]+)"
)
_AGE = re.compile(
    r"(?P<before>[\w-]+?)[- ]years?[- ]old (?:\w+ )?girl"
    r"|girls?,? (?:of|aged) (?P<after>[\w-]+)(?=[.,;]| years| who)"
    r"|girls? in (?:her|their) (?:\w+[ -])?(?P<decade>twenties|thirties|forties|fifties)"
)
_GROWN = re.compile(r"[2-9]\d|(?:twent|thirt|fort|fift|sixt)(?:y(?:-\w+)?|ies)")


def women_as_girls(passage: Passage) -> Iterator[Hit]:
    for word in passage.tokens(_WOMEN):
        if (word.is_title and not word.is_sent_start) or word.dep_ == "compound" or word_after(word) == "-":
            continue
        span = passage.doc[word.i : word.i + 1]
        fix = as_edit(replace(span, _WOMEN[word.lower_]))
        if _stands_beside_men(word):
            message = f'The men are "men", but the women are "{word.lower_}".'
            yield Hit(span, message, fix)
        elif word.lower_ != "ladies" and not _is_among_children(word) and _is_grown(passage, word):
            is_a_job_title = bool(children(word, "compound")) or determiner(word) in (
                "my",
                "his",
                "your",
                "our",
            )
            message = f'"{word.text}" seems to mean a grown woman, and nobody would call a man a boy here.'
            yield Hit(span, message, None if is_a_job_title else fix)


def _stands_beside_men(word: Token) -> bool:
    others = {other.lower_ for other in word.sent}
    if word.lower_ not in ("girls", "ladies") or others & {"women", "woman", "boys", "gentlemen", "children"}:
        return False
    if any(other.lower_ == "men" for other in word.conjuncts) and not children(word, "amod"):
        return True
    # "The men drive and the girls type."
    parallel = (other for verb in word.head.conjuncts for other in children(verb, "nsubj"))
    return is_subject(word) and any(other.lower_ == "men" for other in parallel)


def _is_among_children(girl: Token) -> bool:
    cues = wordlists.words("flags/childhood-cues.txt")
    return any(word.lemma_.lower() in cues for word in girl.sent)


def _is_grown(passage: Passage, girl: Token) -> bool:
    """By her age, her job or her place of work."""
    if age := _AGE.search(plain(girl.sent.text)):
        return bool(_GROWN.fullmatch(age["before"] or age["after"] or age["decade"]))
    if passage.in_story(girl) or f"{word_before(girl)} {girl.lower_}" in marked_nouns():
        return False
    return _is_at_a_workplace(girl) or _is_employed(girl)


def _is_at_a_workplace(girl: Token) -> bool:
    places = wordlists.words("flags/workplaces.txt")
    before = previous(girl)
    if before is not None and before.lower_ in places | {"career", "weather", "working", "sales"}:
        return before.lower_ != "working" or girl.tag_ == "NN"
    found = _PLACE.match(plain(girl.doc[girl.i + 1 : girl.sent.end].text))
    words = found["place"].split()[:3] if found else []
    return any(" ".join(words[start:end]) in places for start, end in ((0, 1), (0, 2), (1, 2), (1, 3)))


def _is_employed(girl: Token) -> bool:
    verb = girl.head
    if any(
        names_a_job(other.lemma_.lower())
        for other in equated(girl)
        if other.dep_ == "appos" or girl.dep_ == "appos"
    ):
        return True
    if girl.dep_ in ("dobj", "nsubjpass") and verb.lemma_ in (
        "hire",
        "employ",
        "appoint",
        "promote",
        "recruit",
    ):
        return verb.tag_ != "VBD" and not any(word.tag_ == "VBD" for word in verb.children)
    tasks = wordlists.words("flags/office-tasks.txt")
    is_someones = determiner(girl) in ("my", "his", "your", "our") or word_before(girl) == "new"
    return (is_someones or determiner(girl) == "the") and any(
        word.lemma_.lower() in tasks or (is_someones and word.lower_ in ("type", "file", "book", "schedule"))
        for word in girl.sent
    )
