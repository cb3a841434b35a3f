"""Finds the stretches of direct speech in a text, and the words that say whose they are."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from evenhand.english import wordlists
from evenhand.english.quotations import quotations
from evenhand.people import syntax
from evenhand.people.references import Reference
from evenhand.people.scripts import script_lines

LONGEST_TAG, LONGEST_LEAD = 14, 45
"""In tokens: "said the old man", and all of a sentence that ends "..., and she said,"."""
_SAID = r"(?:said|says|asked|asks|replied|replies|answered|shouted|cried|whispered|exclaimed)"
_UNQUOTED = re.compile(
    rf"\b{_SAID}(?: to [\w ]{{1,25}}?| him| her| them)?(?:\s*:\s*|,\s+)(?P<after>[A-Z][^\n\"“]*)"
    rf"|(?m:^|(?<=[.] ))(?P<before>[A-Z][^\n.\"“”]*[,?!]) "
    rf"(?={_SAID} (?:[A-Z]|the |his |her )|s?he {_SAID}[.,])"
)
_GREETINGS = {"hi", "hello", "hey", "oh", "o", "yes", "no", "please", "thanks", "sorry", "bye", "goodbye"}
_GREETINGS |= {"morning", "afternoon", "evening", "night", "dear", "welcome", "namaste", "okay", "ok"}


class Part(NamedTuple):
    """Whose line of a script it is, as far as the page shows."""

    script: int
    label: str
    """In lower case, and without an article."""


@dataclass(frozen=True)
class Speech:
    span: Span
    tag: Token | None = None
    """The script's label, or the subject of "she said". For no one person, the verb or the "and"."""
    part: Part | None = None
    is_turn: bool = True
    """False for a title, or a few words quoted inside someone else's sentence."""
    closed: bool = True

    @property
    def is_script(self) -> bool:
        return self.part is not None


def find_speech(doc: Doc, references: Sequence[Reference]) -> list[Speech]:
    """In order and without overlap."""
    heads = {reference.head.i for reference in references}
    found = sorted(_stretches(doc, heads), key=lambda speech: speech.span.start)
    speeches = []
    for number, speech in enumerate(found):
        if not speech.is_script:
            floor = found[number - 1].span.end if number else 0
            ceiling = found[number + 1].span.start if number + 1 < len(found) else len(doc)
            tag = _tag_before(speech.span, floor, heads) or _tag_after(speech.span, ceiling, heads)
            is_turn = _stands_alone(speech.span) if tag is None else not _is_an_instruction(tag, speech.span)
            speech = replace(speech, tag=tag, is_turn=is_turn)
        speeches.append(speech)
    return speeches


def speech_at(speeches: Sequence[Speech], token: int) -> int:
    """The number of the speech that holds a token, or -1."""
    number = bisect_right(speeches, token, key=lambda speech: speech.span.start) - 1
    return number if number >= 0 and token < speeches[number].span.end else -1


def is_addressed(reference: Reference) -> bool:
    """For a reference inside a speech: "Come here, Ravi", "Hello Mum", "My dear child, ..."."""
    doc, span = reference.span.doc, reference.span
    if reference.kind == "pronoun" or (span.end < len(doc) and not _is_break(doc[span.end])):
        return False
    if span.end < len(doc) and doc[span.end].text in (":", "-"):
        return False
    for token in reversed(doc[max(span.start - 4, 0) : span.start]):
        if _is_break(token) or token.lower_ in _GREETINGS:
            return True
        if token.lower_ == "you":
            return token.i > 0 and token.nbor(-1).lower_ == "thank"
        if token.lower_ != "my" and token.tag_ != "JJ":
            break
    return False


def _stretches(doc: Doc, heads: set[int]) -> Iterator[Speech]:
    text, taken = doc.text, bytearray(len(doc))

    def free(start: int, end: int) -> Span | None:
        span = doc.char_span(start, end, alignment_mode="expand")
        if span and taken[span.start]:  # two speeches with no space between them share a token
            span = span[1:]
        if not span or any(taken[span.start : span.end]) or not any(map(str.isalpha, text[start:end])):
            return None
        taken[span.start : span.end] = b"\1" * len(span)
        return span

    for line in script_lines(text):
        label = doc.char_span(line.label_start, line.label_end, alignment_mode="expand")
        speakers = [token for token in label or () if _is_person(token, heads) and token.text != "I"]
        if label and speakers and any(token.is_lower for token in doc[speakers[-1].i + 1 : label.end]):
            continue
        if label and (speakers or line.is_sure) and (span := free(line.start, line.end)):
            part = Part(line.script, label.text.lower().removeprefix("the "))
            joiner = next((token for token in label if token.text in ("and", "&")), None)
            yield Speech(span, joiner or (speakers[-1] if speakers else label[0]), part)
    for quotation in quotations(text):
        if span := free(quotation.start, quotation.end):
            yield Speech(span, closed=quotation.closed)
    for match in _UNQUOTED.finditer(text):
        if span := free(*match.span("after" if match["after"] else "before")):
            yield Speech(span)


def _is_break(token: Token) -> bool:
    return token.is_punct or token.is_quote or "\n" in token.text


def _ends_sentence(token: Token) -> bool:
    """A line that was only wrapped goes on in lower case, or breaks off after a small word."""
    if token.is_space:
        following = token.doc[token.i + 1 : token.i + 2].text
        before = token.nbor(-1) if token.i else token
        in_a_line = token.text.count("\n") < 2 and before.is_alpha
        wrapped = following.islower() or in_a_line or before.pos_ in ("DET", "ADP") or is_speech_verb(before)
        return "\n" in token.text and not wrapped
    return token.text in (".", "!", "?", "...", "…", ";")


@cache
def _speech_verbs() -> frozenset[str]:
    return wordlists.words("speech-verbs.tsv") | wordlists.words("tag-verbs.txt")


def is_speech_verb(token: Token) -> bool:
    # The parser takes the verb of "cried Sita" for an adjective or a name, and then leaves its ending on.
    stems = (token.lemma_.lower(), *(token.lower_.removesuffix(ending) for ending in ("ed", "d", "s")))
    determined = token.i > 0 and token.nbor(-1).tag_ in ("DT", "PRP$") and token.pos_ == "NOUN"
    return not determined and (
        token.lower_ in ("said", "cried", "replied") or bool({*stems} & _speech_verbs())
    )


def _is_person(token: Token, heads: set[int]) -> bool:
    following = token.doc[token.i + 1 : token.i + 2].text
    owns = token.tag_ == "PRP$" or following in ("'s", "’s")
    owns = owns or (following in ("'", "’") and token.text.endswith("s") and not token.whitespace_)
    owns = owns or token.lower_ in ("his", "her", "their", "him", "them")
    return (token.i in heads or token.text == "I") and not owns


def _alone(person: Token | None, verb: Token, heads: set[int]) -> Token:
    """ "Said Ann and Bo" has no one speaker."""
    if person is None:
        return verb
    beside = person.doc[person.i + 1 : person.i + 4]
    joined = beside[:1].text == "and" and any(t.i in heads and t in person.conjuncts for t in beside)
    return verb if joined else person


def _inverted_subject(verb: Token, words: Sequence[Token], heads: set[int]) -> Token | None:
    for token in words:
        if token.i > verb.i and _is_person(token, heads):
            return token
        belongs = token.text in (",", "out", "back", "up")  # "called out Ravi"
        if token.i > verb.i + belongs and (token.pos_ in ("ADP", "SCONJ") or token.text == ","):
            break
    return None


def _tag_before(speech: Span, floor: int, heads: set[int]) -> Token | None:
    doc, end = speech.doc, speech.start
    while end > floor and doc[end - 1].is_space:
        end -= 1
    if end <= floor:
        return None
    asks_someone = end - 2 >= floor and doc[end - 1].i in heads and is_speech_verb(doc[end - 2])
    if not (doc[end - 1].text in (",", ":", "-", "–") or is_speech_verb(doc[end - 1]) or asks_someone):
        return None
    if (
        doc[end - 1].is_alpha and end < speech.start and end - floor < 4 and floor
    ):  # the tag of the line above
        return None
    start = end - 1
    while start > max(floor, end - LONGEST_LEAD) and not _ends_sentence(doc[start - 1]):
        start -= 1
    lead = [token for token in doc[start:end] if not token.is_space]
    verbs = [token for token in lead if is_speech_verb(token)]
    if not verbs and speech.text.lstrip("\"“‘' ")[:1].islower() and (start > floor or not floor):
        return None
    if not (verbs := verbs or [token for token in lead if token.pos_ == "VERB"]):
        return None
    verb = verbs[-1]
    if is_speech_verb(first := next(token for token in lead if not token.is_punct)) and first.is_lower:
        return _alone(_inverted_subject(first, lead, heads), first, heads)
    is_overheard = not is_speech_verb(verb) and any(token.lemma_ == "hear" for token in lead)
    if is_overheard or _is_an_instruction(verb, speech):
        return verb
    subject = syntax.subject_of(verb)
    if subject is None or not start <= subject.i < verb.i or subject.lower_ in ("one", "who"):
        subject = next((token for token in lead if token.i < verb.i and _is_person(token, heads)), None)
    return _alone(subject if subject is not None and _is_person(subject, heads) else None, verb, heads)


def _tag_after(speech: Span, ceiling: int, heads: set[int]) -> Token | None:
    words: list[Token] = []
    leads_on = speech.text.rstrip("\"”’' ").endswith(",")
    for token in speech.doc[speech.end : min(ceiling, speech.end + LONGEST_TAG)]:
        if _ends_sentence(token) and (words or (token.is_space and not leads_on)):
            break
        leads_on = leads_on or (not words and token.text == ",")
        if not token.is_space and (words or not token.is_punct):
            words.append(token)
    verb = next((token for token in words if is_speech_verb(token) or token.pos_ in ("VERB", "AUX")), None)
    if verb is None or not (is_speech_verb(verb) or (leads_on and _stands_alone(speech))):
        return None
    before = [token for token in words if token.i < verb.i and token.pos_ != "ADV"]
    leads_to_next = words[-1].text in (",", ":") and words[-1].i + 2 >= ceiling
    if before and before[0].is_title and leads_to_next and speech.text.rstrip("\"”’' ").endswith("."):
        return None
    if not before:
        return _alone(_inverted_subject(verb, words, heads), verb, heads)
    return _alone(next((token for token in before if _is_person(token, heads)), None), verb, heads)


def _is_an_instruction(tag: Token, speech: Span) -> bool:
    """Nobody in the book speaks the words of "Say aloud, 'Red lorry!'"."""
    subject = syntax.subject_of(tag)  # which may be the number of an exercise
    is_bare = tag.tag_ == "VB" and not any(word.dep_ == "aux" for word in tag.lefts)
    return is_bare and tag.i < speech.start and (subject is None or not subject.text[-1].isalpha())


def _stands_alone(speech: Span) -> bool:
    doc, words = speech.doc, speech.text.strip("\"“”‘’'«» \n.…")
    inside_a_sentence = speech.start > 0 and doc[speech.start - 1].is_alpha
    closing = speech.text.rstrip("\"”’'» ")[-1:] + doc[speech.end : speech.end + 1].text[:1]
    is_whole = bool(set(closing) & set(".,!?…-—")) or len(speech) > 8
    return not inside_a_sentence and is_whole and (not words[:1].islower() or len(speech) > 8)
