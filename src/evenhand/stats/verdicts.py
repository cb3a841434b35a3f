"""Turns the counts of a whole report into findings: tests, one correction for their number, verdicts."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import special

from evenhand.schema.findings import Finding, Identity, Verdict, Wording
from evenhand.schema.settings import Settings
from evenhand.stats import inference, phrasing
from evenhand.stats.balance import balance_of, balance_of_scores, cell_keys, cells_of
from evenhand.stats.coin_toss import CoinToss

FEWEST_UNITS = 5
"""No test is made with fewer people than this in either gender or either category."""

WIDEST_INTERVAL = 16
"""An unclear result whose interval spans more than this factor rules out so little that it is "too few"."""


@dataclass(frozen=True)
class Tally:
    """Counts that await a verdict. Without `units`, each counted thing is taken as independent."""

    measure: str
    wording: Wording
    counts: dict[str, int]
    units: inference.Units | None = None
    by: str | None = None
    group: str | None = None
    term: str | None = None
    people: dict[str, int] = field(default_factory=dict)
    name_guesses: int = 0
    note: str = ""
    prior: float | None = None
    """The weight of the prior, for a word that is to be ranked by its shrunk log odds."""


@dataclass(frozen=True)
class Scores:
    """A score for each of some independent things, whose means are to be compared."""

    measure: str
    wording: Wording
    male: Sequence[float]
    female: Sequence[float]
    paired: bool = False
    by: str | None = None
    group: str | None = None
    term: str | None = None


def conclude(
    items: Iterable[Tally | Scores], paper: bool = False, band: float = Settings.even_band
) -> list[Finding]:
    """One finding for each item. With `paper`, the verdicts rest on Zhu et al.'s tests in place of ours."""
    findings: list[Finding] = []
    kept: list[tuple[Wording, bool, CoinToss | None]] = []
    for item in items:
        if isinstance(item, Tally):
            finding, toss = _test_tally(item, paper)
            balance = balance_of(cells_of(finding), band)
        else:
            finding, toss = _test_scores(item), None
            balance = balance_of_scores(item.male, item.female, band)
        findings.append(replace(finding, balance=balance))
        kept.append((item.wording, isinstance(item, Tally), toss))
    adjusted = iter(inference.adjust([item.p_value for item in findings if item.p_value is not None]))
    for index, (finding, (wording, is_tally, toss)) in enumerate(zip(findings, kept, strict=True)):
        if finding.p_value is not None:
            value, confidence = next(adjusted)
            # The paper's test of a plain count is one-sided, so its interval has twice the tails.
            finding = _judge(finding, value, 2 * confidence - 1 if paper and toss else confidence, toss)
        findings[index] = phrasing.put_in_words(_with_shares(finding) if is_tally else finding, wording)
    return findings


def leanings(tallies: Iterable[Tally], paper: bool) -> dict[Identity, Verdict]:
    """The tallies that `conclude` would find to lean, without the cost of intervals and sentences."""
    tested = [
        (finding.identity, _lean(finding), finding.p_value)
        for finding, _ in (_test_tally(tally, paper) for tally in tallies)
        if finding.p_value is not None
    ]
    adjusted = inference.adjust([p_value for _, _, p_value in tested])
    return {
        key: lean
        for (key, lean, _), (value, _) in zip(tested, adjusted, strict=True)
        if value < inference.ALPHA
    }


def _lean(finding: Finding) -> Verdict:
    is_male = (finding.odds_ratio or 1) > 1 if finding.difference is None else finding.difference > 0
    return "leans male" if is_male else "leans female"


def _untested(item: Tally | Scores, counts: dict[str, int]) -> Finding:
    return Finding(item.measure, item.group, counts, None, None, None, "too few to tell", item.by, item.term)


def _test_tally(tally: Tally, paper: bool) -> tuple[Finding, CoinToss | None]:
    cells = [tally.counts.get(key, 0) for key in cell_keys(list(tally.wording.labels))]
    paper_p_value = inference.paper_p_value(cells)
    effect, p_value, toss = 1.0, None, None
    if paper:
        # The paper asks only whether men outnumber women. A book mostly of women gets the mirror test.
        is_mirrored = len(cells) == 2 and cells[1] > cells[0]
        p_value = inference.paper_p_value(cells[::-1]) if is_mirrored else paper_p_value
        toss = CoinToss(cells) if len(cells) == 2 else None
    elif inference.fewest_units(cells if tally.units is None else tally.units) >= FEWEST_UNITS:
        effect = 1.0 if tally.units is None else inference.design_effect(tally.units)
        toss = CoinToss(cells, tally.units) if CoinToss.suits(cells, tally.units) else None
        p_value = toss.p_value() if toss else inference.p_value(cells, effect)
    log_odds = z_score = None
    if tally.prior and paper_p_value is not None:
        log_odds, z_score = inference.shrunk_log_odds(cells, tally.prior)
    finding = replace(
        _untested(tally, tally.counts),
        labels=tally.wording.labels,
        odds_ratio=inference.odds_ratio(cells),
        p_value=p_value,
        paper_p_value=paper_p_value,
        design_effect=effect,
        people=tally.people,
        name_guesses=tally.name_guesses,
        note=tally.note,
        log_odds=log_odds,
        z_score=z_score,
    )
    return finding, toss


def _test_scores(scores: Scores) -> Finding:
    samples = {"male": scores.male, "female": scores.female}
    finding = _untested(scores, {gender: len(values) for gender, values in samples.items()})
    means = {gender: float(np.mean(values)) for gender, values in samples.items() if len(values)}
    finding = replace(
        finding, means=means, difference=means["male"] - means["female"] if len(means) == 2 else None
    )
    if min(finding.counts.values()) < FEWEST_UNITS:
        return finding
    test = inference.t_test(scores.male, scores.female, scores.paired)
    return replace(finding, **test._asdict()) if test else finding


def _judge(finding: Finding, adjusted: float, confidence: float, toss: CoinToss | None) -> Finding:
    is_clear = adjusted < inference.ALPHA
    verdict: Verdict = "no clear difference"
    if finding.difference is not None:
        lean = finding.difference
        margin = inference.t_margin(finding.standard_error or 0, finding.degrees_of_freedom or 1, confidence)
        low, high = lean - margin, lean + margin
    else:
        lean = math.log(finding.odds_ratio or 1)
        if toss:
            low, high = toss.interval(confidence)
        else:
            low, high = inference.interval(cells_of(finding), finding.design_effect, confidence)
            if is_clear == (low <= 1 <= high):
                low, high = _test_based_interval(lean, finding.p_value or 0, confidence)
        if high / low > WIDEST_INTERVAL:
            verdict = "too few to tell"
    if is_clear:
        verdict = _lean(finding)
    return replace(
        finding,
        verdict=verdict,
        interval=(low, high),
        adjusted_p_value=adjusted,
        confidence=round(confidence, 12),
    )


def _test_based_interval(log_odds: float, p_value: float, confidence: float) -> tuple[float, float]:
    """Miettinen's interval, for when the paper's test falls just the other side of the line from ours."""
    margin = abs(log_odds) * inference.z_value(confidence) / -float(special.ndtri(p_value / 2))
    return math.exp(log_odds - margin), math.exp(log_odds + margin)


def _with_shares(finding: Finding) -> Finding:
    cells = cells_of(finding)
    parts = (
        {"female": cells[2:], "male": cells[:2]} if finding.labels else {"female": cells[::-1], "male": cells}
    )
    parts = {gender: part for gender, part in parts.items() if sum(part)}
    intervals = {}
    if finding.interval and finding.labels:
        intervals = {
            gender: inference.share_interval(part, rest, finding.design_effect, finding.confidence)
            for gender, (part, rest) in parts.items()
        }
    elif finding.interval:
        low, high = finding.interval
        # An end that the odds leave open is, for a share, simply 0 or 1.
        least, most = (low / (1 + low) if cells[0] else 0.0), (high / (1 + high) if cells[1] else 1.0)
        intervals = {"female": (1 - most, 1 - least), "male": (least, most)}
    shares = {gender: part / (part + rest) for gender, (part, rest) in parts.items()}
    return replace(finding, shares=shares, share_intervals=intervals)
