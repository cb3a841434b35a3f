"""Squares the tagger's runs of tokens with how English writes names, and drops those that name things."""

from collections.abc import Sequence
from functools import cache

from spacy.tokens import Doc, Span, Token

from evenhand.english import lexicon, wordlists
from evenhand.people.layout import Extent
from evenhand.people.names import RESPECT, follows_a_name
from evenhand.schema.documents import lies_in
from evenhand.schema.mentions import Kind

Mark = tuple[int, int, Kind]
ADDRESSED_THINGS = {"diary", "journal"}
NEVER_NAMES = {"man", "woman", "boy", "girl", "male", "female"}


def tidy(doc: Doc, runs: Sequence[Mark], floor: int, ceiling: int, labels: Sequence[Extent]) -> list[Mark]:
    """Marks in order, without overlap, between the tokens `floor` and `ceiling`.

    What stands in a script's `labels` speaks, and so is no thing, whatever the parser makes of "Boy:".
    """
    marks: list[Mark] = []
    for start, end, kind in (part for run in runs for part in _trimmed(doc, run)):
        if marks and start < marks[-1][1]:
            continue
        if kind == "name":
            start, end = _whole_name(doc, start, end, floor, ceiling)
            while marks and marks[-1][1] > start:
                start = min(start, marks.pop()[0])
        elif kind == "noun":
            in_law = doc[start : min(end + 4, ceiling)]
            end = in_law.end if in_law.text.lower().endswith("-in-law") else end
            if marks and marks[-1][1] == start and _only_modifies(doc, marks[-1]):
                marks.pop()
        marks.append((start, end, kind))
    marks = [(start, end, _kind(doc[start:end], kind)) for start, end, kind in marks]
    return [
        it for it in marks if lies_in(labels, doc[it[0]].idx) or not _is_a_thing(doc[it[0] : it[1]], it[2])
    ]


def _trimmed(doc: Doc, run: Mark) -> list[Mark]:
    start, end, kind = run
    while start < end and kind != "pronoun" and (doc[end - 1].tag_ == "POS" or not _has_letter(doc[end - 1])):
        end -= 1
    while start < end and not _has_letter(doc[start]):
        start += 1
    capital = next((token.i for token in doc[start:end] if not token.is_lower), start)
    if (
        kind == "name"
        and capital > start
        and doc[capital - 1].pos_ == "NOUN"
        and doc[capital - 1].whitespace_
    ):
        return [(capital - 1, capital, "noun"), (capital, end, "name")]  # "engraver Henry Pelham"
    if kind == "noun":  # the head word alone, though with its hyphens
        start = max((token.i + 1 for token in doc[start : end - 1] if token.whitespace_), default=start)
    return [(start, end, kind)] if start < end else []


def _has_letter(token: Token) -> bool:
    return any(map(str.isalpha, token.text))


def _whole_name(doc: Doc, start: int, end: int, floor: int, ceiling: int) -> tuple[int, int]:
    """With its titles on either side, and all that a hyphen ties to it."""
    while end < ceiling:
        if (
            end + 1 < ceiling
            and _is_a_hyphen(doc[end])
            and (doc[end + 1].is_title or doc[end + 1].text in RESPECT)
        ):
            end += 2
        elif follows_a_name(doc[end].lower_) and not doc[end].is_sent_start and _closes_a_name(doc[end]):
            end += 1
        else:
            break
    while start > floor:
        if start - 1 > floor and _is_a_hyphen(doc[start - 1]) and doc[start - 2].is_title:
            start -= 2
        elif _is_title_of(doc[start - 1], doc[start]):
            start -= 1
        else:
            break
    return start, end


def _is_a_hyphen(token: Token) -> bool:
    return token.text == "-" and not token.whitespace_ and not token.nbor(-1).whitespace_


def _closes_a_name(title: Token) -> bool:
    """In "gave Ravi Uncle Tom's hat" it opens the next."""
    is_local = lexicon.local_term(title.lower_, "after") is not None
    following = title.doc[title.i + 1 : title.i + 2].text
    return (
        (title.is_title or is_local)
        and not following.istitle()
        and not lexicon.title_gender(title.nbor(-1).text)
    )


def _is_title_of(before: Token, first: Token) -> bool:
    joined = not first.is_sent_start or before.text.endswith(".")
    is_initial = len(before) == 2 and before.text.endswith(".") and before.pos_ == "PROPN"
    return joined and not before.is_lower and (is_initial or lexicon.title_gender(before.text) is not None)


def _only_modifies(doc: Doc, mark: Mark) -> bool:
    """ "Vice president" and "woman doctor" are one mention each."""
    last = doc[mark[1] - 1]
    return mark[2] == "noun" and last.dep_ in ("compound", "amod", "nmod") and last.head.i > last.i


def _kind(span: Span, kind: Kind) -> Kind:
    """ "The President" is a noun, for all its capital letter, while "Mom" and "Father" are names."""
    if kind != "name":
        return kind
    if span.text.islower() and not span.sent.text.islower() and span.root.pos_ == "NOUN":
        return "noun"
    noun = lexicon.gendered_noun(span.text)
    if noun and noun.plural and span.doc[span.end : span.end + 1].text == "of":
        return "noun"
    titles = [lexicon.title_gender(token.text) for token in span]
    if len(span) == 1 and titles[0]:
        determined = any(child.dep_ in ("det", "poss") for child in span.root.lefts)
        is_role = titles[0] == "unknown" and span.root.lower_ not in lexicon.TITLES_AND_GIVEN_NAMES
        is_role = is_role and not lexicon.kin_tie(span.root.lower_)
        if determined or is_role or span.root.lower_ in NEVER_NAMES:
            return "noun"
    return kind


@cache
def _named_after(position: str) -> frozenset[str]:
    return frozenset(
        word for key, *row in wordlists.rows("named-after.tsv") if key == position for word in row
    )


def _is_a_thing(span: Span, kind: Kind) -> bool:
    if kind == "pronoun":
        return False
    head = span.root
    if kind == "noun":
        is_collective = head.lower_ in wordlists.words("collective-nouns.txt")
        return (
            is_collective
            or _is_no_noun(span)
            or (bool(lexicon.gendered_noun(span.text)) and _in_proper_name(span))
        )
    doc, last = span.doc, span[-1]
    if span.text.lower() in ADDRESSED_THINGS:
        return True
    before = doc[max(span.start - 1, 0) : span.start]
    following = doc[span.end : span.end + 1]
    endings = _named_after("after") | _named_after("after-or-surname")
    return (
        any(not token.is_lower and token.lower_.rstrip(".") in _named_after("before") for token in before)
        or (len(span) > 1 and last.lower_ in _named_after("after"))
        or any(not t.is_lower and not t.is_sent_start and t.lower_ in endings for t in following)
    )


def _is_no_noun(span: Span) -> bool:
    """A modifier ("an all-girl team"), an exclamation ("oh boy") or another part of speech."""
    word = span.root
    if word.dep_ in ("compound", "amod", "nmod") and word.head.pos_ == "NOUN" and word.tag_ != "NNS":
        return word.head.i > word.i and word.head.is_lower and bool(lexicon.gendered_noun(span.text))
    if word.dep_ == "intj" or (word.i > 0 and word.nbor(-1).lower_ == "oh"):
        return word.lower_ in ("man", "boy")
    determined = any(child.dep_ in ("det", "poss") for child in word.lefts)
    is_alone = sum(token.is_alpha for token in word.sent) == 1  # as in a cell, where the parser only guesses
    is_other = word.pos_ in ("VERB", "ADV", "ADJ") and not determined and not is_alone
    return is_other and not lexicon.gendered_noun(span.text)


def _in_proper_name(span: Span) -> bool:
    """As in "the Sons of Liberty" and "the National Woman's Party". Capitals say nothing in a heading."""
    word = span.root
    if word.is_lower or word.is_upper or word.is_sent_start or not word.nbor(-1).whitespace_:
        return False
    if not any(token.is_lower and token.pos_ in ("NOUN", "VERB") for token in span.sent):
        return False
    inside = word.dep_ in ("compound", "poss") and word.head.is_title
    noun = lexicon.gendered_noun(span.text)
    return inside or (noun is not None and noun.plural and word.nbor(-1).text not in ":.")
