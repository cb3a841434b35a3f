"""generic-he and generic-she: a gendered pronoun for an unspecified person."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from spacy.tokens import Token

from evenhand.english.edits import word_after
from evenhand.english.grammar import children, clauses, determiner, is_past
from evenhand.english.marked_nouns import states_gender
from evenhand.english.they import singular_they
from evenhand.rules.generic_pronoun.antecedents import Antecedent, antecedent
from evenhand.rules.generic_pronoun.definitions import in_a_definition
from evenhand.rules.generic_pronoun.generality import is_beyond_doubt, is_generic, resolver_says_generic
from evenhand.rules.passage import HE, SHE, Passage
from evenhand.rules.rule import Hit, Rule
from evenhand.rules.used_pronouns import used_pronouns

Uses = Sequence[tuple[Antecedent, list[Token]]]
"""One person's pronouns, sentence by sentence."""

_THEY = ("they", "them", "their", "theirs", "themselves")


def find(passage: Passage, forms: frozenset[str]) -> Iterator[Hit]:
    """One hit for each person in each sentence, since their pronouns have to change together."""
    pronouns = used_pronouns(passage, forms)
    if passage.is_definition:
        pronouns = [pronoun for pronoun in pronouns if not passage.is_quoted(pronoun.idx)]
        yield from filter(None, [pronouns and in_a_definition(passage, pronouns)])
        return
    proverbs: dict[int, list[Token]] = {}
    people: dict[Token, dict[int, tuple[Antecedent, list[Token]]]] = defaultdict(dict)
    for token in pronouns:
        if token.sent.start in proverbs or _opens_a_proverb(passage, token):
            proverbs.setdefault(token.sent.start, []).append(token)
        elif (found := antecedent(passage, token)) is not None:
            people[found.noun].setdefault(token.sent.start, (found, []))[1].append(token)

    for own in proverbs.values():
        yield _hit(own, own[0])
    generic = {noun: _generic_uses(passage, list(uses.values())) for noun, uses in people.items()}
    crowded = Counter(own[0].sent.start for uses in generic.values() for _, own in uses)
    for noun, uses in generic.items():
        hits = [_hit(own, noun) for _, own in uses]
        if all(hit.fix for hit in hits):
            safe = bool(hits) and _is_safe(passage, uses, crowded)
            yield from (replace(hit, safe=safe) for hit in hits)
        else:  # Nobody should be "they" in one sentence and "he" in the next.
            yield from (replace(hit, fix=None) for hit in hits)


def generic_pronouns_of(passage: Passage, noun: Token) -> list[Token]:
    """The pronouns that stand for a noun in the rest of its paragraph, if it means anyone of its kind."""
    end = max(passage.paragraph(noun)[1], noun.sent.end_char)
    later = (passage.head(mention) for mention in passage.chain(noun) if noun.idx < mention.start < end)
    pronouns = [token for token in later if token.lower_ in HE | SHE]
    is_near = bool(pronouns) and pronouns[0].i < passage.nearby(noun, 0, 1).end
    if is_near and is_generic(passage, Antecedent(noun, linked=True, contested=False), pronouns):
        return pronouns
    return []


def _generic_uses(passage: Passage, uses: Uses) -> Uses:
    """Someone who is anyone stays so, for as long as the text goes on in the present."""
    generic: list[tuple[Antecedent, list[Token]]] = []
    for found, own in uses:
        goes_on = (
            bool(generic) and found.linked and not found.contested and not any(map(is_past, clauses(own[0])))
        )
        if goes_on or is_generic(passage, found, own):
            generic.append((found, own))
    return generic


def _is_safe(passage: Passage, uses: Uses, people_by_sentence: Mapping[int, int]) -> bool:
    """Grammar and resolver agree, "they" could be nobody else, and no he or she is left behind."""
    found, first = uses[0]
    pronouns = [pronoun for _, own in uses for pronoun in own]
    if found.contested or not (
        is_beyond_doubt(passage, found, first[0]) and resolver_says_generic(passage, first)
    ):
        return False
    if any(people_by_sentence[pronoun.sent.start] > 1 for pronoun in pronouns):
        return False
    reach = passage.doc[min(found.noun, first[0]).sent.start : passage.nearby(pronouns[-1], 0, 1).end]
    end = passage.paragraph(pronouns[-1])[1]
    return not any(
        word.lower_ in HE | SHE
        or (word.i < pronouns[-1].sent.end and (word.lower_ in _THEY or states_gender(word)))
        for word in reach
        if word.idx < end and word not in pronouns
    )


def _hit(pronouns: list[Token], noun: Token) -> Hit:
    first = pronouns[0]
    word = noun.text if noun.is_title and not noun.is_sent_start else noun.lower_
    whom = "anyone" if noun.pos_ == "PRON" or noun.lower_ in ("one", "each") else f"any {word}"
    # "One must do their duty" wants "one's".
    is_bare_one = noun.lower_ == "one" and not determiner(noun)
    reading = "a man" if first.lower_ in HE else "a woman"
    message = f'"{first.text}" stands for {whom}, but reads as {reading}.'
    # "It is not anyone who runs" says something else.
    is_the_one = noun == first and first.dep_ not in ("nsubj", "nsubjpass", "ROOT")
    fix = None if is_bare_one or is_the_one else singular_they(pronouns, noun)
    return Hit(first.doc[first.i : first.i + 1], message, fix)


def _opens_a_proverb(passage: Passage, token: Token) -> bool:
    """ "He who hesitates is lost", but not "it is he who decides"."""
    if token.lower_ not in ("he", "she") or word_after(token) != "who" or token.dep_ == "attr":
        return False
    return not any(map(is_past, (token.head, *children(token, "relcl")))) and not passage.in_story(token)


GENERIC_HE = Rule(
    "generic-he", "He, him or his for an unspecified person", partial(find, forms=HE), cues=lambda: HE
)
GENERIC_SHE = Rule(
    "generic-she", "She or her for an unspecified person", partial(find, forms=SHE), cues=lambda: SHE
)
