"""A run of tokens that the resolver has marked as a person, before anyone knows which person."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from evenhand.english import lexicon
from evenhand.english.pronoun_pairs import PAIR
from evenhand.people import syntax
from evenhand.people.names import Name, bearers, is_short_for, parse_name
from evenhand.schema.mentions import Evidence, Gender, Kind

SAYS_NONBINARY = re.compile(r"non-?\s?binary|genderqueer|agender|gender-?fluid|they/them", re.IGNORECASE)
_EXPLAINS_A_NAME = re.compile(r"\b(?:call|known as|short|nickname|pet name|or\b)|\(")


@dataclass
class Reference:
    span: Span
    kind: Kind
    head: Token
    word: str = ""
    plural: bool = False
    gender: Gender = "unknown"
    """What the reference's own words state."""
    evidence: Evidence = "none"
    cue: str = ""
    guess: Gender = "unknown"
    """What a first name suggests, here or in the same person's fuller name."""
    name: Name | None = None
    bearers: tuple[int, ...] = ()
    certainty: float = 1.0
    """The tagger's probability that this is a person at all."""
    animal: float = 0.0
    generic: float = 0.0
    in_pair: bool = False
    """Half of "he or she", which is neither a man nor a woman."""

    @property
    def is_doubtful(self) -> bool:
        """A noun that may be no person at all, and so should not go looking for a gender."""
        return self.kind == "noun" and self.gender == "unknown" and self.certainty < 0.75

    @property
    def last_word(self) -> str:
        """What "Hare", "the hare" and "Mr. Hare" have in common. Empty for a pronoun."""
        if self.name:
            return (self.name.parts or self.name.titles or ("",))[-1]
        return self.word if self.kind == "noun" else ""

    @property
    def tie(self) -> int:
        """The number of the family tie that it names, or 0."""
        words = self.name.titles if self.name else (self.word,)
        return next(filter(None, (lexicon.kin_tie(word) for word in words)), 0)

    @property
    def is_first_person(self) -> bool:
        return self.kind == "pronoun" and self.word in lexicon.FIRST_PERSON

    @property
    def is_they(self) -> bool:
        return self.kind == "pronoun" and self.plural


def positions_by_head(references: Sequence[Reference]) -> dict[int, int]:
    """Which of them each token is the head of."""
    return {reference.head.i: position for position, reference in enumerate(references)}


def describe(doc: Doc, marks: Iterable[tuple[int, int, Kind]]) -> list[Reference]:
    """`marks` are token spans in text order."""
    references = [_describe(doc[start:end], kind) for start, end, kind in marks]
    _find_surnames(references)
    paired = {position for match in PAIR.finditer(doc.text) for position in range(*match.span())}
    for reference in references:
        if reference.kind == "pronoun" and reference.head.idx in paired:
            reference.gender, reference.in_pair = "unknown", True
        elif reference.gender == "unknown":
            _read_description(reference)
    named = [(reference, reference.name) for reference in references if reference.name]
    likely: dict[int, Gender] = {}
    people = bearers([name for _, name in named], _beside_their_long_forms(named))
    for (reference, name), options in zip(named, people, strict=True):
        reference.bearers = options
        if len(options) == 1 and (len(name.parts) > 1 or name.gender != "unknown"):
            likely.setdefault(options[0], name.likely_gender)
    for reference, name in named:
        genders = {likely.get(person, name.guess) for person in reference.bearers}
        reference.guess = genders.pop() if len(genders) == 1 else "unknown"
    return references


def _beside_their_long_forms(named: Sequence[tuple[Reference, Name]]) -> set[str]:
    """Short forms that are someone else: in "Thomas gave Tom a pen", but not "Thomas, or Tom for short"."""
    found = set()
    for position, (reference, name) in enumerate(named):
        for other, full in named[max(position - 3, 0) : position + 4]:
            if is_short_for(name, full) and other.head.sent == reference.head.sent:
                found |= set() if _EXPLAINS_A_NAME.search(reference.head.sent.text) else {name.parts[0]}
    return found


def _describe(span: Span, kind: Kind) -> Reference:
    head = span.root
    if kind == "name":
        name = parse_name(span.text)
        return Reference(span, kind, head, gender=name.gender, evidence="title", cue=name.cue, name=name)
    if kind == "pronoun":
        gender = lexicon.pronouns()[head.lower_][0]
        return Reference(span, kind, head, head.lower_, gender == "unknown", gender, "pronoun", span.text)
    if noun := lexicon.gendered_noun(span.text):
        return Reference(span, kind, head, noun.singular, noun.plural, noun.gender, "noun", span.text)
    plural = head.tag_ in ("NNS", "NNPS")
    word = head.lemma_.lower() if len(span) == 1 else span.text.lower()
    return Reference(span, kind, head, word.removesuffix("s") if head.tag_ == "NNPS" else word, plural)


def _find_surnames(references: list[Reference]) -> None:
    """After "Billie Jean King", a bare "King" is her surname and says nothing of gender."""
    surnames = {r.name.parts[-1] for r in references if r.name and r.name.parts}
    for position, reference in enumerate(references):
        span, word = reference.span, reference.span.text.lower()
        if word in surnames and reference.kind != "pronoun" and not span[0].is_lower:
            determined = any(child.dep_ in ("det", "poss") for child in reference.head.lefts)
            if not determined and not (reference.name and reference.name.parts):
                references[position] = Reference(span, "name", reference.head, name=Name((), (word,)))


def _read_description(reference: Reference) -> None:
    """Takes a gender from "a female pilot", "women writers" or "Sam, who is non-binary"."""
    head = reference.head
    if reference.kind == "noun" and reference.span.start:
        before = head.doc[reference.span.start - 1]
        stating = before.lower_ in ("male", "female", "woman", "women", "lady", "boy", "girl", "men")
        # In "male and female students" the nearer word is only half of the description.
        joined = before.conjuncts or (before.i and before.nbor(-1).lower_ in ("and", "or", "/"))
        if (
            stating
            and before.head.i == head.i
            and not joined
            and (noun := lexicon.gendered_noun(before.text))
        ):
            reference.gender, reference.evidence, reference.cue = noun.gender, "noun", before.text
            return
    if not reference.is_they and (said := _statement(head)):
        reference.gender, reference.evidence, reference.cue = "nonbinary", "statement", said


def _statement(head: Token) -> str | None:
    doc = head.doc
    phrases = [doc[child.left_edge.i : head.i] for child in head.lefts if child.dep_ in ("amod", "compound")]
    verbs = [child for child in head.rights if child.dep_ == "relcl"]
    if head.dep_ == "nsubj":
        verbs += [head.head, *(verb for verb in head.head.conjuncts if syntax.subject_of(verb) == head)]
    for verb in verbs:
        if verb.lemma_ in ("be", "identify", "use", "come") and all(c.dep_ != "neg" for c in verb.children):
            phrases.append(doc[verb.i + 1 : min(verb.i + 7, verb.right_edge.i + 1)])
    for phrase in phrases:
        match = SAYS_NONBINARY.search(phrase.text)
        if match and set(phrase.text[: match.start()].lower().split()) <= {"a", "an", "as", "out", "openly"}:
            return match.group()
    return None
