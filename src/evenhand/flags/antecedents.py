"""Finds the noun that a gendered pronoun stands for, from the resolver's link or else from the grammar."""

from dataclasses import dataclass

from spacy.tokens import Token

from evenhand import wordlists
from evenhand.flags.edits import word_after, word_before
from evenhand.flags.grammar import children, determiner, equated, is_name, is_predicate
from evenhand.flags.nouns import marked_nouns, states_gender
from evenhand.flags.passage import HE, SHE, Passage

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
    chain = passage.chain(pronoun)
    particular = any(m.kind == "name" or m.animal or (m.kind == "noun" and m.marked) for m in chain)
    linked = _linked_noun(passage, pronoun)
    noun = linked or _nearest_noun(passage, pronoun)
    if noun is None or states_gender(noun) or _is_someone_known(noun):
        return None
    if particular and noun.sent != pronoun.sent:
        return None
    contested = particular or _has_rival(passage, pronoun, noun, sentences_back=0 if linked else 2)
    return Antecedent(noun, linked=linked is not None and not particular, contested=contested)


def is_person_noun(passage: Passage, token: Token) -> bool:
    if token.lower_ in ANYONE | SOMEONE:
        return True
    if token.lower_ in ("one", "each"):
        stands_alone = token.dep_ in ("nsubj", "nsubjpass") and determiner(token) in (
            "",
            "no",
            "each",
            "every",
            "any",
        )
        return stands_alone and (token.lower_ == "each" or word_after(token) != "of")
    if token.tag_ in ("NNS", "NNPS") or token.dep_ in ("compound", "amod") or token.pos_ in ("VERB", "PRON"):
        return False
    if (mention := passage.mention(token)) is not None:
        return mention.kind == "noun" and not mention.plural and not mention.animal
    word = token.lower_
    listed = word in wordlists.words("flags/jobs.txt") or word in wordlists.words("flags/roles.txt")
    return listed or word in marked_nouns() or states_gender(token) or word.endswith(("ologist", "ician"))


def _linked_noun(passage: Passage, pronoun: Token) -> Token | None:
    others = [m for m in passage.chain(pronoun) if m.kind != "pronoun" and m.start < pronoun.sent.end_char]
    before = [m for m in others if m.start < pronoun.idx and m.role != "predicate"]
    for mention in before[-1:] or others[:1]:
        noun = passage.head(mention)
        if mention.kind == "noun" and not mention.plural and _may_refer(pronoun, noun):
            return noun
    return None


def _nearest_noun(passage: Passage, pronoun: Token) -> Token | None:
    """In the latest sentence that offers one: the subject that governs the pronoun, or any subject."""
    paragraph_start, _ = passage.paragraph(pronoun)
    for sentence in reversed(list(passage.nearby(pronoun, _SENTENCES_BACK).sents)):
        if sentence.end_char <= paragraph_start:
            break
        nouns = [t for t in sentence if is_person_noun(passage, t) and _may_refer(pronoun, t)]
        if nouns:
            subjects = [noun for noun in nouns if noun.dep_ in ("nsubj", "nsubjpass")]
            governing = [noun for noun in subjects if noun.head.is_ancestor(pronoun)]
            return (governing or subjects or nouns)[-1]
    return None


def _may_refer(pronoun: Token, noun: Token) -> bool:
    is_subject = noun.dep_ in ("nsubj", "nsubjpass")
    if noun.i > pronoun.i:
        # Only out of an opening phrase: "Before he starts, a driver...".
        opening = [t for t in (pronoun, *pronoun.ancestors) if t.head == noun.head and t.i < noun.i]
        return is_subject and any(t.dep_ in ("advcl", "prep") for t in opening)
    if pronoun.lower_ in ("him", "her") and pronoun.dep_ in ("dobj", "dative") and is_subject:
        # In "a nurse helps her", she is someone else.
        verb = pronoun.head
        while verb.dep_ in ("xcomp", "conj") and not children(verb, "nsubj"):
            verb = verb.head
        return verb != noun.head
    return not is_predicate(noun) or not equated(noun)


def _is_someone_known(noun: Token) -> bool:
    return any(is_name(other) or states_gender(other) or other.lower_ in HE | SHE for other in equated(noun))


def _has_rival(passage: Passage, pronoun: Token, noun: Token, sentences_back: int) -> bool:
    forms, other_gender = (HE, "female") if pronoun.lower_ in HE else (SHE, "male")
    first = min(noun, pronoun)
    start = passage.nearby(first, sentences_back).start
    for token in passage.doc[start : pronoun.i]:
        mention = passage.mention(token)
        if token.lower_ in forms:
            is_pair = word_before(token) in ("or", "/") or word_after(token) in ("or", "/")
            if token.i < noun.i < pronoun.i and not is_pair and _is_particular(passage, token, noun):
                return True
        elif mention is not None and not mention.plural and mention.gender != other_gender:
            if token != noun and (mention.kind == "name" or (mention.kind == "noun" and mention.marked)):
                return True
    return False


def _is_particular(passage: Passage, pronoun: Token, noun: Token) -> bool:
    """Whether a pronoun that comes before the noun is about some other, particular person."""
    if pronoun.sent == noun.sent and _may_refer(pronoun, noun):
        return False
    mention = passage.mention(pronoun)
    return mention is None or mention.generic < 0.5
