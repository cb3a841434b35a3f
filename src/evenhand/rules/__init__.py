"""Finds the places in a text that an editor should look at. A rule is one module and one line in RULES."""

from collections.abc import Sequence

from spacy.tokens import Doc

from evenhand.english.edits import plain
from evenhand.rules.binary_pair import BINARY_PAIR
from evenhand.rules.defined_by_relation import DEFINED_BY_RELATION
from evenhand.rules.generalisation import GENERALISATION
from evenhand.rules.generic_pronoun import GENERIC_HE, GENERIC_SHE
from evenhand.rules.marked_term import MARKED_TERM
from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit, Rule
from evenhand.schema.documents import Document
from evenhand.schema.errors import EvenhandError
from evenhand.schema.flags import THROUGH, Flag
from evenhand.schema.mentions import Mention
from evenhand.schema.settings import Settings

RULES: tuple[Rule, ...] = (
    GENERIC_HE,
    GENERIC_SHE,
    MARKED_TERM,
    DEFINED_BY_RELATION,
    GENERALISATION,
    BINARY_PAIR,
)


def active_rules(settings: Settings) -> list[Rule]:
    """The default rules and those enabled, less those disabled."""
    known = [rule.name for rule in RULES]
    for name in (*settings.enable, *settings.disable):
        if name not in (*known, THROUGH):
            raise EvenhandError(f'There is no rule "{name}". Choose from {", ".join(known)}.')
    wanted = (rule for rule in RULES if rule.default or rule.name in settings.enable)
    return [rule for rule in wanted if rule.name not in settings.disable]


def find_flags(document: Document, doc: Doc, mentions: Sequence[Mention], settings: Settings) -> list[Flag]:
    passage = Passage(document, doc, mentions)
    allowed = {plain(word) for word in settings.allow}
    flags = [
        _flag(document, passage, rule, hit)
        for rule in active_rules(settings)
        for hit in rule.find(passage)
        if allowed.isdisjoint(map(plain, (hit.span.text, *hit.terms)))
        and not document.is_ignored(hit.span.start_char, rule.name)
    ]
    return sorted(flags, key=lambda flag: (flag.start, flag.rule))


def _flag(document: Document, passage: Passage, rule: Rule, hit: Hit) -> Flag:
    span = hit.span
    quoted = passage.is_quoted(span.start_char)
    reaches_a_quotation = hit.fix is not None and passage.is_quoted(hit.fix.end - 1)
    fix = None if quoted or reaches_a_quotation else hit.fix
    return Flag(
        document=document.id,
        start=span.start_char,
        end=span.end_char,
        text=span.text,
        rule=rule.name,
        message=" ".join(hit.message.split())
        + (" It is in a quotation, so leave the wording." if quoted else ""),
        suggestion=fix.text if fix else None,
        fix_start=fix.start if fix else None,
        fix_end=fix.end if fix else None,
        quoted=quoted,
        sentence_start=span[0].sent.start_char,
        sentence_end=span[-1].sent.end_char,
    )
