"""Marked nouns for a job or role: "policeman", "stewardess"."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from evenhand.english import wordlists
from evenhand.english.edits import as_edit, following, plain, replace, word_after, word_before
from evenhand.english.grammar import (
    QUANTIFIERS,
    UNSPECIFIC,
    children,
    clauses,
    determiner,
    equated,
    first_conjunct,
    is_name,
    is_past,
    is_predicate,
    is_subject,
    modal,
)
from evenhand.english.marked_nouns import MarkedNoun, marked_nouns, states_gender
from evenhand.english.they import UnsafeError, they_changes
from evenhand.rules.generic_pronoun import generic_pronouns_of
from evenhand.rules.passage import HE, SHE, Passage
from evenhand.rules.rule import Hit
from evenhand.schema.flags import Edit

_TOKENS_REMEMBERED = 300
_SUCH_AS = ("including", "like", "as")


def marked_roles(passage: Passage) -> Iterator[Hit]:
    found = [(span, marked_nouns()[plain(span.text)]) for span in passage.terms(tuple(marked_nouns()))]
    particular = {span.start: noun for span, noun in found if _is_particular(passage, span, noun)}
    for span, noun in found:
        if span.start in particular or _names_both_sexes(span, noun) or _is_a_name_or_an_office(span, noun):
            continue
        # Once the text has brought in a particular fisherman, "the fisherman" is he.
        nearby = (
            other for start, other in particular.items() if abs(start - span.start) < _TOKENS_REMEMBERED
        )
        is_definite = determiner(span[-1]) not in ("", *UNSPECIFIC)
        if not is_definite or noun not in nearby:
            message = f'"{span.text}" marks a sex in a word for anyone in that role.'
            fix = _rewrite(passage, span, noun)
            if _belongs_to_the_past(passage, span[-1]):
                message += " Keep it if these people were all of one sex, and that matters."
                yield Hit(span, message, fix, (noun.singular,), is_doubtful=True)
            else:
                yield Hit(span, message, fix, (noun.singular,), safe=_is_safe(passage, span, noun))


def _belongs_to_the_past(passage: Passage, head: Token) -> bool:
    """The congressmen of 1846 were men, so in a history the marked word may be the exact one."""
    verb = next(clauses(head), None)
    is_told = verb is not None and (is_past(verb) or modal(verb) == "would") and not passage.is_definition
    return is_told and passage.among_events(head) and not passage.in_word_problem(head)


def _is_safe(passage: Passage, span: Span, noun: MarkedNoun) -> bool:
    """The neutral word means the same, and the text is neither about the word nor about one person."""
    head = span[-1]
    if noun.singular not in wordlists.words("flags/exact-terms.txt") or passage.in_story(head):
        return False
    if states_gender(head) and any(word.lower_ in SHE for word in passage.nearby(head, 0, 1)):
        return False
    around = plain(passage.nearby(head, 1, 1).text).replace(plain(span.text), "")
    return (noun.plural or not passage.among_events(head)) and noun.neutral not in around


def _is_particular(passage: Passage, span: Span, noun: MarkedNoun) -> bool:
    """The text shows that it means one man or woman, for whom the marked word is simply true."""
    head = span[-1]
    if passage.is_definition:
        return any(map(is_name, equated(head))) or any(map(states_gender, (*equated(head), *head.lefts)))
    if determiner(head) in QUANTIFIERS or generic_pronouns_of(passage, head):
        return False
    if passage.in_story(head):
        return not noun.plural or bool(children(head, "det", "poss", "nummod") or equated(head))
    if (_is_in_an_account(passage, head, noun) and _took_part(head, noun)) or (
        not noun.plural and _is_identified(head)
    ):
        return True
    if noun.plural and _were_there(passage, head):
        return True
    if head.dep_ in ("attr", "oprd") and head.head.dep_ == "xcomp":
        return False  # "Wants to be a fireman" names the job.
    if any(
        is_name(other) or other.lower_ in (*HE, *SHE, "i") or states_gender(other) for other in equated(head)
    ):
        return True
    if _is_feminine(noun) and _is_about_somebody(passage, head):
        return True  # A text about people calls a woman an actress because she is one.
    if noun.plural:
        return False
    name = following(head)
    if name is not None and name.is_title and name.sent == head.sent and passage.mention(name):
        return True  # "Waitress Ellen Ward", however the parser joins them.
    # A sum's nameless "he" is anyone, and the author may call him what they like.
    chain = passage.chain(head)
    has_a_pronoun = any(m.kind == "pronoun" and m.marked for m in chain)
    return any(m.kind == "name" for m in chain) or (has_a_pronoun and not passage.in_word_problem(head))


def _is_feminine(noun: MarkedNoun) -> bool:
    return noun.singular.endswith(("ess", "trix", "enne", "ette", "woman", "wife", "maid", "lady", "girl"))


def _were_there(passage: Passage, head: Token) -> bool:
    """ "We thanked the workmen": certain men, in an account of somebody's doings."""
    is_known = determiner(head) in ("the", "these", "those") and not children(head, "prep")
    return is_known and _belongs_to_the_past(passage, head) and _is_about_somebody(passage, head)


def _is_in_an_account(passage: Passage, head: Token, noun: MarkedNoun) -> bool:
    is_among_events = passage.in_narrative(head) if noun.plural else passage.among_events(head)
    return is_among_events or _is_about_somebody(passage, head)


def _is_about_somebody(passage: Passage, head: Token) -> bool:
    """Its paragraph is no sum, and tells in the past of somebody named, of a he or she, or of its writer."""
    item = passage.item(head)
    has_people = any(mention.kind == "name" for mention in passage.mentions_in(item))
    has_people = has_people or any(word.lower_ in ("he", "she", "i", "my", "we", "our") for word in item)
    return has_people and any(word.tag_ == "VBD" for word in item) and not passage.in_word_problem(head)


def _took_part(head: Token, noun: MarkedNoun) -> bool:
    """ "A fireman told me", "these two seamen", "statesmen such as Clay": certain men, in a true account."""
    if not noun.plural:
        verb = next(clauses(head), None)
        is_a_type = is_predicate(first_conjunct(head)) or word_before(head) == "other"
        return (verb is None or is_past(verb)) and not is_a_type
    examples = (name for word in children(head, "prep") if word.lower_ in _SUCH_AS for name in word.subtree)
    is_counted = bool(children(head, "nummod")) or determiner(head) in ("these", "both")
    listed = (name for verb in head.ancestors if verb.lemma_ == "include" for name in children(verb, "dobj"))
    return is_counted or any(map(is_name, (*examples, *listed, *children(head, "appos"))))


def _is_identified(head: Token) -> bool:
    """ "A spokesman said", "a spokeswoman for Unesco", "her fisherman father"."""
    after = following(head)
    if after is not None and after.tag_ == "NN" and after.sent == head.sent and states_gender(after):
        return True
    if not is_subject(head) or modal(head.head):
        return False
    bodies = (body for word in children(head, "prep") if word.lower_ == "for" for body in word.children)
    spoke = is_past(head.head) and head.head.lemma_ in wordlists.words("speech-verbs.tsv")
    return spoke or any(map(is_name, bodies))


def _is_a_name_or_an_office(span: Span, noun: MarkedNoun) -> bool:
    """ "Foreman won the fight", "chairman of the Joint Chiefs"."""
    head = span[-1]
    if head.is_title and not noun.plural and head.pos_ == "PROPN" and head.dep_ != "ROOT":
        return True
    bodies = [body for of in children(head, "prep") if of.lower_ == "of" for body in children(of, "pobj")]
    return noun.neutral == "chair" and any(map(is_name, bodies))


def _names_both_sexes(span: Span, noun: MarkedNoun) -> bool:
    """ "Servicemen and women" and "actors and actresses" leave nobody out."""
    doc, word = span.doc, plain(span.text)
    neighbours = []
    for joiner, beyond in ((span.start - 1, span.start - 2), (span.end, span.end + 1)):
        if 0 <= beyond < len(doc) and doc[joiner].lower_ in ("and", "or", "/"):
            neighbours.append(doc[beyond].lower_.lstrip("-"))
    for other in (*neighbours, *(conjunct.lower_ for conjunct in span[-1].conjuncts)):
        listed = marked_nouns().get(other)
        is_counterpart = listed is not None and listed.neutral == noun.neutral and other != word
        is_unsuffixed = "ess" in word and other != word and other.startswith(word[: word.rindex("ess") - 1])
        is_shortened = other in ("women", "woman") and word.endswith(("men", "man")) and other in neighbours
        if is_counterpart or is_unsuffixed or is_shortened:
            return True
    return False


def _rewrite(passage: Passage, span: Span, noun: MarkedNoun) -> Edit | None:
    head = span[-1]
    modifies = head.dep_ in ("compound", "amod", "nmod") or "-" in (word_before(span[0]), word_after(head))
    if modifies and noun.neutral == "first-year student":
        return as_edit(replace(span, "first-year"))
    mark = following(head)
    owns = mark is not None and mark.tag_ == "POS"
    if (modifies and " " in noun.neutral) or (owns and " of " in noun.neutral):
        return None
    changes = replace(span, noun.neutral)
    if mark is not None and owns and noun.plural:
        changes[mark] = mark.text[0] + ("" if noun.neutral.endswith("s") else "s")
    if states_gender(head):
        # "Her" was right for a stewardess, and would be generic she for a flight attendant.
        try:
            changes |= they_changes(generic_pronouns_of(passage, head))
        except UnsafeError:
            return None
    return as_edit(changes)
