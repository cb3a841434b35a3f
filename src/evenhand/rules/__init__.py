"""Finds the places in a text that an editor should look at. A rule is one module and one line in RULES."""

from collections.abc import Sequence

from spacy.tokens import Doc

from evenhand.english.edits import plain
from evenhand.rules.binary_pair import BINARY_PAIR
from evenhand.rules.defined_by_relation import DEFINED_BY_RELATION
from evenhand.rules.flagging import as_flags
from evenhand.rules.generic_pronoun import GENERIC_HE, GENERIC_SHE
from evenhand.rules.male_default import MALE_DEFAULT
from evenhand.rules.marked_term import MARKED_TERM
from evenhand.rules.passage import Passage
from evenhand.rules.pronoun_slip import PRONOUN_SLIP
from evenhand.rules.rule import Rule
from evenhand.rules.stereotypes import BELITTLING, GENERALISATION
from evenhand.rules.unequal_treatment import UNEQUAL_TREATMENT
from evenhand.schema.documents import Document
from evenhand.schema.errors import EvenhandError
from evenhand.schema.flags import DICTIONARY_RULES, Flag
from evenhand.schema.mentions import Mention
from evenhand.schema.settings import Settings

RULES: tuple[Rule, ...] = (
    GENERIC_HE,
    GENERIC_SHE,
    MARKED_TERM,
    DEFINED_BY_RELATION,
    MALE_DEFAULT,
    UNEQUAL_TREATMENT,
    PRONOUN_SLIP,
    GENERALISATION,
    BELITTLING,
    BINARY_PAIR,
)


def active_rules(settings: Settings) -> list[Rule]:
    """The default rules and those enabled, less those disabled."""
    known = [rule.name for rule in RULES]
    for name in (*settings.enable, *settings.disable):
        if name not in (*known, *DICTIONARY_RULES):
            raise EvenhandError(f'There is no rule "{name}". Choose from {", ".join(known)}.')
    wanted = (rule for rule in RULES if rule.default or rule.name in settings.enable)
    return [rule for rule in wanted if rule.name not in settings.disable]


def definition_cues(settings: Settings) -> frozenset[str]:
    """A definition with none of these words gets no flag, and need not be parsed."""
    return frozenset(word for rule in active_rules(settings) if rule.cues for word in rule.cues())


def find_flags(document: Document, doc: Doc, mentions: Sequence[Mention], settings: Settings) -> list[Flag]:
    passage = Passage(document, doc, mentions)
    allowed = {plain(word) for word in settings.allow}
    hits = [
        (rule, hit)
        for rule in active_rules(settings)
        if rule.cues or not passage.is_definition
        for hit in rule.find(passage)
        if allowed.isdisjoint(map(plain, (hit.span.text, *hit.terms)))
        and not document.is_ignored(hit.span.start_char, rule.name)
    ]
    return as_flags(passage, hits)
