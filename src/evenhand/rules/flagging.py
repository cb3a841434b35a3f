"""Turns the rules' hits into flags, with one rewrite for each sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from evenhand.rules.passage import Passage
from evenhand.rules.rule import Hit, Rule
from evenhand.schema.flags import Edit, Flag, applied, packed


def as_flags(passage: Passage, hits: Iterable[tuple[Rule, Hit]]) -> list[Flag]:
    found: list[tuple[Flag, list[Edit]]] = []
    taken: list[Edit] = []
    for rule, hit in sorted(hits, key=lambda pair: (pair[1].span.start, pair[0].name)):
        taken = [edit for edit in taken if edit.end > hit.span[0].sent.start_char]
        edits = _edits(passage, hit, taken)
        taken += edits
        found.append((_flag(passage, rule, hit, edits), edits))
    sentences = groupby(found, key=lambda pair: pair[0].sentence_start)
    return [flag for _, sentence in sentences for flag in _with_one_rewrite(passage.text, list(sentence))]


def _edits(passage: Passage, hit: Hit, taken: Sequence[Edit]) -> list[Edit]:
    """None that would undo another flag's, or cross the edge of a quotation."""
    edits = hit.fix.narrowed(passage.text) if hit.fix else []
    quoted = passage.is_quoted(hit.span.start_char)
    is_free = not any(edit.clashes_with(other) for edit in edits for other in taken)
    return edits if is_free and all(passage.is_quoted(edit.start) == quoted for edit in edits) else []


def _flag(passage: Passage, rule: Rule, hit: Hit, edits: Sequence[Edit]) -> Flag:
    span = hit.span
    quoted = passage.is_quoted(span.start_char)
    return Flag(
        document=passage.document.id,
        start=span.start_char,
        end=span.end_char,
        text=span.text,
        rule=rule.name,
        message=" ".join(hit.message.split())
        + (" It is in a quotation, so leave the wording." if quoted else ""),
        quoted=quoted,
        sentence_start=span[0].sent.start_char,
        sentence_end=span[-1].sent.end_char,
        level="note" if hit.is_doubtful else rule.level,
        safe=hit.safe and bool(edits) and not quoted,
        edits=packed(edits, span.start_char),
    )


def _with_one_rewrite(text: str, sentence: Sequence[tuple[Flag, list[Edit]]]) -> Iterator[Flag]:
    """Only one flag holds the rewrite, so that suggestions never overlap and can all be applied."""
    mended = [flag for flag, edits in sentence if edits and not flag.quoted]
    edits = [
        edit for flag, own in sentence if flag in mended for edit in own if edit.start < flag.sentence_end
    ]
    for flag, _ in sentence:
        if flag not in mended:
            yield flag
        elif flag is mended[0]:
            spans: list[Flag | Edit] = [*mended, *edits]
            start, end = min(span.start for span in spans), max(span.end for span in spans)
            moved = (Edit(edit.start - start, edit.end - start, edit.text) for edit in edits)
            yield replace(flag, suggestion=applied(moved, text[start:end]), fix_start=start, fix_end=end)
        else:
            first = " ".join(mended[0].text.split())
            yield replace(flag, message=f'{flag.message} The rewrite at "{first}" mends this too.')
