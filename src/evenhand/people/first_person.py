"""Finds "I", "me" and "my", groups them by the voice that says them, and reads what it says of itself."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from spacy.tokens import Doc, Token

from evenhand.english import lexicon
from evenhand.english.grammar import children, first_conjunct
from evenhand.people import syntax
from evenhand.people.layout import Layout
from evenhand.people.references import Reference
from evenhand.people.speech import Speech, speech_at
from evenhand.schema.documents import Document

LONGEST_SILENCE = 500
"""Tokens of narration without a first person, after which "I" may be somebody else."""
LONGEST_LETTER = 3000
"""Characters."""
_NUMBERED = re.compile(
    r"war|class|grade|part|chapter|unit|book|act|scene|type|phase|level|volume|letter|title"
)
_INTRODUCTION = re.compile(
    r"\b(?:I(?: am|['’]m)(?: called| named)?|my name(?: is|['’]s| was)|calls? me|me,|(?<![\w] )I,|myself) $",
    re.IGNORECASE,
)
_SALUTATION = re.compile(
    r"(?m)^(?:(?:My dear|Dear(?:est)?) [^\n.!?]{1,40}|(?:Hi|Hello|Respected) [A-Z][\w. ]{1,25},)$"
)
_SIGN_OFF = re.compile(
    r"(?:^|\n)(?:(?:(?:with|lots of|much|all my) )*love(?: from)?|yours[^\n.]{0,25}|your [^\n.]{3,30}|from"
    r"|(?:with )?(?:best|kind|warm) (?:wishes|regards)|regards|sincerely|thank(?:s| you),"
    r"|(?:good)?bye[^\n.]{0,9}|(?:write|see you) [^\n.]{3,12},|take care,|cheers,)[,.!]?\s+$",
    re.IGNORECASE,
)
_DIARY = re.compile(r"['’]s (?:diary|journal|letter|blog)\b", re.IGNORECASE)
_DIARY_OF = re.compile(r"\b(?:diary|journal|letter) (?:of|from) $", re.IGNORECASE)
_DATE = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|day \d|\d\d?\w* [a-z]+\W*\d*$", re.IGNORECASE
)


@dataclass(eq=False)
class Voice:
    """A speech's "I", or a narrator's."""

    speech: int
    """The number of the speech, or -1 for a narrator."""
    pronouns: list[Reference] = field(default_factory=list)
    name: Reference | None = None
    """As in "I am Kavya", a letter's signature, or "Kavya's diary"."""
    descriptions: list[Reference] = field(default_factory=list)
    """As in "I am a pupil" and "I want to be a pilot"."""


def find_voices(
    document: Document, doc: Doc, references: Sequence[Reference], speeches: Sequence[Speech], layout: Layout
) -> list[Voice]:
    taken = {token.i for reference in references for token in reference.span}
    pronouns = [
        Reference(doc[token.i : token.i + 1], "pronoun", token, token.lower_)
        for token in doc
        if token.lower_ in lexicon.FIRST_PERSON and token.i not in taken and _is_a_pronoun(token)
    ]
    if not pronouns:
        return []
    text = document.text
    names = [r for r in references if r.name and _names_the_voice(r, text)]
    voices: dict[tuple[int, int, int], Voice] = {}
    narration = [r for r in (*pronouns, *names) if speech_at(speeches, r.head.i) < 0]
    breaks = sorted(_narrators_change(document, layout, sorted(narration, key=lambda r: r.head.i), speeches))

    def voice_of(reference: Reference) -> Voice:
        speech = speech_at(speeches, reference.head.i)
        if speech >= 0:
            return voices.setdefault((speech, 0, 0), Voice(speech))
        # A caption or a box has an "I" of its own, and the narrator goes on after it.
        section = document.section_at(reference.head.idx)
        aside = section.start if section and section.kind != "body" else -1
        return voices.setdefault((speech, bisect_right(breaks, reference.head.idx), aside), Voice(speech))

    for pronoun in pronouns:
        voice_of(pronoun).pronouns.append(pronoun)
    for name in reversed(names):
        voice_of(name).name = name
    by_token = {pronoun.head.i: pronoun for pronoun in pronouns}
    for noun in (reference for reference in references if reference.kind == "noun" and not reference.plural):
        subject = syntax.said_of(noun.head)
        if subject is not None and subject.i in by_token:
            voice_of(by_token[subject.i]).descriptions.append(noun)
    return [voice for voice in voices.values() if voice.pronouns]


def _is_a_pronoun(token: Token) -> bool:
    before, after = token.doc[max(token.i - 1, 0) : token.i], token.doc[token.i + 1 : token.i + 2]
    if token.lower_ == "i":
        is_subject = first_conjunct(token).dep_ in ("nsubj", "nsubjpass")
        is_marker = after.text in (")", "-") or (after.text in (".", ":", ",") and not before.text.isalpha())
        is_numeral = bool(_NUMBERED.fullmatch(before.text.lower())) and not (
            is_subject and before.text.islower()
        )
        is_numeral = is_numeral or (before.text.istitle() and before[0].pos_ == "PROPN" and not is_subject)
        return not (is_marker and not is_subject) and not is_numeral and (token.text == "I" or is_subject)
    if token.lower_ == "mine":
        return (
            token.pos_ != "VERB"
            and not children(token, "det", "poss", "compound", "amod")
            and (token.dep_ != "compound")
        )
    return token.lower_ != "my" or not (after.text in (",", "!", ".") or after.text.lower() == "my")


def _names_the_voice(name: Reference, text: str) -> bool:
    start, end = name.span.start_char, name.span.end_char
    before, after = text[max(start - 60, 0) : start], text[end : end + 12]
    if _DIARY.match(after) or _DIARY_OF.search(before):
        return len(name.head.sent) < 12
    if after[:2] in ("'s", "’s"):
        return False
    if _signs(name, text):
        return True
    said = _INTRODUCTION.search(before)
    is_set_off = said is not None and said[0].endswith(", ")
    return said is not None and (not is_set_off or (said[0] == "I, " and name.head.dep_ == "appos"))


def _signs(name: Reference, text: str) -> bool:
    """It follows "Love," or the like, or it stands alone at the end of what a salutation began."""
    start, end = name.span.start_char, name.span.end_char
    before, after = text[max(start - 60, 0) : start], text[end : end + 60].lstrip(" .!x")
    if after[:1] not in ("", "\n"):
        return False
    is_last = before.endswith("\n") and (not after.strip() or _SALUTATION.match(after.lstrip()) is not None)
    return bool(
        _SIGN_OFF.search(before)
        or (is_last and _SALUTATION.search(text, max(start - LONGEST_LETTER, 0), start))
    )


def _narrators_change(
    document: Document, layout: Layout, narration: Sequence[Reference], speeches: Sequence[Speech]
) -> Iterator[int]:
    """A school book has a new "I" in every lesson, poem, item and speech bubble."""
    text = document.text
    yield from (start for start, end in layout.headings if not _DATE.match(text, start, end))
    yield from (edge for quotation in document.quotations for edge in quotation)
    yield from (match.start() for match in _SALUTATION.finditer(text) if "diary" not in match[0].lower())
    named: Reference | None = None
    for earlier, later in zip((None, *narration), narration, strict=False):
        place = later.head.idx
        silence = _narrated_between(earlier.head.i, later.head.i, speeches) if earlier else 0
        if silence > LONGEST_SILENCE or layout.item_at((earlier or later).head.idx) != layout.item_at(place):
            yield place
        if later.name:
            if _signs(later, text):
                yield later.span.end_char
            elif named and named.bearers != later.bearers:
                line = text.rfind("\n", 0, place) + 1
                yield line if line > named.head.idx else later.head.sent.start_char
            named = later


def _narrated_between(start: int, end: int, speeches: Sequence[Speech]) -> int:
    if end - start <= LONGEST_SILENCE:
        return end - start
    return sum(speech_at(speeches, token) < 0 for token in range(start, end))
