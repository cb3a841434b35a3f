"""What differs between a first audit and each later one."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

from evenhand.schema.findings import Finding

NOTABLE_POINTS = 5
ChangeVerdict = Literal["toward women", "toward men", "no change", "no clear change", "too few to tell"]
Scale = Literal["points of female share", "ratio of odds ratios", "difference of means"]


@dataclass(frozen=True)
class Difference:
    """One finding of the first audit against the same finding of the later one called `audit`."""

    audit: str
    before: Finding
    after: Finding
    scale: Scale
    difference: float | None
    """After minus before; for odds ratios, after over before."""
    interval: tuple[float, float] | None
    p_value: float | None
    verdict: ChangeVerdict
    adjusted_p_value: float | None = None
    confidence: float = 0.95

    @property
    def is_clear(self) -> bool:
        return self.verdict in ("toward women", "toward men")

    @property
    def shift(self) -> float:
        """In points: how far the female share moved, or the female rate's share of the two rates."""
        before, after = (_female_share(finding) for finding in (self.before, self.after))
        return 0 if before is None or after is None else 100 * abs(after - before)

    @property
    def is_notable(self) -> bool:
        """Worth describing, whether or not chance could give it."""
        balances = {self.before.balance, self.after.balance}
        is_narrow = self.before.by or self.before.is_of_a_word
        if self.is_clear or is_narrow or balances == {"too little"} or self.before.means:
            return self.is_clear
        return self.shift >= NOTABLE_POINTS or (len(balances) > 1 and "too little" not in balances)

    @property
    def values(self) -> tuple[float | None, float | None]:
        """Before and after: the female share in percent, the odds ratio, or male minus female mean."""
        return value_of(self.before, self.scale), value_of(self.after, self.scale)

    @property
    def title(self) -> str:
        where = f" ({self.before.by} {self.before.group})" if self.before.by else ""
        return f"{self.before.title}{where}"


def _female_share(finding: Finding) -> float | None:
    shares = finding.shares
    return shares["female"] / sum(shares.values()) if len(shares) == 2 and any(shares.values()) else None


def value_of(finding: Finding, scale: Scale) -> float | None:
    if scale == "points of female share":
        return 100 * finding.shares["female"] if finding.shares else None
    return finding.odds_ratio if scale == "ratio of odds ratios" else finding.difference


@dataclass(frozen=True)
class Edition:
    """One of the audits compared."""

    name: str
    kind: str
    settings: dict[str, object]
    versions: dict[str, str]
    findings: list[Finding]
    flags: pl.DataFrame
    """With the columns of COMPARED_FLAGS from `rule` on, and those that only matching needs."""
    skipped: int = 0
    is_corrected: bool = False
    pictures: tuple[int, int, int] = (0, 0, 0)
    """How many it has, and how many of them are coded."""


@dataclass(frozen=True)
class Compared:
    editions: list[Edition]
    differences: list[Difference]
    flags: pl.DataFrame
    warnings: list[str]


COMPARED_FLAGS = pl.Schema(
    {
        "audit": pl.String,
        "status": pl.String,
        "rule": pl.String,
        "text": pl.String,
        "sentence": pl.String,
        "start": pl.Int64,
        "end": pl.Int64,
        "document": pl.String,
        "place": pl.String,
        "message": pl.String,
        "suggestion": pl.String,
    }
)
"""`status` is "fixed" (only in the first audit), "new" (only in `audit`) or "remaining" (in both).
A reviewer's dismissal in `audit` makes it "dismissed".

`start` and `end` count characters in `sentence`.
"""


def flag_statuses(flags: pl.DataFrame) -> tuple[str, ...]:
    """Those to give a count for."""
    return ("fixed", "new", "remaining", *["dismissed"] * ("dismissed" in flags["status"]))
