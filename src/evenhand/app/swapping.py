"""The swaps that would balance a bank, and which of them the reviewer has accepted."""

import re
from difflib import SequenceMatcher

import polars as pl

import evenhand
from evenhand.app.desk import Desk
from evenhand.app.wording import Change


def proposed(desk: Desk) -> pl.DataFrame:
    """Every item that was thought of, and whether its swap `is_accepted`."""
    table = desk.derived(evenhand.propose_swaps, source=desk.sources)
    rows = accepted(desk).select(item="target", people="value", is_accepted=pl.lit(True)).unique()
    return table.join(rows, on=("item", "people"), how="left", maintain_order="left").with_columns(
        pl.col("is_accepted").fill_null(False)
    )


def accepted(desk: Desk) -> pl.DataFrame:
    return desk.audit.corrections.filter(action="swap", matched=True)


def changes(before: str, after: str) -> list[Change]:
    old, new = (re.findall(r"\w+|\W", text) for text in (before, after))
    return [
        Change("".join(old[a:b])) if step == "equal" else Change("", "".join(old[a:b]), "".join(new[c:d]))
        for step, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    ]
