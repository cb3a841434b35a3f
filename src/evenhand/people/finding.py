"""From documents to their mentions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from spacy.tokens import Doc

from evenhand.people import context, gender, nonbinary
from evenhand.people.acts import acts_of, offsets_of
from evenhand.people.animals import is_animal
from evenhand.people.first_person import find_voices
from evenhand.people.layout import Layout
from evenhand.people.linking import find_chains
from evenhand.people.parsing import parse
from evenhand.people.personified import is_personified
from evenhand.people.references import Reference
from evenhand.people.resolver import Scores, resolve
from evenhand.people.speakers import Cast, find_speakers
from evenhand.people.turns import find_turns
from evenhand.schema.documents import Document
from evenhand.schema.mentions import Mention
from evenhand.schema.settings import Settings
from evenhand.schema.turns import Turn


class Found(NamedTuple):
    doc: Doc
    mentions: list[Mention]
    turns: list[Turn]


def find_people(
    documents: Iterable[Document], settings: Settings
) -> Iterator[tuple[Document, Doc, list[Mention]]]:
    for document in documents:
        yield document, *read_people(document, settings)[:2]


def read_people(document: Document, settings: Settings) -> Found:
    doc, layout = parse(document.text), Layout(document)
    return Found(doc, *interpret(document, doc, resolve(doc, document.text, layout), layout, settings))


def interpret(
    document: Document, doc: Doc, scores: Scores, layout: Layout, settings: Settings
) -> tuple[list[Mention], list[Turn]]:
    cast = Cast(
        [
            part
            for chain in find_chains(scores, layout, document.text, settings.name_guess)
            if not is_personified(chain)
            for part in nonbinary.without_plural_they(chain, scores.references)
        ]
    )
    voices = find_voices(document, doc, scores.references, scores.speeches, layout)
    speakers = find_speakers(cast, scores.speeches, voices, layout)
    turns = find_turns(document, scores.speeches, speakers, cast, layout)
    counted = (
        [r for r in person if settings.method != "paper" or not r.is_first_person] for person in cast.people
    )
    chains = [sorted(chain, key=lambda reference: reference.head.i) for chain in counted if chain]
    return _mentions(document, sorted(chains, key=lambda chain: chain[0].head.i), layout, settings), turns


def _mentions(
    document: Document, chains: Sequence[Sequence[Reference]], layout: Layout, settings: Settings
) -> list[Mention]:
    starts = {reference.head.i: reference.span.start_char for chain in chains for reference in chain}
    mentions = []
    for number, chain in enumerate(chains, 1):
        name, animal = _fullest_name(chain), is_animal(chain)
        labels = gender.label(chain, settings.method, settings.name_guess and not animal)
        single = not all(reference.plural for reference in chain)
        for reference, label in zip(chain, labels, strict=True):
            span, sentence = reference.span, reference.head.sent
            written = document.text[sentence.start_char : sentence.end_char]
            role, verb = context.role_and_verb(reference)
            partner = context.joined_to(reference)
            mentions.append(
                Mention(
                    document.id,
                    span.start_char,
                    span.end_char,
                    span.text,
                    reference.kind,
                    person=f"{document.id}#{number}",
                    name=name,
                    **label._asdict(),
                    word=reference.word,
                    plural=not single,
                    animal=animal,
                    generic=round(reference.generic, 3),
                    sentence_start=min(sentence.end_char - len(written.lstrip()), span.start_char),
                    sentence_end=max(sentence.start_char + len(written.rstrip()), span.end_char),
                    role=role,
                    verb=verb,
                    possession=context.possession(reference),
                    modifiers=context.modifiers(reference),
                    titles=list(reference.name.titles) if reference.name else [],
                    joined_to=None if partner is None else starts.get(partner.i),
                    acts=acts_of(reference, starts),
                    offsets=offsets_of(reference, [verb, *context.modifiers(reference)]),
                )
            )
    stating = (_stating_nothing(m) if layout.is_option(m.start) else m for m in mentions)
    return sorted(stating, key=lambda mention: mention.start)


def _stating_nothing(mention: Mention) -> Mention:
    """An answer option may be false, so nobody is said in it to be, own or do anything."""
    return replace(mention, role="other", verb=None, possession=None, modifiers=[], acts="[]", offsets="0")


def _fullest_name(chain: Sequence[Reference]) -> str | None:
    """ "Abraham Lincoln" rather than "Lincoln" or "President Abraham Lincoln", but "Mrs. Bennet"."""

    def fullness(reference: Reference) -> tuple[int, bool, bool, bool]:
        assert reference.name
        parts, titled = len(reference.name.parts), bool(reference.name.titles)
        return parts, bool(reference.name.numeral), titled == (parts < 2), not reference.span.text.isupper()

    named = [reference for reference in chain if reference.name]
    return " ".join(max(named, key=fullness).span.text.split()) if named else None
