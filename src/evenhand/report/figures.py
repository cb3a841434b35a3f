"""Chooses and arranges an audit's findings as charts."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from evenhand.report.charts import Bar, Bars, Chart, Estimate, Forest, Share, Shares
from evenhand.report.counts import Counts, group_name
from evenhand.report.filters import label, sentence_case
from evenhand.schema.findings import Finding
from evenhand.schema.mentions import GENDERS

BALANCE = ("distribution", "distinct-people")
MAX_BALANCE_GROUPS = 200
MAX_MEASURE_GROUPS = 40
MAX_WORDS = 20
_TOO_FEW = "too few to tell"
_SIDES = {"low": "More so for women", "high": "More so for men"}
_UNSAFE = re.compile(r"\W+")


@dataclass(frozen=True)
class Breakdown:
    """One measure, group by group or word by word."""

    by: str
    chart: Bars | Forest
    findings: list[Finding]
    """All of them; the chart may show fewer."""


@dataclass(frozen=True)
class Panel:
    """One measure for the whole text, with its breakdowns."""

    finding: Finding
    chart: Bars | Shares
    breakdowns: list[Breakdown]


class Figures:
    """The charts of an audit."""

    def __init__(self, findings: list[Finding], counts: Counts) -> None:
        self._counts = counts
        self._whole = [finding for finding in findings if not finding.by and not finding.term]
        self._groups: dict[str, dict[str, list[Finding]]] = defaultdict(lambda: defaultdict(list))
        self._words: dict[str, list[Finding]] = defaultdict(list)
        for finding in findings:
            if finding.term:
                self._words[finding.measure].append(finding)
            elif finding.by:
                self._groups[finding.measure][finding.by].append(finding)

    @cached_property
    def panels(self) -> dict[str, Panel]:
        return {finding.measure: self._panel(finding) for finding in self._whole}

    @property
    def portrayal(self) -> list[Panel]:
        """Every measure but the head counts: clear differences first, and last those with too few to tell."""
        panels = [panel for measure, panel in self.panels.items() if measure not in BALANCE]
        return sorted(panels, key=lambda panel: (not panel.finding.leans, panel.finding.verdict == _TOO_FEW))

    @property
    def highlights(self) -> list[Panel]:
        """The clear differences that the headline does not already give, the surest to be large first."""
        leaning = [panel for panel in self.portrayal if panel.finding.leans]
        leaning.sort(key=lambda panel: _least_effect(panel.finding), reverse=True)
        mentions, people = (self.panels[measure] for measure in BALANCE)
        adds = people.finding.leans and people.finding.verdict != mentions.finding.verdict
        return [people, *leaning] if adds else leaning

    @property
    def local_differences(self) -> list[Finding]:
        """Groups that lean where the whole text does not, or not the same way."""
        found = [
            finding
            for panel in self.portrayal
            for breakdown in panel.breakdowns
            for finding in breakdown.findings
            if finding.leans and finding.verdict != panel.finding.verdict
        ]
        return sorted(found, key=_least_effect, reverse=True)

    @property
    def lopsided(self) -> list[Bar]:
        """The groups of the first breakdown that mention one gender far more than the other.

        A chapter about one hero counts, although one person is too few for it to lean.
        """
        groups = next(iter(self._groups["distribution"].values()), [])
        uneven = [group for group in groups if group.leans or _unevenness(group) >= 3]
        uneven.sort(key=_unevenness, reverse=True)
        return [self._bar(finding) for finding in uneven[:3]] if len(groups) > 1 else []

    @cached_property
    def totals(self) -> Bars:
        whole = [finding for finding in self._whole if finding.measure in BALANCE]
        return Bars("Balance in the whole text", [self._bar(finding) for finding in whole], "Whole text")

    @cached_property
    def forest(self) -> Forest:
        rows = []
        for panel in self.portrayal:
            finding = panel.finding
            feature = panel.chart.feature if isinstance(panel.chart, Shares) else finding.unit
            note = "; ".join(filter(None, (sentence_case(feature), _caveat(finding))))
            estimate = finding.odds_ratio, finding.interval, finding.verdict
            rows.append(Estimate(finding.title, *estimate, note, link=f"measure-{finding.measure}"))
        return Forest("How women and men are portrayed", rows, low=_SIDES["low"], high=_SIDES["high"])

    @cached_property
    def occupations(self) -> Breakdown:
        words = self._words["occupation-words"]
        rows = [self._bar(finding) for rank, finding in enumerate(words) if rank < MAX_WORDS or finding.leans]
        return Breakdown("word", Bars("The commonest occupations and roles", rows, "Role"), words)

    @cached_property
    def descriptions(self) -> Breakdown:
        words = sorted(self._words["describing-words"], key=lambda finding: finding.z_score or 0)
        half = MAX_WORDS // 2
        ends = [word for rank, word in enumerate(words) if word.leans or not half <= rank < len(words) - half]
        return Breakdown("word", Bars("Describing words", [self._bar(word) for word in ends], "Word"), words)

    def named(self) -> Iterator[tuple[str, Chart]]:
        """Every chart, with a name fit for a file."""
        yield "balance", self.totals
        yield "odds-ratios", self.forest
        yield "occupation-words", self.occupations.chart
        yield "describing-words", self.descriptions.chart
        for measure, panel in self.panels.items():
            if measure not in BALANCE:
                yield measure, panel.chart
            for breakdown in panel.breakdowns:
                yield f"{measure}-by-{_UNSAFE.sub('-', breakdown.by)[:60]}", breakdown.chart

    def _panel(self, finding: Finding) -> Panel:
        chart = (
            self._shares(finding) if finding.labels else Bars(finding.title, [self._bar(finding)], "Counted")
        )
        breakdowns = [self._breakdown(by, groups) for by, groups in self._groups[finding.measure].items()]
        return Panel(finding, chart, breakdowns)

    def _breakdown(self, by: str, findings: list[Finding]) -> Breakdown:
        first = findings[0]
        title = f"{first.title}, by {label(by).lower()}"
        limit = MAX_BALANCE_GROUPS if first.measure in BALANCE else MAX_MEASURE_GROUPS
        shown = _best(findings, limit, lambda finding: (finding.leans, sum(finding.counts.values())))
        if not first.labels:
            return Breakdown(by, Bars(title, [self._bar(finding) for finding in shown], label(by)), findings)
        rows = [self._estimate(finding) for finding in shown]
        chart = Forest(title, rows, low=_SIDES["low"], high=_SIDES["high"], heading=label(by))
        return Breakdown(by, chart, findings)

    def _bar(self, finding: Finding) -> Bar:
        suffix = ":with" if finding.term else ""
        genders = [gender for gender in GENDERS if gender + suffix in finding.counts]
        name = finding.term or group_name(finding.by, finding.group) or label(finding.unit)
        return Bar(
            name,
            {gender: self._counts.of(finding, gender + suffix) for gender in genders},
            finding.verdict,
            _caveat(finding),
        )

    def _shares(self, finding: Finding) -> Shares:
        having, rest = finding.labels
        rows = [
            Share(gender, *(self._counts.of(finding, f"{gender}:{key}") for key in (having, rest)))
            for gender in GENDERS
        ]
        return Shares(finding.title, rows, finding.labels[having], finding.labels[rest])

    def _estimate(self, finding: Finding) -> Estimate:
        having, rest = finding.labels
        counts = {
            gender: (
                self._counts.of(finding, f"{gender}:{having}"),
                self._counts.of(finding, f"{gender}:{rest}"),
            )
            for gender in ("female", "male")
        }
        name = group_name(finding.by, finding.group)
        return Estimate(
            name, finding.odds_ratio, finding.interval, finding.verdict, _caveat(finding), counts=counts
        )


def _caveat(finding: Finding) -> str:
    return "depends on first-name guesses" if finding.depends_on_name_guess else ""


def _unevenness(finding: Finding) -> float:
    """The larger count over the smaller. Ten are added to each, so that 3 to 0 does not outrank 300 to 10."""
    fewer, more = sorted(finding.counts[gender] + 10 for gender in ("female", "male"))
    return more / fewer


def _least_effect(finding: Finding) -> float:
    """How far the nearer end of the interval lies from no difference."""
    return min((abs(math.log(end)) for end in finding.interval or () if end > 0), default=0)


def _best(findings: list[Finding], limit: int, merit: Callable[[Finding], tuple[bool, int]]) -> list[Finding]:
    """At most `limit`, in their own order."""
    kept = sorted(range(len(findings)), key=lambda index: merit(findings[index]), reverse=True)[:limit]
    return [findings[index] for index in sorted(kept)]
