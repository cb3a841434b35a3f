"""Questions about a parse that several stages ask."""

from collections.abc import Iterator

from spacy.tokens import Token

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
INDEFINITE = ("a", "an", "another")
QUANTIFIERS = ("each", "every", "any", "no", "either", "neither", "whichever")
UNSPECIFIC = (*INDEFINITE, *QUANTIFIERS)
"""Determiners whose noun cannot point back to someone already known."""
_LONGEST_COMPARISON = 5
"""Tokens, as in "as many red pens as"."""
_FINITE = ("VBZ", "VBP", "VBD", "MD")


def children(token: Token, *dependencies: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in dependencies]


def determiner(noun: Token) -> str:
    """In lower case, the article, quantifier or owner of a noun. Empty for a bare noun."""
    if found := children(noun, "det", "poss"):
        return found[-1].lower_
    # The parser may hang the article on a modifier, as in "a chartered accountant".
    for word in reversed(noun.doc[max(noun.i - 3, 0) : noun.i]):
        if word.pos_ not in ("ADJ", "NOUN") and word.tag_ != "VBN":
            return word.lower_ if word.tag_ == "DT" and word.head.i <= noun.i else ""
    return ""


def is_subject(noun: Token) -> bool:
    return noun.dep_ in ("nsubj", "nsubjpass")


def first_conjunct(token: Token) -> Token:
    """Only the first of "Ann and Bo" carries the pair's role in the sentence."""
    while token.dep_ == "conj" and token.head.pos_ not in ("VERB", "AUX"):
        token = token.head
    return token


def finite(verb: Token) -> Token | None:
    """The word that carries a clause's tense: "has" in "has been working"."""
    auxiliaries = children(verb, "aux", "auxpass")
    if verb.tag_ == "VB" and verb.dep_ == "ROOT" and not auxiliaries and children(verb, "nsubj"):
        return verb  # The tagger often takes a plural verb for an infinitive.
    return next((word for word in (*auxiliaries, verb) if word.tag_ in _FINITE), None)


def clauses(token: Token) -> Iterator[Token]:
    """The verbs of the tensed clauses that hold a token, from the inside out."""
    return (verb for verb in token.ancestors if finite(verb) is not None)


def is_past(verb: Token) -> bool:
    return (word := finite(verb)) is not None and word.tag_ == "VBD"


def modal(verb: Token) -> str:
    word = finite(verb)
    return word.norm_ if word is not None and word.tag_ == "MD" else ""


def is_ongoing(verb: Token) -> bool:
    """ "Is reading" describes a scene where "reads" can state a rule."""
    return verb.tag_ == "VBG" and not modal(verb) and any(aux.lemma_ == "be" for aux in children(verb, "aux"))


def is_name(token: Token) -> bool:
    return token.pos_ == "PROPN" and token.text[:1].isupper()


def equated(noun: Token) -> list[Token]:
    """Whoever the sentence says that a noun is: "Ada" for "Ada, a doctor" and "Ada works as a doctor"."""
    found = children(noun, "appos")
    found += [
        name
        for verb in children(noun, "acl", "relcl")
        if verb.lemma_ in ("name", "call")
        for name in children(verb, "oprd", "dobj", "attr")
    ]
    if is_subject(noun) and noun.head.lemma_ in ("be", "name", "call"):
        found += [other for other in children(noun.head, "attr", "oprd") if is_name(other)]
    if noun.dep_ in ("compound", "nmod") and is_name(noun.head):
        found.append(noun.head)
    noun = first_conjunct(noun) if not children(noun, "det", "poss") else noun
    if noun.dep_ == "appos":
        found.append(noun.head)
    elif is_predicate(noun):
        for verb in noun.ancestors:
            if subjects := children(verb, "nsubj", "nsubjpass"):
                return found + [verb.head if s.tag_ in ("WP", "WDT") else s for s in subjects]
    return found


def is_role_after_as(noun: Token) -> bool:
    """ "Works as a nurse", but not "as old as her brother" or "the same as her brother"."""
    link = noun.head
    return noun.dep_ == "pobj" and link.lower_ == "as" and not _compares(link)


def _compares(link: Token) -> bool:
    before = link.doc[max(link.sent.start, link.i - _LONGEST_COMPARISON) : link.i]
    return any(
        word.lower_ == "same" or (word.lower_ in ("as", "so") and word.pos_ == "ADV") for word in before
    )


def is_predicate(noun: Token) -> bool:
    """The noun says what someone is, and so brings in nobody new."""
    return is_role_after_as(noun) or (noun.dep_ in ("attr", "oprd") and not children(noun.head, "expl"))
