"""The part of marked-term that finds "lady doctor" and "male nurse"."""

import re
from collections.abc import Iterator

from spacy.tokens import Span

from evenhand import wordlists
from evenhand.flags.edits import as_edit, following, replace
from evenhand.flags.passage import Passage
from evenhand.flags.rule import Hit

_MARKER = re.compile(r"\b(?:lady|woman|women|female|girl|gentleman|man|men|male|boy)\b", re.IGNORECASE)
_ABOUT_SEX = re.compile(
    r"\b(?:women|men|females?|males?|sex(?:es|ism|ist)?|gender\w*|femini\w+|discriminat\w+)\b", re.IGNORECASE
)
_MILESTONE = re.compile(
    r"\b(?:first|only|few|no|percent|per cent|prefer\w*|request\w*)\b|[%\d]", re.IGNORECASE
)


def needless_marking(passage: Passage) -> Iterator[Hit]:
    jobs = wordlists.words("flags/jobs.txt")
    for span in passage.matches(_MARKER):
        marker, job = span[0], following(span[0])
        if job is None or job.lemma_.lower() not in jobs or job.pos_ not in ("NOUN", "PROPN"):
            continue
        if marker.dep_ not in ("compound", "amod", "nmod") or job.sent != marker.sent:
            continue
        phrase = passage.doc[marker.i : job.i + 1]
        if not _sex_is_the_point(passage, phrase):
            message = f'"{phrase.text}" states a sex as if it were a surprise in that job.'
            yield Hit(phrase, message, as_edit(replace(phrase, job.text)), (marker.lower_,))


def _sex_is_the_point(passage: Passage, phrase: Span) -> bool:
    """ "The first woman judge", or a paragraph that compares men and women."""
    if _MILESTONE.search(passage.doc[max(phrase.sent.start, phrase.start - 5) : phrase.start].text):
        return True
    start, end = passage.paragraph(phrase[0])
    around = passage.nearby(phrase[0], 2, 2)
    jobs = wordlists.words("flags/jobs.txt")
    for word in passage.doc[around.start : around.end]:
        if start <= word.idx < end and word not in phrase and _ABOUT_SEX.fullmatch(word.text):
            # Another needless marker in another sentence does not make sex the subject.
            if word.sent == phrase.sent or word.head.lemma_ not in jobs:
                is_other_job = word.head.lemma_ in jobs and word.head.lemma_ != phrase[-1].lemma_
                if not is_other_job:
                    return True
    return False
