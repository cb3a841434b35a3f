"""Pairs of references that cannot be one person, whatever the resolver thinks."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from evenhand.people import syntax
from evenhand.people.references import Reference, positions_by_head
from evenhand.people.speech import Speech, is_addressed


def other_people(references: Sequence[Reference], speeches: Sequence[Speech]) -> Iterator[tuple[int, int]]:
    """By their positions."""
    by_head = positions_by_head(references)
    heads = list(by_head)
    for position, reference in enumerate(references):
        other = syntax.someone_else(reference.head)
        if other is not None and other.i in by_head:
            yield position, by_head[other.i]
    for speech in speeches:
        inside = range(bisect_left(heads, speech.span.start), bisect_left(heads, speech.span.end))
        if speech.tag is not None and speech.tag.i in by_head and speech.span[0].text != "(":
            speaker = by_head[speech.tag.i]
            yield from ((speaker, it) for it in inside if _is_not_the_speaker(references[it], speech))


def _is_not_the_speaker(reference: Reference, speech: Speech) -> bool:
    """Speakers call themselves "I". A script's brackets hold stage directions, in which they are "he"."""
    before = speech.span.doc[speech.span.start : reference.head.i].text if speech.is_script else ""
    is_a_direction = before.count("(") > before.count(")") or before.count("[") > before.count("]")
    if reference.kind == "pronoun":
        return not reference.plural and not is_a_direction
    if is_a_direction or reference.head.dep_ in ("appos", "conj"):
        return False
    if reference.kind == "noun" and syntax.owner(reference.head) is not None:  # "Is that your mum?"
        subject = syntax.said_of(reference.head)
        return subject is None or subject.lower_ not in ("i", "this", "it")
    return is_addressed(reference) and reference.head.dep_ != "attr"
