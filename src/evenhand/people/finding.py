"""From documents to their mentions."""

from collections.abc import Iterable, Iterator, Sequence

from spacy.tokens import Doc

from evenhand.people import context, gender, nonbinary
from evenhand.people.acts import acts_of, offsets_of
from evenhand.people.animals import is_animal
from evenhand.people.chains import find_chains
from evenhand.people.parsing import parse
from evenhand.people.personified import is_personified
from evenhand.people.references import Reference
from evenhand.people.resolver import Scores, resolve
from evenhand.schema.documents import Document
from evenhand.schema.mentions import Mention
from evenhand.schema.settings import Settings


def find_people(
    documents: Iterable[Document], settings: Settings
) -> Iterator[tuple[Document, Doc, list[Mention]]]:
    for document in documents:
        doc = parse(document.text)
        yield document, doc, mentions_of(document, resolve(doc), settings)


def mentions_of(document: Document, scores: Scores, settings: Settings) -> list[Mention]:
    starts = {reference.head.i: reference.span.start_char for reference in scores.references}
    mentions = []
    chains = (
        part
        for chain in find_chains(scores, settings.name_guess)
        if not is_personified(chain)
        for part in nonbinary.without_plural_they(chain, scores.references)
    )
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
    return sorted(mentions, key=lambda mention: mention.start)


def _fullest_name(chain: Sequence[Reference]) -> str | None:
    """ "Abraham Lincoln" rather than "Lincoln" or "President Abraham Lincoln", but "Mrs. Bennet"."""

    def fullness(reference: Reference) -> tuple[int, bool, bool, bool]:
        assert reference.name
        parts, titled = len(reference.name.parts), bool(reference.name.titles)
        return parts, bool(reference.name.numeral), titled == (parts < 2), not reference.span.text.isupper()

    named = [reference for reference in chain if reference.name]
    return " ".join(max(named, key=fullness).span.text.split()) if named else None
