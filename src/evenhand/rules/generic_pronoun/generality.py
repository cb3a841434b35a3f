"""Whether a noun means anyone of its kind, and not one person.

1. It is one person where the text presents them: in a sum, a picture or a story's own events, as the
   author of a work, or as "my doctor".
2. It is anyone where the grammar leaves no doubt: after "every", in a rule about "a driver", as a
   role in instructions, or in a catalogue of jobs.
3. Where the grammar allows both, the resolver decides.
"""

from collections.abc import Sequence
from statistics import fmean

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
from evenhand.english.marked_nouns import names_a_job
from evenhand.rules.generic_pronoun.antecedents import ANYONE, SOMEONE, Antecedent, is_party
from evenhand.rules.passage import SHE, Passage

_CONDITIONS = ("if", "when", "whenever", "unless", "once", "whether", "until", "before", "after", "where")
_OBLIGATIONS = ("must", "should", "shall", "ought", "may")
_CLASSMATES = ("partner", "friend", "classmate", "neighbour", "neighbor")
_SENTENCES_BACK = 8
_JOBS_IN_A_CATALOGUE = 3
_MENTIONS_IN_A_SUM = 5
_WORTH_A_LOOK = 0.1
"""The resolver has seen few generic pronouns, so where the grammar allows one, a small chance is enough."""


def is_generic(passage: Passage, found: Antecedent, pronouns: Sequence[Token]) -> bool:
    noun, pronoun = _introduction(passage, found.noun), pronouns[0]
    if _is_one_person(passage, noun, pronoun):
        return False
    if is_beyond_doubt(passage, found, pronoun) or (found.linked and _is_in_a_catalogue(passage, noun)):
        return True
    return _may_be_anyone(passage, found, noun, pronoun) and resolver_says_generic(
        passage, pronouns, _WORTH_A_LOOK
    )


def resolver_says_generic(passage: Passage, pronouns: Sequence[Token], chance: float = 0.5) -> bool:
    return fmean(mention.generic if (mention := passage.mention(p)) else 0.5 for p in pronouns) >= chance


def is_beyond_doubt(passage: Passage, found: Antecedent, pronoun: Token) -> bool:
    noun = _introduction(passage, found.noun)
    if _is_a_classmate(noun) and not passage.is_quoted(noun.idx):
        return not found.contested
    frame = [*clauses(noun), *clauses(pronoun)]
    if (
        not frame
        or any(map(_is_episode, (frame[0], *list(clauses(pronoun))[:1])))
        or passage.in_story(pronoun)
    ):
        return False
    if is_party(found.noun) or _is_a_role_in_instructions(passage, found.noun):
        return not found.contested
    if not (found.linked or (_governs(noun, pronoun) and not found.contested)):
        return False
    if _is_quantified(noun):
        return is_subject(first_conjunct(noun))
    states_a_rule = _is_typical(noun) or any(map(_states_a_rule, frame))
    if _is_indefinite(noun):
        if _is_question(noun):  # "How do I ask a teacher for her help?"
            return is_subject(first_conjunct(noun)) or (noun.sent == pronoun.sent and not found.contested)
        return is_subject(first_conjunct(noun)) and (states_a_rule or any(map(modal, clauses(noun))))
    return not found.contested and any(modal(verb) in ("must", "shall", "should") for verb in frame)


def _is_one_person(passage: Passage, noun: Token, pronoun: Token) -> bool:
    if _is_quantified(noun):
        is_outside = noun.sent == pronoun.sent and pronoun.dep_ == "nsubj" and not _governs(noun, pronoun)
        return _is_one_of_a_gendered_group(noun) or (is_outside and not modal(pronoun.head))
    # A sum's question may come paragraphs after its "A vendor has...".
    is_in_a_sum = any(
        map(passage.in_word_problem, (noun, *map(passage.head, passage.chain(noun)[:_MENTIONS_IN_A_SUM])))
    )
    if is_in_a_sum or passage.describes_a_picture(noun) or _is_presented(noun):
        return True
    if _is_indefinite(noun):
        return False
    if is_party(noun):
        return _tells_of_events(noun)
    is_obliged = any(modal(verb) in _OBLIGATIONS for verb in (*clauses(noun), *clauses(pronoun)))
    if noun.is_title or noun.lower_ in wordlists.words("flags/authors.txt"):
        return not is_obliged or noun.lower_ in wordlists.words("flags/offices.txt")
    return determiner(noun) not in ("the", "your", "") or (_tells_of_events(noun) and not _is_typical(noun))


def _may_be_anyone(passage: Passage, found: Antecedent, noun: Token, pronoun: Token) -> bool:
    """The resolver is not trusted where it is most often wrong."""
    is_apart = pronoun.sent != found.noun.sent
    if is_apart and _tells_of_events(pronoun) and not _tells_of_events(noun):
        return False
    if passage.in_story(pronoun):
        return found.linked and pronoun.lower_ not in SHE and not _tells_of_events(noun)
    if pronoun.lower_ in SHE and is_apart and (found.noun.dep_ in ("appos", "pobj") or not found.linked):
        return False  # Generic she is so rare that this is nearly always a woman whose link was missed.
    if found.contested and not found.linked:
        return not is_apart and not _tells_of_events(noun) and determiner(noun) != "the"
    verb = next(clauses(noun), None)
    if verb is None or _is_quantified(noun) or _states_a_rule(verb):
        return True
    # "A farmer has 12 cows" opens a sum, and "the baby is asleep" a scene.
    is_a_scene = _narrates(verb) or (verb.lemma_ == "be" and not _is_indefinite(noun) and is_apart)
    return not is_a_scene and not _has_a_number(verb)


def _is_a_role_in_instructions(passage: Passage, noun: Token) -> bool:
    """ "The user enters his password": a part that any reader may play, in the plain present."""
    verb = next(clauses(noun), None)
    is_listed = noun.lower_ in wordlists.words("flags/parties.txt") and determiner(noun) in ("the", "your")
    return is_listed and verb is not None and not _narrates(verb) and not passage.in_narrative(noun)


def _is_in_a_catalogue(passage: Passage, noun: Token) -> bool:
    """ "The postman brings letters. The nurse gives medicine. A farmer grows food": what each job is."""

    def does_a_job(word: Token) -> bool:
        is_plain = word.dep_ == "nsubj" and word.head.tag_ == "VBZ" and word.head.lemma_ != "be"
        is_any = is_plain and determiner(word) in ("the", *INDEFINITE) and not _narrates(word.head)
        return is_any and names_a_job(word.lower_)

    if not does_a_job(noun):
        return False
    around = passage.nearby(noun, _SENTENCES_BACK, _SENTENCES_BACK)
    jobs = {word.lower_ for word in around if does_a_job(word)}
    return len(jobs) >= _JOBS_IN_A_CATALOGUE and not any(word.text in '"“”' for word in around)


def _is_a_classmate(noun: Token) -> bool:
    """ "Choose a partner", "work with your neighbour": an exercise tells every reader to find one."""
    verb = next((word for word in noun.ancestors if word.dep_ == "ROOT"), noun)
    is_an_order = verb.tag_ == "VB" and not children(verb, "nsubj")
    return is_an_order and noun.lower_ in _CLASSMATES and determiner(noun) in (*INDEFINITE, "your")


def _governs(noun: Token, pronoun: Token) -> bool:
    """The pronoun is in the noun's clause or below it, and not in a second main clause."""
    if noun.sent != pronoun.sent:
        return False
    return not any(
        verb.dep_ == "conj" and children(verb, "nsubj", "nsubjpass") and not verb.is_ancestor(noun)
        for verb in pronoun.ancestors
    )


def _article(noun: Token) -> str:
    return determiner(noun) or determiner(first_conjunct(noun))


def _is_quantified(noun: Token) -> bool:
    return _article(noun) in QUANTIFIERS or noun.lower_ in (*ANYONE, "each", "one")


def _is_indefinite(noun: Token) -> bool:
    return _article(noun) in INDEFINITE or noun.lower_ in SOMEONE


def _tells_of_events(token: Token) -> bool:
    return (verb := next(clauses(token), None)) is not None and _is_episode(verb)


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
