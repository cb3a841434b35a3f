"""In a definition every noun is general, so a pronoun is generic unless somebody comes before it."""

from collections.abc import Sequence

from spacy.tokens import Token

from evenhand.english import lexicon
from evenhand.english.edits import as_edit, cased_like, word_after, word_before
from evenhand.english.grammar import is_subject
from evenhand.english.they import singular_they
from evenhand.rules.passage import HE, SHE, Passage
from evenhand.rules.rule import Hit
from evenhand.schema.flags import Edit
from evenhand.schema.mentions import Mention

_BOTH = dict(
    zip(
        lexicon.CASES,
        ("he or she", "him or her", "his or her", "his or hers", "himself or herself"),
        strict=True,
    )
)
_NEUTER = dict(zip(lexicon.CASES, ("it", "it", "its", "its", "itself"), strict=True))


def in_a_definition(passage: Passage, pronouns: Sequence[Token]) -> Hit | None:
    """One hit for all the pronouns of one gender."""
    first = pronouns[0]
    gender = "male" if first.lower_ in HE else "female"
    if any(word_before(other) == "or" for other in passage.tokens(SHE if gender == "male" else HE)):
        return None  # "What makes him a hero (or her a heroine)."
    before = [
        mention
        for mention in passage.mentions
        if mention.end <= first.idx
        and mention.gender in (gender, "unknown")
        and not _is_passed_over(passage, mention, first)
    ]
    clause = max(passage.text.rfind(mark, 0, first.idx) for mark in ";:")
    offered = [mention for mention in before if mention.start > clause] or before
    if any(mention.marked for mention in offered) or (offered and offered[-1].kind == "name"):
        return None
    people = [mention for mention in offered if not mention.animal]
    if gender == "female" and not people:
        return None  # A ship, a country or a mother animal.
    if not offered and first.dep_ == "nsubj" and first.head.dep_ == "ROOT" and word_after(first) != "who":
        return None  # An example.
    span = first.doc[first.i : first.i + 1]
    if offered and not people:
        return Hit(
            span, f'"{first.text}" stands for any {offered[-1].word} here.', _reworded(pronouns, _NEUTER)
        )
    return Hit(span, f'"{first.text}" stands for anyone here, but says one gender.', _rewrite(pronouns))


def _is_passed_over(passage: Passage, mention: Mention, pronoun: Token) -> bool:
    """ "Himself" and "his own" reach past a name to their subject, and "a member of his" past the member."""
    if mention.text and not mention.marked and passage.text[mention.end : pronoun.idx].strip() == "of":
        return True
    is_reflexive = pronoun.lower_.endswith("self") or word_after(pronoun) == "own"
    return is_reflexive and mention.kind == "name" and not is_subject(passage.head(mention))


def _rewrite(pronouns: Sequence[Token]) -> Edit:
    """ "He or she" takes the same verbs as "he", so it serves where "they" does not."""
    doc = pronouns[0].doc
    subject = next((token.i for token in pronouns if token.lower_ in ("he", "she")), len(doc))
    # In "someone who thinks he knows it all and refuses advice", either may be the one who refuses.
    is_ambiguous = any(token.tag_ == "VBZ" for token in doc[:subject]) and any(
        token.tag_ == "VBZ" and token.dep_ == "conj" for token in doc[subject:]
    )
    return (None if is_ambiguous else singular_they(pronouns)) or _reworded(pronouns, _BOTH)


def _reworded(pronouns: Sequence[Token], forms: dict[lexicon.Case, str]) -> Edit:
    return as_edit({token: cased_like(token.text, forms[lexicon.pronoun_case(token)]) for token in pronouns})
