"""What a reviewer decides about the wording: to take a flag's rewrite or another, and a swap or none."""

from collections.abc import Sequence

import polars as pl

from evenhand.english.edits import sentence_case
from evenhand.review.matching import QUOTATION, NoMatch, plain
from evenhand.schema.chunks import Row, Tables, streamed
from evenhand.schema.corrections import EXERCISE, Correction
from evenhand.schema.flags import Edit, edits_of, packed

OF_ITEMS = ("swap", "keep")


class Rewrites:
    def __init__(self, tables: Tables, rows: Sequence[int], corrections: Sequence[Correction]) -> None:
        """`rows` are those of the flags that may be decided."""
        self._flags: dict[int, Row] = {}
        self._texts: dict[str, str] = {}
        for chunk, flags in tables.with_rows("flags", pl.Series(rows, dtype=pl.Int64)) if rows else ():
            self._flags |= {flag["row"]: flag for flag in flags.to_dicts()}
            self._texts |= {name: chunk.texts[name] for name in flags["document"]}
        self._items: set[str] = set()
        if named := [it.target.partition(EXERCISE)[0] for it in corrections if it.action in OF_ITEMS]:
            found = tables.documents.select("document").filter(pl.col("document").is_in(named))
            self._items = set(streamed(found)["document"])

    def accepted(self, rows: Sequence[int]) -> list[Row]:
        flags = [self._flags[row] for row in rows]
        flags = [flag for flag in flags if edits_of(flag, self._texts[flag["document"]])]
        if not flags:
            raise NoMatch("the flag has no rewrite to accept; type one, with the action rewrite")
        return [flag | {"decision": "accepted"} for flag in flags]

    def typed(self, rows: Sequence[int], correction: Correction) -> list[Row]:
        """The value stands for the whole target: the flagged words, and any that are quoted around them."""
        marked = QUOTATION.fullmatch(correction.target)
        before, after = marked.group(1, 3) if marked else ("", "")
        decided = []
        for flag in (self._flags[row] for row in rows):
            text = self._texts[flag["document"]]
            start = flag["start"] - _reach(before[::-1], text[: flag["start"]][::-1])
            end = flag["end"] + _reach(after, text[flag["end"] :])
            words = " ".join(correction.value.replace("[[", "").replace("]]", "").split())
            if not marked and flag["text"][:1].isupper() and correction.target[:1].islower():
                words = sentence_case(words)
            edits = [
                edit
                for edit in Edit(start, end, words).narrowed(text)
                if not (edit.text.isspace() and text[edit.start : edit.end].isspace())
            ]
            if not edits:
                raise NoMatch("the new wording is the same as the old; to leave it, dismiss the flag")
            own = {"suggestion": words, "fix_start": start, "fix_end": end, "safe": False}
            decided.append(flag | own | {"edits": packed(edits, flag["start"]), "decision": "typed"})
        return decided

    def swap(self, correction: Correction) -> str:
        self._check_item(correction)
        return f"swap accepted for “{correction.target}”: {correction.value}"

    def keep(self, correction: Correction) -> str:
        self._check_item(correction)
        return f"the people of “{correction.target}” will not be swapped"

    def _check_item(self, correction: Correction) -> None:
        if correction.target.partition(EXERCISE)[0] not in self._items:
            raise NoMatch(f"no item has the id “{correction.target}”")


def _reach(context: str, text: str) -> int:
    """How many characters at the start of `text` the quoted context stands for."""
    wanted, length = len(plain(context)), 0
    while wanted > 0 and length < len(text):
        wanted -= len(plain(text[length]))
        length += 1
    # Matching passes over full stops, so those that the context ends with are still to be taken in.
    stops = len(context.rstrip()) - len(context.rstrip().rstrip("."))
    return length + min(stops, len(text) - length - len(text[length:].lstrip(".")))
