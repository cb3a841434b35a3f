"""Which flags' rewrites are made, and why the others are not."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from evenhand.english.edits import cased_like
from evenhand.schema.flags import Edit, edits_of
from evenhand.schema.revision import Rewording

Flag = Mapping[str, Any]


def rewordings_of(flags: Sequence[Flag], text: str, everything: bool) -> list[Rewording]:
    """For all the flags of a document, with the `decision` "dismissed" for those that no longer stand."""
    rewordings = [_rewording(flag, text, everything) for flag in flags]
    typed: list[Edit] = []
    taken: list[Edit] = []
    # A reviewer's own words have the last word on their sentence.
    for flag, own in sorted(zip(flags, rewordings, strict=True), key=lambda it: it[0]["decision"] != "typed"):
        edits, is_typed = own.edits[own.document], flag["decision"] == "typed"
        if own.why_not:
            continue
        near = taken if is_typed else [*taken, *typed]
        if any(_clash(edit, other) for edit in edits if edit not in taken for other in near):
            own.why_not = "The reviewer's wording of this sentence takes its place."
            continue
        taken += edits
        typed += [Edit(flag["fix_start"], flag["fix_end"], "")] if is_typed else []
    for flag, own in zip(flags, rewordings, strict=True):
        if own.why_not and any(edit.start < flag["end"] and flag["start"] < edit.end for edit in taken):
            own.why_not = "Another change to this sentence covers these words."
    return rewordings


def _rewording(flag: Flag, text: str, everything: bool) -> Rewording:
    edits = edits_of(flag, text)
    reason = re.sub(
        r' (The rewrite at ".*" mends this too|It is in a quotation, so leave.*)\.', "", flag["message"]
    )
    if flag["decision"] in ("accepted", "typed"):
        reason += f" The reviewer {flag['decision']} this wording."
    start = min([flag["sentence_start"], *(edit.start for edit in edits)])
    end = max([flag["sentence_end"], *(edit.end for edit in edits)])
    # A pronoun in a key may be anyone's, but "9 (policemen)" has to follow the stem.
    terms = {
        text[it.start : it.end]: it.text for it in edits if it.start < flag["end"] and flag["start"] < it.end
    }
    beside = partial(_in_the_key, terms) if flag["rule"] == "marked-term" else None
    document, why_not = flag["document"], _why_not(flag, edits, everything)
    return Rewording(
        flag["rule"], reason, document, start, end, {document: edits}, beside, flag["start"], why_not
    )


def _why_not(flag: Flag, edits: Sequence[Edit], everything: bool) -> str | None:
    if flag["decision"]:
        return "A correction dismissed it." if flag["decision"] == "dismissed" else None
    if not edits:
        return "There is no one right rewrite. Reword it yourself."
    if flag["quoted"]:
        return "It is in a quotation. Accept the rewrite to have it made."
    return None if flag["safe"] or everything else "It needs a look. Accept the rewrite, or use --all."


def _clash(edit: Edit, other: Edit) -> bool:
    return edit.clashes_with(other) or (edit != other and edit.start == edit.end == other.start == other.end)


def _in_the_key(terms: Mapping[str, str], text: str, is_key: bool) -> list[Edit]:
    return list(_replacements(terms, text)) if is_key else []


def _replacements(terms: Mapping[str, str], text: str) -> Iterator[Edit]:
    for old, new in terms.items():
        for found in re.finditer(rf"(?i)(?<![\w-]){re.escape(old)}(?![\w-])", text) if old and new else ():
            yield Edit(*found.span(), cased_like(found[0], new.lower() if old[0].isupper() else new))
