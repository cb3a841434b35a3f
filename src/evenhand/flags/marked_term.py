"""marked-term: a sex-marked word for people in general, or a sex stated for no reason."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from spacy.tokens import Span, Token

from evenhand import wordlists
from evenhand.flags.edits import Edit, as_edit, following, previous, replace, word_after, word_before
from evenhand.flags.generic_man import generic_man
from evenhand.flags.generic_pronoun import generic_pronouns_of
from evenhand.flags.grammar import children, determiner, equated, is_name
from evenhand.flags.needless_marking import needless_marking
from evenhand.flags.nouns import MarkedNoun, marked_nouns, states_gender
from evenhand.flags.passage import HE, SHE, Passage
from evenhand.flags.rule import Hit, Rule
from evenhand.flags.they import UnsafeError, they_changes

_GENERAL_ARTICLES = ("each", "every", "any", "no")
_OTHER_SEX = re.compile(r"\b\w*(?:men|man)\s*(?:,|/|and|or)\s*-?\w*(?:women|woman)\b", re.IGNORECASE)


def find(passage: Passage) -> Iterator[Hit]:
    taken: set[Token] = set()
    for hit in (*_phrases(passage), *_nouns(passage), *needless_marking(passage), *generic_man(passage)):
        if taken.isdisjoint(hit.span) and not _is_name_or_title(hit.span) and not _is_talked_about(hit.span):
            taken.update(hit.span)
            yield hit


def _phrases(passage: Passage) -> Iterator[Hit]:
    neutral = {row[0]: row[1] for row in wordlists.rows("flags/marked-phrases.tsv")}
    for span in passage.matches(_pattern("flags/marked-phrases.tsv")):
        term = _spelling(span)
        wording = neutral[term]
        if term in ("manned", "unmanned") and span.root.dep_ != "amod":
            if term == "unmanned" and span.root.dep_ != "acomp" and not children(span.root, "auxpass"):
                continue  # "Grief unmanned him."
            wording = wording.replace("crewed", "staffed")
        if term == "common man" and determiner(span[-1]) != "the":
            continue
        message = f'"{span.text}" marks a sex where none is meant.'
        yield Hit(span, message, as_edit(replace(span, wording)), (term,))


def _nouns(passage: Passage) -> Iterator[Hit]:
    spans = list(passage.matches(_pattern("flags/marked-nouns.tsv")))
    particular = [span for span in spans if _is_particular(passage, span)]
    for span in spans:
        noun = marked_nouns()[_spelling(span)]
        # Once the text has brought in a particular fisherman, "the fisherman" is he.
        known = determiner(span[-1]) not in ("a", "an", *_GENERAL_ARTICLES) and any(
            _spelling(other) == _spelling(span)
            and (passage.in_story(span[-1]) or abs(other.start - span.start) < 300)
            for other in particular
        )
        if span not in particular and not known and not _names_both_sexes(span):
            message = f'"{span.text}" marks a sex in a word for anyone in that role.'
            yield Hit(span, message, _rewrite(passage, span, noun), (noun.singular,))


def _rewrite(passage: Passage, span: Span, noun: MarkedNoun) -> Edit | None:
    head = span[-1]
    owns = word_after(head) in ("'s", "’s")
    modifies = head.dep_ in ("compound", "amod", "nmod") or "-" in (word_before(span[0]), word_after(head))
    if modifies and noun.singular.startswith("fresh"):
        return as_edit(replace(span, "first-year"))
    if (modifies and " " in noun.neutral) or (owns and " of " in noun.neutral):
        return None
    changes = replace(span, noun.neutral)
    if owns and noun.plural and noun.neutral.endswith("s") and (mark := following(head)) is not None:
        changes[mark] = mark.text[0]
    elif noun.plural and word_after(head) in ("'", "’") and not noun.neutral.endswith("s"):
        return None
    if states_gender(head):
        # "Her" was right for a stewardess, and would be generic she for a flight attendant.
        try:
            changes |= they_changes(generic_pronouns_of(passage, head))
        except UnsafeError:
            return None
    return as_edit(changes)


def _is_particular(passage: Passage, span: Span) -> bool:
    """The text shows that it means one man or woman, for whom the marked word is simply true."""
    head = span[-1]
    plural = marked_nouns()[_spelling(span)].plural
    if any(is_name(other) for other in equated(head)):
        return True
    if determiner(head) in _GENERAL_ARTICLES:
        return False
    if passage.in_story(head):
        return not plural or bool(children(head, "det", "poss", "nummod"))
    if plural:
        return False
    if any(other.lower_ in HE | SHE or states_gender(other) for other in equated(head)):
        return True
    chain = passage.chain(head)
    if any(mention.kind == "name" for mention in chain):
        return True
    return any(m.kind == "pronoun" and m.marked for m in chain) and not generic_pronouns_of(passage, head)


def _names_both_sexes(span: Span) -> bool:
    """ "Servicemen and women" and "actors and actresses" leave nobody out."""
    head = span[-1]
    around = span.doc[max(span.start - 3, 0) : span.end + 3]
    neutral = marked_nouns()[_spelling(span)].neutral
    partners = (neutral, "waiter", "waiters", "steward", "stewards")
    twin = span.text.lower().replace("wom", "m")
    return (
        bool(_OTHER_SEX.search(around.text))
        or any(other.lower_ in partners for other in head.conjuncts)
        or any(
            other.lower_.replace("wom", "m") == twin != other.lower_ or other.lower_ == twin
            for other in head.conjuncts
        )
    )


def _is_name_or_title(span: Span) -> bool:
    """ "Chairman Mao", "Death of a Salesman", "chairman of the Joint Chiefs"."""
    first, last = span[0], span[-1]
    if span.text.isupper():
        return False
    before, after = previous(first), following(last)
    if any(token.is_title for token in span):
        opens = before is None or first.sent.start == first.i or not (before.is_alpha or before.text in ",-")
        opens = opens or "\n\n" in span.doc[before.i : first.i].text_with_ws if before else True
        if not opens or any(token.is_title for token in span[1:]):
            return True
        if after is not None and after.is_title and after.i == last.i + 1:
            return True
        noun = marked_nouns().get(_spelling(span))
        return noun is not None and not noun.plural and last.pos_ == "PROPN" and last.dep_ != "ROOT"
    bodies = [body for of in children(last, "prep") if of.lower_ == "of" for body in children(of, "pobj")]
    return _spelling(span).startswith("chair") and any(map(is_name, bodies))


def _is_talked_about(span: Span) -> bool:
    before = previous(span[0])
    if before is not None and before.is_quote:
        before = previous(before)
    return before is not None and before.lower_ in ("word", "words", "term", "terms")


def _spelling(span: Span) -> str:
    return " ".join(span.text.lower().replace("’", "'").split())


@cache
def _pattern(name: str) -> re.Pattern[str]:
    terms: Iterable[str] = marked_nouns() if "nouns" in name else (row[0] for row in wordlists.rows(name))
    spelled = (
        term.replace(" ", r"(?:[ \xa0]+|\s?\n[ \t]*)").replace("'", "['’]")
        for term in sorted(terms, key=len, reverse=True)
    )
    return re.compile(rf"\b(?:{'|'.join(spelled)})\b", re.IGNORECASE)


MARKED_TERM = Rule("marked-term", "A sex-marked word for people in general, or needless marking", find)
