"""Finds the noun that a gendered pronoun stands for, from the resolver's link or else from the grammar."""

from dataclasses import dataclass

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.edits import following, word_after, word_before
from evenhand.english.grammar import (
    QUANTIFIERS,
    UNSPECIFIC,
    children,
    determiner,
    equated,
    is_name,
    is_predicate,
    is_subject,
)
from evenhand.english.marked_nouns import is_of_one_sex, names_a_role, states_gender
from evenhand.rules.passage import HE, SHE, Passage
from evenhand.schema.mentions import Mention

ANYONE = frozenset({"everyone", "everybody", "anyone", "anybody", "nobody", "whoever", "whosoever"})
SOMEONE = frozenset({"someone", "somebody"})
_SENTENCES_BACK = 4


@dataclass(frozen=True)
class Antecedent:
    noun: Token
    linked: bool
    """The resolver agrees."""
    contested: bool
    """The resolver ties the pronoun to a particular person, or one who would fit is close by."""


def antecedent(passage: Passage, pronoun: Token) -> Antecedent | None:
    """The neutral noun that a pronoun may stand for. None where it can only mean a man or a woman."""
    linked = _linked_noun(passage, pronoun)
    noun = linked or _nearest_noun(passage, pronoun)
    if noun is None or _has_a_gender(noun) or any(map(_is_someone_known, (*equated(noun), *_examples(noun)))):
        return None
    known = [mention for mention in passage.descriptions(pronoun) if _is_particular(passage, mention)]
    if linked and known and known[0].start < noun.idx and determiner(noun) in UNSPECIFIC:
        known = []  # "A lawyer" cannot point back to Lincoln, so the resolver has joined two chains.
    if known and noun.sent != pronoun.sent:
        return None
    contested = bool(known) or _has_rival(passage, pronoun, noun, sentences_back=0 if linked else 2)
    return Antecedent(noun, linked=linked is not None and not known, contested=contested)


def is_party(noun: Token) -> bool:
    """A role with a capital, as contracts and manuals write it: "the Tenant", "Player 1"."""
    after = following(noun)
    is_numbered = after is not None and len(after) == 1 and (after.is_digit or after.is_upper)
    if not noun.is_title or noun.lower_ in wordlists.words("flags/offices.txt") or states_gender(noun):
        return False
    if noun.lower_ in wordlists.words("flags/parties.txt"):
        return is_numbered or determiner(noun) in ("the", *UNSPECIFIC)
    is_alone = word_before(noun) in ("the", *UNSPECIFIC) and not (after is not None and after.is_title)
    return (is_alone or is_numbered) and names_a_role(noun.lower_) and not children(noun, "prep")


def _is_particular(passage: Passage, mention: Mention) -> bool:
    if mention.kind == "name":
        return not is_party(passage.head(mention))
    return mention.animal or (mention.kind == "noun" and mention.marked)


def _has_a_gender(noun: Token) -> bool:
    return is_of_one_sex(noun) or any(map(states_gender, children(noun, "amod", "compound")))


def _examples(noun: Token) -> list[Token]:
    """ "Swapna" in "a small farmer like Swapna"."""
    return [
        name for like in children(noun, "prep") if like.lower_ in ("like", "as") for name in like.children
    ]


def _is_someone_known(token: Token) -> bool:
    return (is_name(token) and not is_party(token)) or states_gender(token) or token.lower_ in HE | SHE


def _is_person_noun(passage: Passage, token: Token) -> bool:
    word = token.lower_
    if word in ANYONE | SOMEONE:
        return True
    if word in ("one", "each"):
        stands_alone = is_subject(token) and determiner(token) in ("", *QUANTIFIERS)
        return stands_alone and (word == "each" or word_after(token) != "of")
    if token.tag_ in ("NNS", "NNPS") or token.dep_ in ("compound", "amod") or token.pos_ in ("VERB", "PRON"):
        return False
    if is_party(token):
        return True
    if (mention := passage.mention(token)) is not None:
        return mention.kind == "noun" and not mention.plural and not mention.animal
    return names_a_role(word) or states_gender(token)


def _linked_noun(passage: Passage, pronoun: Token) -> Token | None:
    end = pronoun.sent.end_char
    others = [mention for mention in passage.descriptions(pronoun) if mention.start < end]
    before = [mention for mention in others if mention.start < pronoun.idx and mention.role != "predicate"]
    for mention in before[-1:] or others[:1]:
        noun = passage.head(mention)
        is_common = mention.kind == "noun" or is_party(noun)
        if is_common and not mention.plural and not mention.animal and _may_refer(pronoun, noun):
            return noun
    return None


def _nearest_noun(passage: Passage, pronoun: Token) -> Token | None:
    """In the latest sentence that offers one: the subject that governs the pronoun, or any subject."""
    paragraph_start, _ = passage.paragraph(pronoun)
    starts = (word for word in reversed(passage.nearby(pronoun, _SENTENCES_BACK)) if word.is_sent_start)
    for sentence in (word.sent for word in starts):
        if sentence.end_char <= paragraph_start:
            break
        if nouns := [
            word for word in sentence if _is_person_noun(passage, word) and _may_refer(pronoun, word)
        ]:
            subjects = list(filter(is_subject, nouns))
            governing = [noun for noun in subjects if noun.head.is_ancestor(pronoun)]
            return (governing or subjects or nouns)[-1]
    return None


def _may_refer(pronoun: Token, noun: Token) -> bool:
    owned = pronoun.head
    if pronoun.dep_ == "poss" and (noun == owned or (noun in equated(owned) and noun.head == owned.head)):
        return False  # Nobody is his own parent.
    if noun.i > pronoun.i:
        # Only out of an opening phrase: "Before he starts, a driver...".
        opening = [
            word for word in (pronoun, *pronoun.ancestors) if word.head == noun.head and word.i < noun.i
        ]
        return is_subject(noun) and any(word.dep_ in ("advcl", "prep") for word in opening)
    if pronoun.lower_ in ("him", "her") and pronoun.dep_ in ("dobj", "dative") and is_subject(noun):
        # In "a nurse helps her", she is someone else.
        verb = pronoun.head
        while verb.dep_ in ("xcomp", "conj") and not children(verb, "nsubj"):
            verb = verb.head
        return verb != noun.head
    if pronoun.i == noun.i + 2 and word_before(pronoun) == "of":
        return False  # "A reporter of his stature."
    return not is_predicate(noun) or all(other.lower_ == "it" for other in equated(noun))


def _has_rival(passage: Passage, pronoun: Token, noun: Token, sentences_back: int) -> bool:
    forms, other_gender = (HE, "female") if pronoun.lower_ in HE else (SHE, "male")
    for token in passage.doc[passage.nearby(min(noun, pronoun), sentences_back).start : pronoun.i]:
        mention = passage.mention(token)
        if token.lower_ in forms:
            is_earlier = token.i < noun.i and not (token.sent == noun.sent and _may_refer(token, noun))
            in_a_pair = "or" in (word_before(token), word_after(token))
            is_a_partys = any(is_party(passage.head(other)) for other in passage.descriptions(token))
            fits = (
                is_earlier and not (in_a_pair or is_a_partys) and (mention is None or mention.generic < 0.5)
            )
        elif mention is None or token == noun:
            fits = False
        else:
            fits = _is_particular(passage, mention) and not mention.plural and mention.gender != other_gender
        if fits:
            return True
    return False
