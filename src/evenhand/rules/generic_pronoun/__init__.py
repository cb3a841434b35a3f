"""generic-he and generic-she: a gendered pronoun for an unspecified person.

The grammar grades each case, and the grade sets how sure the resolver has to be. Neither decides alone
except in the plainest cases, so a retrained resolver moves only the doubtful ones.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from statistics import fmean

from spacy.tokens import Token

from evenhand.english.edits import word_after
from evenhand.english.grammar import children, determiner, is_past
from evenhand.english.they import singular_they
from evenhand.rules.generic_pronoun.antecedents import Antecedent, antecedent
from evenhand.rules.generic_pronoun.generality import CERTAIN, DOUBTFUL, LIKELY, OPEN, generality
from evenhand.rules.passage import HE, SHE, Passage
from evenhand.rules.rule import Hit, Rule

_PROBABILITY_NEEDED = {CERTAIN: 0.0, LIKELY: 0.02, OPEN: 0.3, DOUBTFUL: 0.95}


def find(passage: Passage, forms: frozenset[str]) -> Iterator[Hit]:
    """One hit for each person in each sentence, since their pronouns have to change together."""
    paired = {token for pair in passage.pairs for token in pair}
    groups: dict[tuple[int, Token], list[tuple[Token, Antecedent]]] = defaultdict(list)
    proverbs: dict[int, list[Token]] = {}
    for token in passage.tokens(forms):
        if token in paired or _is_not_used_as_a_pronoun(token) or _stands_with_the_other_gender(token):
            continue
        if token.sent.start in proverbs or _opens_a_proverb(passage, token):
            proverbs.setdefault(token.sent.start, []).append(token)
        elif (found := antecedent(passage, token)) is not None:
            groups[token.sent.start, found.noun].append((token, found))

    for pronouns in proverbs.values():
        yield _hit(pronouns, pronouns[0])
    for (_, noun), members in groups.items():
        pronouns = [pronoun for pronoun, _ in members]
        if _is_generic(passage, members[0][1], pronouns):
            yield _hit(pronouns, noun)


def generic_pronouns_of(passage: Passage, noun: Token) -> list[Token]:
    """The pronouns that stand for a noun in its own sentence or the next, if it means anyone of its kind."""
    chain = {mention.start for mention in passage.chain(noun)}
    after = passage.doc[noun.i : passage.nearby(noun, 0, 1).end]
    pronouns = [token for token in after if token.lower_ in HE | SHE and token.idx in chain]
    if pronouns and _is_generic(passage, Antecedent(noun, linked=True, contested=False), pronouns):
        return pronouns
    return []


def _is_generic(passage: Passage, found: Antecedent, pronouns: list[Token]) -> bool:
    grade = generality(passage, found, pronouns[0])
    if pronouns[0].lower_ in SHE and _is_weak_evidence(passage, found, pronouns[0]):
        grade = min(grade, DOUBTFUL)
    probability = fmean(mention.generic if (mention := passage.mention(p)) else 0.5 for p in pronouns)
    return grade >= DOUBTFUL and probability >= _PROBABILITY_NEEDED[grade]


def _is_weak_evidence(passage: Passage, found: Antecedent, pronoun: Token) -> bool:
    """Generic she is so rare that an unclear case is nearly always some woman whose link was missed."""
    is_in_passing = found.noun.sent != pronoun.sent and found.noun.dep_ in ("appos", "pobj")
    return found.contested or is_in_passing or passage.in_story(pronoun)


def _hit(pronouns: list[Token], noun: Token) -> Hit:
    first = pronouns[0]
    word = noun.text if noun.is_title and not noun.is_sent_start else noun.lower_
    whom = "anyone" if noun.pos_ == "PRON" or noun.lower_ in ("one", "each") else f"any {word}"
    # "One must do their duty" wants "one's".
    is_bare_one = noun.lower_ == "one" and not determiner(noun)
    reading = "a man" if first.lower_ in HE else "a woman"
    message = f'"{first.text}" stands for {whom}, but reads as {reading}.'
    fix = None if is_bare_one else singular_they(pronouns)
    return Hit(first.doc[first.i : first.i + 1], message, fix, safe=noun.sent == first.sent)


def _is_not_used_as_a_pronoun(token: Token) -> bool:
    """ "He-man", helium's "He", "His Majesty", and "the pronoun he"."""
    before = token.nbor(-1) if token.i else token
    hyphenated = not token.whitespace_ and word_after(token) == "-"
    capitalised = token.is_title and before.is_lower and token.is_sent_start is not True
    return hyphenated or capitalised or before.lower_ in ("pronoun", "generic")


def _stands_with_the_other_gender(token: Token) -> bool:
    """ "He and she" leaves out neither."""
    words = [word.lower_ for word in token.doc[max(token.i - 2, 0) : token.i + 3]]
    return re.search(r"\b(he and she|she and he|his and hers?)\b", " ".join(words)) is not None


def _opens_a_proverb(passage: Passage, token: Token) -> bool:
    """ "He who hesitates is lost", but not "it is he who decides"."""
    if token.lower_ not in ("he", "she") or word_after(token) != "who" or token.dep_ == "attr":
        return False
    return not any(map(is_past, (token.head, *children(token, "relcl")))) and not passage.in_story(token)


GENERIC_HE = Rule("generic-he", "He, him or his for an unspecified person", partial(find, forms=HE))
GENERIC_SHE = Rule("generic-she", "She or her for an unspecified person", partial(find, forms=SHE))
