"""A sex stated for no reason: "lady doctor", "male nurse"."""

import re
from collections.abc import Iterator

from spacy.tokens import Span, Token

from evenhand.english import wordlists
from evenhand.english.edits import as_edit, following, replace
from evenhand.english.they import UnsafeError, they_changes
from evenhand.rules.generic_pronoun import generic_pronouns_of
from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit
from evenhand.schema.flags import Edit

_MARKERS = ("lady", "gentleman", "woman", "man", "women", "men", "female", "male", "girl", "boy")
_ABOUT_SEX = re.compile(r"women|men|females?|males?|sex(es|ism|ist|ual)?|gender\w*|femini\w+|discriminat\w+")
_MILESTONE = re.compile(
    r"\b(first|only|other|few|no|percent|per cent|prefer\w*|request\w*)\b|%", re.IGNORECASE
)


def needless_marking(passage: Passage) -> Iterator[Hit]:
    if passage.is_definition:
        return  # It states a sex because its headword has one.
    for span in passage.terms(_MARKERS):
        marker = span[0]
        if (job := _job_after(marker)) is None:
            continue
        phrase = passage.doc[marker.i : job.i + 1]
        if not _sex_is_the_point(passage, phrase):
            message = f'"{phrase.text}" states a sex as if it were a surprise in that job.'
            yield Hit(phrase, message, _rewrite(passage, phrase), (marker.lower_,))


def _job_after(marker: Token) -> Token | None:
    job = following(marker)
    if job is None or job.sent != marker.sent or marker.dep_ not in ("compound", "amod", "nmod"):
        return None
    is_job = job.pos_ in ("NOUN", "PROPN") and job.lemma_.lower() in wordlists.words("flags/jobs.txt")
    is_a_rank = (marker.lower_, job.lemma_) == ("gentleman", "farmer")
    return job if is_job and not is_a_rank else None


def _sex_is_the_point(passage: Passage, phrase: Span) -> bool:
    """ "The first woman judge", a count by sex, or a paragraph that compares men and women."""
    opening = passage.doc[max(phrase.sent.start, phrase.start - 5) : phrase.start]
    if _MILESTONE.search(opening.text) or passage.in_word_problem(phrase[0]):
        return True
    if phrase[0].lower_ in ("women", "men") and passage.among_events(phrase[0]):
        return True  # History tells of "women teachers" because it is telling of women.
    is_a_record = any(
        word.tag_ in ("JJS", "RBS") for word in passage.doc[phrase.sent.start : phrase.start][-8:]
    )
    if is_a_record and phrase.root.dep_ == "pobj":
        return True  # "The fastest time by a female athlete."
    start, end = passage.paragraph(phrase[0])
    for word in passage.nearby(phrase[0], 2, 2):
        if start <= word.idx < end and word != phrase[0] and _ABOUT_SEX.fullmatch(word.lower_):
            # A second needless marker does not make sex the subject, unless it is on the same job.
            job = _job_after(word)
            if job is None or (job.lemma_ == phrase[-1].lemma_ and word.lower_ != phrase[0].lower_):
                return True
    return False


def _rewrite(passage: Passage, phrase: Span) -> Edit | None:
    job = phrase[-1]
    pronouns = generic_pronouns_of(passage, job)
    try:
        return as_edit(replace(phrase, job.text) | they_changes(pronouns))
    except UnsafeError:
        return None
