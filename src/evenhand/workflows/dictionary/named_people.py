"""The gender of each named person, from the best evidence that the entry gives."""

from collections.abc import Iterator, Sequence

from evenhand.english import lexicon
from evenhand.workflows.dictionary.defined_gender import Label, Labeller, agreed
from evenhand.workflows.dictionary.definition_heads import Root, Word, find_roots, openings, words_of
from evenhand.workflows.dictionary.persons import Person
from evenhand.workflows.dictionary.senses import Sense, spelling
from evenhand.workflows.dictionary.vocabulary import stated_gender


def label_names(people: Sequence[Person], labeller: Labeller, name_guess: bool) -> dict[Person, Label]:
    named = [person for person in people if person.is_name]
    names = {spelling(word) for person in named for word in person.sense.headwords}
    kinds = {person.sense.id: person for person in labeller.labels}
    labels = {}
    for person, roots in zip(named, _roots_of_every_clause(named), strict=True):
        sense = person.sense
        classes = (kinds[broader] for broader in sense.broader if broader in kinds)
        label = (
            agreed(_stated(labeller.read(sense, root)) for root in roots)
            or agreed(map(_title, sense.headwords))
            or _pronoun(person, roots, names)
            or agreed(_of_class(kind, labeller.labels[kind]) for kind in classes)
            or (agreed(_first_names(sense)) if name_guess else None)
        )
        if label:
            labels[person] = label
    return labels


def _roots_of_every_clause(named: Sequence[Person]) -> list[list[Root]]:
    """A later clause may say it, as in "English novelist; wife of...". It is read only if it could."""
    later = [
        [
            opening
            for opening in openings(person.sense.definition, person.sense.headwords)[1:]
            if any(stated_gender(word.lower) for word in opening.phrase)
        ]
        for person in named
    ]
    roots = iter(find_roots(opening for found in later for opening in found))
    return [
        [person.root, *filter(_describes_the_entry, [next(roots) for _ in found])]
        for person, found in zip(named, later, strict=True)
    ]


def _describes_the_entry(root: Root) -> bool:
    """ "Wife of Zeus" does; "his wife was..." and "married a daughter of..." do not."""
    first, rest = root.opening.phrase[0].lower, root.opening.rest
    is_about_another = first in ("his", "her", "their") or first.endswith("ed")
    return not is_about_another and bool(rest) and rest[0].lower in ("of", "to")


def _stated(label: Label | None) -> Label | None:
    """An occupation never gives a person's gender, however this dictionary defines it."""
    is_stated = label and (label.evidence != "inherited" or label.chain[0].endswith(("ess", "trix")))
    return label if is_stated else None


def _of_class(kind: Person, label: Label) -> Label | None:
    word = next((word for word in map(spelling, kind.sense.headwords) if stated_gender(word)), None)
    return Label(label.gender, "class", (word,)) if word and stated_gender(word) == label.gender else None


def _title(headword: str) -> Label | None:
    first, *rest = headword.split()
    gender = lexicon.title_gender(first) if rest else None
    return Label(gender, "title", (first,)) if gender and gender != "unknown" else None


def _pronoun(person: Person, roots: list[Root], names: set[str]) -> Label | None:
    """The first he or she, if nobody else comes before it."""
    own = {word.lower for headword in person.sense.headwords for word in words_of(headword)}
    phrases = {word for root in roots for word in root.opening.phrase}
    for word in words_of(person.sense.definition):
        gender, _ = lexicon.pronouns().get(word.lower, ("unknown", ()))
        if gender != "unknown":
            return Label(gender, "pronoun", (word.lower,), word)
        if word not in phrases and word.lower not in own and _is_somebody(word, names):
            return None
    return None


def _is_somebody(word: Word, names: set[str]) -> bool:
    if word.text[0].isupper() and (
        word.lower in names or lexicon.first_name_gender((word.lower,)) != "unknown"
    ):
        return True
    return bool(stated_gender(word.lower))


def _first_names(sense: Sense) -> Iterator[Label]:
    """A headword of one word is most often a surname."""
    for headword in sense.headwords:
        surname, _, given = spelling(headword).partition(", ")
        parts = [part for part in f"{given} {surname}".split() if not lexicon.title_gender(part)]
        if len(parts) > 1 and (gender := lexicon.first_name_gender(tuple(parts))) != "unknown":
            yield Label(gender, "first-name", (parts[0].capitalize(),))
