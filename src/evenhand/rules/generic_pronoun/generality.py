"""How strongly the grammar says that a noun means anyone of its kind, and not one person."""

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.grammar import (
    INDEFINITE,
    QUANTIFIERS,
    UNSPECIFIC,
    children,
    clauses,
    determiner,
    first_conjunct,
    is_ongoing,
    is_past,
    is_subject,
    modal,
)
from evenhand.rules.generic_pronoun.antecedents import ANYONE, SOMEONE, Antecedent
from evenhand.rules.passage import Passage

CERTAIN, LIKELY, OPEN, DOUBTFUL, NEVER = 3, 2, 1, 0, -9

_CONDITIONS = ("if", "when", "whenever", "unless", "once", "whether", "until", "before", "after", "where")
_OBLIGATIONS = ("must", "should", "shall", "ought", "may")
_SENTENCES_BACK = 8


def generality(passage: Passage, found: Antecedent, pronoun: Token) -> int:
    """On the scale from DOUBTFUL to CERTAIN; anything lower is a particular person."""
    noun = _introduction(passage, found.noun)
    points = _points(passage, noun, pronoun)
    if found.contested:
        points = min(points - 1, LIKELY if found.linked else OPEN)
    if passage.in_story(pronoun):
        points = min(points - 2, OPEN if found.linked else NEVER)
    own_clause = next(clauses(pronoun), None)
    if pronoun.sent != found.noun.sent:
        points = min(points, CERTAIN if found.linked else LIKELY)
        if own_clause is not None and _is_episode(own_clause):
            points -= 2
    return points


def _points(passage: Passage, noun: Token, pronoun: Token) -> int:
    article = determiner(noun) or determiner(first_conjunct(noun))
    verbs = list(clauses(noun))
    episode = bool(verbs) and _is_episode(verbs[0])
    leads = is_subject(first_conjunct(noun))
    if article in QUANTIFIERS or noun.lower_ in ANYONE or noun.lower_ in ("each", "one"):
        return NEVER if _is_one_of_a_gendered_group(noun) else CERTAIN - episode - (not leads)
    if passage.in_word_problem(noun) or passage.describes_a_picture(noun) or _is_presented(noun):
        return NEVER

    frame = [*verbs, *clauses(pronoun)]
    states_a_rule = not episode and (_is_typical(noun) or any(map(_states_a_rule, frame)))
    if article in INDEFINITE or noun.lower_ in SOMEONE:
        if episode:
            return _points_in_the_past(noun, verbs[0])
        if states_a_rule or _is_question(noun) or any(map(modal, verbs)):
            return CERTAIN if leads else LIKELY
        if verbs and (_has_a_number(verbs[0]) or _narrates(verbs[0])):
            return DOUBTFUL
        return LIKELY
    if article in ("the", "your", "") and not noun.is_title:
        if episode:
            return LIKELY if _is_typical(noun) else NEVER
        if noun.lower_ in wordlists.words("flags/authors.txt"):
            return OPEN if any(modal(verb) in _OBLIGATIONS for verb in frame) else NEVER
        if states_a_rule or article == "your":
            return LIKELY
        return DOUBTFUL if verbs and _narrates(verbs[0]) else OPEN
    if article in ("the", "") and any(modal(verb) in _OBLIGATIONS for verb in frame) and not episode:
        return OPEN  # The capitalised parties of laws and contracts: "The Tenant shall...".
    return NEVER


def _points_in_the_past(noun: Token, verb: Token) -> int:
    """History has rules too: "it was hard for a farmer to keep his land", "a serf who fled lost his home"."""
    if is_subject(noun) and any(mark.lower_ == "for" for mark in children(noun.head, "mark")):
        return LIKELY
    narrowed = is_subject(noun) and bool(children(noun, "relcl"))
    return OPEN if narrowed or _is_typical(noun) or _is_conditional(verb) or _is_question(noun) else DOUBTFUL


def _introduction(passage: Passage, noun: Token) -> Token:
    """ "The driver" is as general as the "a driver" that brought them in."""
    if determiner(noun) not in ("the", "that", "this"):
        return noun
    earlier = passage.doc[passage.nearby(noun, _SENTENCES_BACK).start : noun.i]
    namesakes = (word for word in reversed(earlier) if word.lower == noun.lower)
    return next((word for word in namesakes if determiner(word) in UNSPECIFIC), noun)


def _is_episode(verb: Token) -> bool:
    """The clause tells of one occasion."""
    if _is_conditional(verb) and (not is_past(verb) or modal(verb.head)):
        return False
    return is_past(verb) or (is_ongoing(verb) and not _is_question(verb))


def _is_conditional(verb: Token) -> bool:
    words = _CONDITIONS if not is_past(verb) else ("if", "whenever", "unless")
    return any(word.lower_ in words for word in children(verb, "mark", "advmod"))


def _states_a_rule(verb: Token) -> bool:
    if is_past(verb):
        return False
    if modal(verb) in _OBLIGATIONS or _is_conditional(verb):
        return True
    cues = wordlists.words("flags/general-cues.txt")
    obliged = verb.lemma_ in ("have", "need", "expect", "require", "allow") and bool(children(verb, "xcomp"))
    return obliged or any(word.lower_ in cues for word in children(verb, "advmod", "neg", "acomp"))


def _is_typical(noun: Token) -> bool:
    return any(word.lower_ in wordlists.words("flags/general-cues.txt") for word in children(noun, "amod"))


def _is_question(token: Token) -> bool:
    return token.sent.text.rstrip().endswith("?")


def _has_a_number(verb: Token) -> bool:
    """ "A farmer has 12 cows" opens a word problem, even before its question."""
    return any(children(thing, "nummod") for thing in children(verb, "dobj"))


def _narrates(verb: Token) -> bool:
    """ "A traveller walks into an inn" opens a tale, and "a witness says" a news story."""
    return verb.dep_ == "ROOT" and verb.lemma_ in wordlists.words("flags/scene-verbs.txt")


def _is_presented(noun: Token) -> bool:
    """ "I know a doctor", "there lived a miller" and "a photograph shows a soldier" bring in one person."""
    if any(word.lower_ in ("mine", "ours") for of in children(noun, "prep") for word in of.children):
        return True
    for verb in clauses(noun):
        if _is_conditional(verb) or modal(verb):
            return False
        subjects = {word.lemma_.lower() for word in children(verb, "nsubj", "expl")}
        settings = {
            place.lower_ for word in children(verb, "prep") if word.i < verb.i for place in word.children
        }
        if (subjects | settings) & wordlists.words("flags/pictures.txt"):
            return True
        if noun.head == verb and noun.dep_ in ("dobj", "attr"):
            speaker = subjects & {"i", "we"} and verb.lemma_ in ("know", "have", "meet", "remember")
            if speaker or subjects & {"there", "this"}:
                return True
    return False


def _is_one_of_a_gendered_group(noun: Token) -> bool:
    """ "Each of the brothers", "the girls each"."""
    gendered = wordlists.words("gendered-nouns.tsv")
    bare = noun.lower_ in ("each", "one")
    return bare and any(t.tag_ == "NNS" and t.lemma_ in gendered for t in noun.sent)
