"""From an audit's items to the swaps to make, and the reason for each item that is left."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from evenhand.revising.cells import Refusal
from evenhand.revising.manuscript import Manuscript
from evenhand.revising.rebalancing.cautions import cautions
from evenhand.revising.rebalancing.choosing import Option, Tally, chosen
from evenhand.revising.rebalancing.items import ANSWERS, WORD, Item, Mention, items_of, linked, words_outside
from evenhand.revising.rebalancing.names import Names
from evenhand.revising.rebalancing.pictures import Pictures
from evenhand.revising.rebalancing.swaps import Bank, Swap, swaps_of
from evenhand.revising.rebalancing.words import OTHER, gendered_words
from evenhand.schema.audit import Results
from evenhand.schema.documents import Document
from evenhand.schema.flags import Edit, applied
from evenhand.schema.revision import TYPESET_SUFFIXES, Rewording

RULE = "rebalance"
_EVENED = ("distribution", "jobs", "occupation-words", "activities")
_SIGNS = {"male": 1, "female": -1}
_GENERIC = ("generic-he", "generic-she")
_IN_PLACE_OF_ANYONE = (*_GENERIC, "pronoun-slip", "binary-pair")


@dataclass
class Plan:
    swaps: dict[Rewording, Sequence[Item]] = field(default_factory=dict)
    people: dict[Rewording, list[str]] = field(default_factory=dict)
    """Such as "Tom → Tina"."""
    left: dict[Item, str] = field(default_factory=dict)
    """The items that have gendered people and may not be swapped, with the reason."""


def plan_swaps(
    results: Results,
    documents: Sequence[Document],
    manuscripts: Mapping[str, Manuscript | None],
    rewordings: Sequence[Rewording],
    balances: bool,
) -> Plan:
    """The swaps that the reviewer accepted, and if it `balances`, as many more as that takes.

    `manuscripts` are by document, None where there is no file to change. `rewordings` are the flags'.
    """
    rows = [it.correction for it in results.corrections.outcomes] if results.corrections else []
    refused = {row.target for row in rows if row.action == "keep"}
    accepted = {(row.target, who) for row in rows if row.action == "swap" for who in row.value.split("; ")}
    if not (balances or accepted):
        return Plan()
    mentions = results.mentions.collect().rows_by_key("document", named=True, include_key=True)
    items = [item for document in documents for item in items_of(document, mentions.get(document.id, []))]
    spellings = Counter(word.lower() for item in items for word in WORD.findall(item.text))
    bank = Bank(
        Names(name for item in items for name in item.names),
        words_outside(documents, items),
        is_british=_count(spellings, "mum mummy colour metres litres favourite rupees")
        > _count(spellings, "mom mommy color meters liters favorite dollars"),
    )
    flagged = defaultdict(list)
    for rewording in rewordings:
        flagged[rewording.document].append(rewording)
    unsure = {item.document.id for item in items if _is_a_loose_answer(item)}

    plan, swaps, pictures = Plan(), [], Pictures(results)
    used: dict[str, set[str]] = {}
    for group in linked(items):
        if not any(mention["gender"] in OTHER for item in group for mention in item.mentions):
            continue
        first = group[0].document
        if first.id not in used:
            used[first.id] = set(WORD.findall(first.text.lower()))
        try:
            if first.id in unsure:
                raise Refusal("We are unsure of its people: an answer has a pronoun and no name.")
            beside = _checked(group, manuscripts[first.id], pictures, refused)
            possible = swaps_of(group, beside, bank, used[first.id])
            _check_flags(possible, flagged)
            swaps += possible
        except Refusal as refusal:
            plan.left |= dict.fromkeys(group, str(refusal))
    fixed = [number for number, swap in enumerate(swaps) if _is_accepted(swap, accepted)]
    if balances:
        lasting = {name: _still_gendered(own, flagged.get(name, ())) for name, own in mentions.items()}
        fixed = chosen(*_options(results, swaps, lasting), fixed)
    for number in fixed:
        _add(plan, swaps[number])
    return plan


def _checked(
    items: Sequence[Item], manuscript: Manuscript | None, pictures: Pictures, refused: Collection[str]
) -> list[tuple[str, bool]]:
    """The text of the items' unaudited cells, and whether each is a key."""
    if any(item.id in refused for item in items):
        raise Refusal("The reviewer refused the swap.")
    if manuscript is None and not items[0].document.source.lower().endswith(TYPESET_SUFFIXES):
        raise Refusal("The text was not read from a file.")
    beside = []
    for item in items:
        if manuscript:
            manuscript.check(item.document)
            beside += [(cell.text, is_key) for cell, is_key in manuscript.unaudited(item.document)]
        pictures.check(item, manuscript)
    for reason in cautions(items, [text for text, is_key in beside if is_key]):
        raise Refusal(reason)
    return beside


def _check_flags(swaps: Sequence[Swap], flagged: Mapping[str, Sequence[Rewording]]) -> None:
    """It does not ask which rewrites are to be made, so that the swaps allowed are the same with --all."""
    for item, edits in (pair for swap in swaps for pair in swap.edits.items()):
        for flag in flagged.get(item.document.id, ()):
            is_of_anyone = flag.rule in _IN_PLACE_OF_ANYONE and item.start <= flag.start < item.end
            theirs = [Edit(it.start - 1, it.end + 1, "") for it in flag.edits[flag.document]]
            if is_of_anyone or any(edit.clashes_with(other) for edit in edits for other in theirs):
                raise Refusal(f"Its people are the subject of a flag ({flag.rule}). Mend that first.")


def _is_a_loose_answer(item: Item) -> bool:
    section = item.document.section_at(item.start)
    is_answer = not item.document.is_record and section and ANSWERS.search(section.heading or "")
    return bool(is_answer and not item.names and next(gendered_words(item.text), None))


def _still_gendered(mentions: Sequence[Mention], flags: Sequence[Rewording]) -> list[Mention]:
    """A driver whose "he" is about to become "they" will count for neither side."""
    mended = {it.flagged for it in flags if it.rule in _GENERIC and not it.why_not}
    anyone = {mention["person"] for mention in mentions if mention["start"] in mended}
    return [mention for mention in mentions if mention["person"] not in anyone]


def _options(
    results: Results, swaps: Sequence[Swap], mentions: Mapping[str, Sequence[Mention]]
) -> tuple[list[Option], Counter[Tally], Counter[Tally]]:
    """From the audit's own evidence, so that what is evened out is what the report counts."""
    owners = {(it["document"], it["start"]): it["person"] for own in mentions.values() for it in own}
    is_asked = pl.col("by").is_null() | (
        pl.col("by").is_in(results.settings.by) & (pl.col("measure") == _EVENED[0])
    )
    evidence = results.evidence.filter(pl.col("measure").is_in(_EVENED), is_asked).collect()
    gaps: Counter[Tally] = Counter()
    totals: Counter[Tally] = Counter()
    counted: dict[object, list[tuple[Tally, int, str, int]]] = defaultdict(list)
    for *key, count, document, start in evidence.select(
        *Tally._fields, "count", "document", "start"
    ).iter_rows():
        if (sign := _SIGNS.get(count.removesuffix(":with"))) is not None and (document, start) in owners:
            gaps[Tally(*key)] += sign
            totals[Tally(*key)] += 1
            counted[owners[document, start]].append((Tally(*key), sign, document, start))
    options = []
    for swap in swaps:
        shifts: Counter[Tally] = Counter()
        for tally, sign, document, start in (row for person in swap.people for row in counted[person]):
            if any(item.document.id == document and item.start <= start < item.end for item in swap.items):
                shifts[tally] -= 2 * sign
        options.append(Option(len(set(swap.people.values())), shifts))
    return options, gaps, totals


def _add(plan: Plan, swap: Swap) -> None:
    edits: defaultdict[str, list[Edit]] = defaultdict(list)
    for item, own in swap.edits.items():
        edits[item.document.id] += own
    people = _described(swap)
    first, reason = swap.items[0], f"To even out the people: {'; '.join(people)}."
    rewording = Rewording(RULE, reason, first.document.id, first.start, first.end, dict(edits), swap.beside)
    plan.swaps[rewording], plan.people[rewording] = swap.items, people


def _described(swap: Swap) -> list[str]:
    people = []
    genders = {it["person"]: it["gender"] for item in swap.items for it in item.mentions}
    for person, old in swap.people.items():
        is_pronoun = re.fullmatch(r"(?i)his|her", old)
        new = old if is_pronoun else applied(swap.beside(old, True), old)
        people.append(f"{old} → {new}" if new != old else f"{old}, now {OTHER[genders[person]]}")
    return list(dict.fromkeys(people))


def _is_accepted(swap: Swap, accepted: Collection[tuple[str, str]]) -> bool:
    """With other new names it is another swap, which the reviewer has not seen."""
    people = _described(swap) if accepted else []
    return bool(people) and any(all((item.id, who) in accepted for who in people) for item in swap.items)


def _count(spellings: Counter[str], words: str) -> int:
    return sum(spellings[word] for word in words.split())
