"""What the sentence says of a reference: its verb, what it owns, and how it is described."""

from spacy.tokens import Token

from evenhand.english import lexicon
from evenhand.english.grammar import first_conjunct, is_role_after_as
from evenhand.people import syntax
from evenhand.people.references import Reference
from evenhand.schema.mentions import Role

ROLES: dict[str, Role] = {"nsubj": "subject", "nsubjpass": "passive-subject", "poss": "possessor"}
ROLES |= dict.fromkeys(syntax.OBJECTS, "object")
PREDICATES = ("attr", "appos", "oprd", "compound", "nmod")


def role_and_verb(reference: Reference) -> tuple[Role, str | None]:
    token = first_conjunct(reference.head)
    if token.dep_ == "pobj" and token.head.dep_ == "agent":
        return "agent", token.head.head.lemma_.lower()
    if token.dep_ in PREDICATES or is_role_after_as(token):
        return ("predicate" if reference.kind == "noun" else "other"), None
    role = ROLES.get(token.dep_, "other")
    if role == "subject" and token.head.pos_ == "VERB" and _is_small_clause(token):
        return "object", token.head.head.lemma_.lower()
    has_verb = role not in ("possessor", "other") and token.head.pos_ in ("VERB", "AUX")
    return role, token.head.lemma_.lower() if has_verb else None


def _is_small_clause(token: Token) -> bool:
    """The parser makes "him" the subject of "go" in "they made him go"; he is acted on."""
    verb = token.head
    return verb.dep_ == "ccomp" and verb.tag_ == "VB" and verb.head.lemma_ in ("make", "let", "help")


def possession(reference: Reference) -> str | None:
    token = first_conjunct(reference.head)
    if token.dep_ != "poss":
        return None
    gendered = lexicon.gendered_noun(token.head.text)
    return gendered.singular if gendered else token.head.lemma_.lower()


def modifiers(reference: Reference) -> list[str]:
    head, span = reference.head, reference.span
    said = [child for child in head.children if child.dep_ == "amod" and not span.start <= child.i < span.end]
    subject = first_conjunct(head)
    if subject.dep_ == "nsubj" and not _negated(subject.head):
        said += [child for child in subject.head.children if child.dep_ == "acomp"]
    adjectives = sorted({*said, *(other for word in said for other in word.conjuncts)}, key=lambda t: t.i)
    return [word.lemma_.lower() for word in adjectives if word.pos_ == "ADJ" and not _negated(word)]


def _negated(token: Token) -> bool:
    return any(child.dep_ == "neg" for child in token.children)


def joined_to(reference: Reference) -> Token | None:
    """The head of what comes before "and" or "or", where this reference comes after it.

    Three names or more are a list, whose order is the register's or the alphabet's, and make no pair.
    """
    head = reference.head
    in_a_list = reference.kind == "name" and len(head.conjuncts) > 1
    return head.head if head.dep_ == "conj" and not reference.in_pair and not in_a_list else None
