"""The swaps that would balance a bank, and which of them the reviewer has agreed to."""

import hashlib
import re
from difflib import SequenceMatcher
from pathlib import Path

import polars as pl

import evenhand
from evenhand.app.book import Row
from evenhand.app.desk import Desk
from evenhand.app.wording import Change


def proposed(desk: Desk) -> pl.DataFrame:
    """Every item that was thought of. Only a refusal is a correction, so agreement is noted apart."""
    table = desk.derived(evenhand.propose_swaps, source=desk.sources)
    agreed = _record(desk).read_text(encoding="utf-8").split() if has_agreed(desk) else []
    keys = pl.Series([_key(swap) for swap in table.select("item", "after").to_dicts()], dtype=pl.String)
    return table.with_columns(key=keys, is_agreed=keys.is_in(agreed))


def has_agreed(desk: Desk) -> bool:
    return _record(desk).exists()


def agree(desk: Desk, swap: Row) -> None:
    _record(desk).parent.mkdir(exist_ok=True)
    with _record(desk).open("a", encoding="utf-8") as file:
        file.write(f"{_key(swap)}\n")


def changes(before: str, after: str) -> list[Change]:
    old, new = (re.findall(r"\w+|\W", text) for text in (before, after))
    return [
        Change("".join(old[a:b])) if step == "equal" else Change("", "".join(old[a:b]), "".join(new[c:d]))
        for step, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    ]


def _key(swap: Row) -> str:
    """The same item with other new names is another swap, to be seen again."""
    return hashlib.sha256(ascii((swap["item"], swap["after"])).encode()).hexdigest()[:20]


def _record(desk: Desk) -> Path:
    return desk.run.own / "agreed-swaps.txt"
