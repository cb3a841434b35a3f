"""Chooses and arranges an audit's findings as charts."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from evenhand.english.plurals import plural
from evenhand.report.charts import Bar, Bars, Chart, Estimate, Forest, Share, Shares
from evenhand.report.counts import Counts, group_name
from evenhand.report.filters import label, sentence_case
from evenhand.schema.findings import OF_PICTURES, OF_TURNS, Finding
from evenhand.schema.mentions import GENDERS

BALANCE = ("distribution", "distinct-people")
_CATEGORISED = ("activities", "traits")
_IN_TEXT = {"picture-figures": "distribution", "picture-activities": "activities"}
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

    @property
    def name(self) -> str:
        """Fit for a file."""
        first = self.findings[0]
        return _UNSAFE.sub("-", " ".join(filter(None, (first.measure, first.term, "by", self.by[:60]))))

    @property
    def id(self) -> str:
        return f"groups-{self.name}"

    @property
    def gist(self) -> str:
        """A group that was too small to test is never said to show no difference."""
        balances = Counter(finding.balance for finding in self.findings)
        described = ", ".join(f"{count:,} {balance}" for balance, count in balances.most_common())
        tested = [finding for finding in self.findings if finding.verdict != _TOO_FEW]
        if not tested:
            return f"{described}. None has enough people to rule out chance."
        clear = sum(finding.leans for finding in tested)
        groups = plural(len(tested), "group")
        return f"{described}. Unlikely to be chance in {clear:,} of the {groups} with enough people to tell."


@dataclass(frozen=True)
class Tallies:
    """Some plain counts of the whole text, with their breakdowns."""

    chart: Bars
    breakdowns: list[Breakdown]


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
        self._whole = [finding for finding in findings if not finding.by and not finding.is_of_a_word]
        self._groups: dict[tuple[str, str | None], dict[str, list[Finding]]] = defaultdict(dict)
        self._words: dict[str, list[Finding]] = defaultdict(list)
        for finding in findings:
            if finding.is_of_a_word:
                self._words[finding.measure].append(finding)
            elif finding.by:
                self._groups[finding.measure, finding.term].setdefault(finding.by, []).append(finding)

    @cached_property
    def portrayal(self) -> list[Panel]:
        """The uneven first, and last those with too little to go on."""
        panels = [self._panel(finding) for finding in self._whole if _is_portrayal(finding)]
        return sorted(
            panels,
            key=lambda it: (
                not it.finding.is_uneven,
                it.finding.balance == "too little",
                not it.finding.leans,
            ),
        )

    @property
    def local_differences(self) -> list[tuple[Finding, Breakdown]]:
        """Groups that lean where the whole text does not, or not the same way."""
        found = [
            (finding, breakdown)
            for panel in self.portrayal
            for breakdown in panel.breakdowns
            for finding in breakdown.findings
            if finding.leans and finding.verdict != panel.finding.verdict
        ]
        return sorted(found, key=lambda pair: _least_effect(pair[0]), reverse=True)[:3]

    @property
    def lopsided(self) -> list[Bar]:
        """The groups of the first breakdown that mention one gender far more than the other.

        A chapter about one hero counts, although one person is too few for it to lean.
        """
        groups = next(iter(self._groups["distribution", None].values()), [])
        uneven = [group for group in groups if group.leans or _unevenness(group) >= 3]
        uneven.sort(key=_unevenness, reverse=True)
        return [self._bar(finding) for finding in uneven[:3]] if len(groups) > 1 else []

    @cached_property
    def totals(self) -> Tallies:
        """Every plain count that has no section of its own."""
        elsewhere = (*OF_TURNS, *OF_PICTURES, *_CATEGORISED)
        return self._tallies("Who is there", lambda it: it.measure not in elsewhere and not _is_portrayal(it))

    @cached_property
    def speech(self) -> Tallies:
        return self._tallies("Who speaks", lambda finding: finding.measure in OF_TURNS)

    @cached_property
    def activities(self) -> Tallies:
        return self._tallies("Activities", lambda finding: finding.measure == "activities")

    @cached_property
    def traits(self) -> Tallies:
        return self._tallies("Traits", lambda finding: finding.measure == "traits")

    @cached_property
    def pictures(self) -> Tallies:
        return self._tallies("Who is pictured", lambda finding: finding.measure in OF_PICTURES)

    @property
    def side_by_side(self) -> list[tuple[str, tuple[Finding, Finding]]]:
        """Each count of the text beside its counterpart in the pictures."""
        whole = {(finding.measure, finding.term): finding for finding in self._whole}
        pairs = ((whole.get((_IN_TEXT.get(measure, ""), term)), it) for (measure, term), it in whole.items())
        return [
            (text.title if text.term else "Mentions, and figures", (text, pictured))
            for text, pictured in pairs
            if text
        ]

    @cached_property
    def forest(self) -> Forest:
        rows = []
        for panel in self.portrayal:
            finding = panel.finding
            feature = panel.chart.feature if isinstance(panel.chart, Shares) else finding.unit
            note = "; ".join(filter(None, (sentence_case(feature), _caveat(finding))))
            estimate = finding.odds_ratio, finding.interval, finding.verdict
            rows.append(
                Estimate(
                    finding.title, *estimate, note, link=f"measure-{finding.measure}", balance=finding.balance
                )
            )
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
        yield "odds-ratios", self.forest
        yield "occupation-words", self.occupations.chart
        yield "describing-words", self.descriptions.chart
        parts: dict[str, Panel | Tallies] = {
            "balance": self.totals,
            "dialogue": self.speech,
            "activities": self.activities,
            "traits": self.traits,
            **({"pictures": self.pictures} if self.pictures.chart.rows else {}),
            **{panel.finding.measure: panel for panel in self.portrayal},
        }
        for name, part in parts.items():
            yield name, part.chart
            yield from ((breakdown.name, breakdown.chart) for breakdown in part.breakdowns)

    def _tallies(self, title: str, belongs: Callable[[Finding], bool]) -> Tallies:
        found = [
            it
            for it in self._whole
            if belongs(it) and (it.measure in (*BALANCE, OF_PICTURES[0]) or any(it.counts.values()))
        ]
        breakdowns = [breakdown for finding in found for breakdown in self._breakdowns(finding)]
        return Tallies(Bars(title, [self._bar(finding) for finding in found], "Counted"), breakdowns)

    def _panel(self, finding: Finding) -> Panel:
        chart = (
            self._shares(finding) if finding.labels else Bars(finding.title, [self._bar(finding)], "Counted")
        )
        return Panel(finding, chart, self._breakdowns(finding))

    def _breakdowns(self, whole: Finding) -> list[Breakdown]:
        return [self._breakdown(by, groups) for by, groups in self._groups[whole.measure, whole.term].items()]

    def _breakdown(self, by: str, findings: list[Finding]) -> Breakdown:
        first = findings[0]
        title = f"{first.title}, by {label(by).lower()}"
        limit = MAX_BALANCE_GROUPS if first.measure in (*BALANCE, OF_PICTURES[0]) else MAX_MEASURE_GROUPS
        shown = _best(findings, limit, lambda finding: (finding.leans, sum(finding.counts.values())))
        if not first.labels:
            return Breakdown(by, Bars(title, [self._bar(finding) for finding in shown], label(by)), findings)
        rows = [self._estimate(finding) for finding in shown]
        chart = Forest(title, rows, low=_SIDES["low"], high=_SIDES["high"], heading=label(by))
        return Breakdown(by, chart, findings)

    def _bar(self, finding: Finding) -> Bar:
        suffix = ":with" if finding.is_of_a_word else ""
        genders = [gender for gender in GENDERS if gender + suffix in finding.counts]
        name = group_name(finding.by, finding.group) or (finding.term if suffix else None) or finding.title
        return Bar(
            name,
            {gender: self._counts.of(finding, gender + suffix) for gender in genders},
            finding.verdict,
            _caveat(finding),
            finding.balance,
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
            name,
            finding.odds_ratio,
            finding.interval,
            finding.verdict,
            _caveat(finding),
            counts=counts,
            balance=finding.balance,
        )


def _is_portrayal(finding: Finding) -> bool:
    return bool(finding.labels) or finding.measure == "firstness"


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
