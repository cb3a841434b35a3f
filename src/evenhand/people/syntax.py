"""Questions about a dependency parse that more than one step asks."""

from spacy.tokens import Token

from evenhand.english import lexicon
from evenhand.english.grammar import INDEFINITE, first_conjunct

SUBJECTS = ("nsubj", "nsubjpass", "csubj")
OBJECTS = ("dobj", "dative")
INTRODUCING = (*INDEFINITE, "any", "each", "every", "no")
"""Not "either" or "neither", which pick among people already met."""


def governing_verb(token: Token) -> Token | None:
    return next((above for above in token.ancestors if above.pos_ in ("VERB", "AUX")), None)


def subject_of(verb: Token) -> Token | None:
    """The verb's subject, whether its own or understood from the clause around it."""
    while True:
        own = next((child for child in verb.children if child.dep_ in SUBJECTS), None)
        if verb.dep_ in ("relcl", "acl") and (own is None or own.tag_ in ("WP", "WDT")):
            return verb.head
        if own is not None:
            return own
        above = governing_verb(verb)
        if above is None:
            return None
        if verb.dep_ == "xcomp":  # "asked Bo to leave"
            controller = next((c for c in above.children if c.dep_ == "dobj" and c.i < verb.i), None)
            if controller is not None:
                return controller
        verb = above


def owner(noun: Token) -> Token | None:
    """ "Her" in "her son", and "Ann" in "Ann's son" and "the son of Ann"."""
    for child in noun.children:
        if child.dep_ == "poss":
            return child
        if child.lower_ == "of":
            return next((word for word in child.rights if word.dep_ == "pobj"), None)
    return None


def said_of(noun: Token) -> Token | None:
    """Whoever a noun is said to be, or to want to be: "Ada" for "Ada is a pilot" or "works as a pilot"."""
    noun = first_conjunct(noun)
    works_as = noun.dep_ == "pobj" and noun.head.lower_ == "as" and noun.head.head.lemma_ in ("work", "serve")
    verb = noun.head.head if works_as else noun.head
    if not works_as and (noun.dep_ != "attr" or verb.lemma_ not in ("be", "become")):
        return None
    clause = (verb, verb.head) if verb.dep_ == "xcomp" else (verb,)
    doubts = (child for word in (*clause, noun) for child in word.children)
    if any(word.dep_ in ("neg", "expl") or word.lower_ in ("if", "no") for word in doubts):
        return None
    subject = subject_of(verb)
    if subject is None or any(t.text.startswith(":") for t in verb.doc[subject.i : verb.i]):
        return None  # The label of "Tom: Is it a doctor?" is no subject.
    is_asked = any(t.i < subject.i and t.pos_ == "AUX" for t in (verb, *clause[-1].lefts))
    return None if is_asked or clause[-1].lemma_ in ("pretend", "refuse") else subject


def is_indefinite(noun: Token) -> bool:
    return not any(child.dep_ == "poss" or child.lower_ in ("the", "this", "that") for child in noun.lefts)


def introduces(noun: Token) -> bool:
    """An indefinite subject brings in someone new. Elsewhere, as in "Ada is a pilot", it need not."""
    indefinite = any(child.dep_ == "det" and child.lower_ in INTRODUCING for child in noun.lefts)
    return indefinite and noun.dep_ in ("nsubj", "nsubjpass")


def someone_else(token: Token) -> Token | None:
    """A word that cannot mean the same person: what this one owns, is paired with, or is the object of."""
    if token.dep_ == "poss":
        return token.head
    # The resolver weighs pronouns itself, since the parse is often wrong about them.
    if token.pos_ == "PRON" or token.lower_ in lexicon.pronouns():
        return None
    if token.dep_ == "conj" and any(child.lower_ == "the" for child in token.lefts):
        return token.head if first_conjunct(token).dep_ not in ("attr", "appos", "oprd") else None
    if token.dep_ in OBJECTS and token.head.lemma_ not in (
        "become",
        "play",
        "make",
        "remain",
        "prove",
        "look",
    ):
        return next((child for child in token.head.lefts if child.dep_ == "nsubj"), None)
    return None
