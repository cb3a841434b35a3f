import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats as scipy_stats

from evenhand.schema.findings import Wording
from evenhand.stats import inference
from evenhand.stats.balance import cell_keys
from evenhand.stats.verdicts import Scores, Tally, conclude

PLAIN = Wording("Count", "things", "More male.", "More female.")
TABLE = Wording("Table", "things", "More male.", "More female.", {"yes": "so", "no": "not so"})


def tally(cells, units=None):
    wording = TABLE if len(cells) == 4 else PLAIN
    return Tally("test", wording, dict(zip(cell_keys(list(wording.labels)), cells, strict=True)), units)


def test_the_papers_counts_give_its_odds_ratios_and_its_stars():
    onestop = [(478, 422, 624, 56), (505, 3300, 172, 978), (900, 3052, 680, 824)]
    textbooks = [(4532, 1652, 6976, 252), (1740, 6792, 884, 2964), (6184, 17120, 7228, 3564)]
    findings = conclude([tally(cells) for cells in onestop + textbooks], paper=True)
    assert [round(finding.odds_ratio, 2) for finding in findings] == [0.10, 0.87, 0.36, 0.10, 0.86, 0.18]
    assert [finding.leans for finding in findings] == [True, False, True, True, True, True]
    mentions, markers = conclude([tally((8178, 2999)), tally((303, 79, 16, 61))], paper=True)
    assert (mentions.verdict, round(100 * mentions.shares["female"], 1)) == ("leans male", 26.8)
    assert round(markers.odds_ratio, 3) == 14.623


@pytest.mark.parametrize("cells", [(12, 5), (0, 7), (7, 0), (60, 40)])
def test_the_papers_binomial_test_is_one_sided(cells):
    expected = scipy_stats.binomtest(cells[0], sum(cells), alternative="greater").pvalue
    assert inference.paper_p_value(cells) == pytest.approx(expected)


@pytest.mark.parametrize("cells", [(30, 70, 15, 85), (8, 2, 3, 9), (400, 900, 80, 250)])
def test_independent_counts_get_nearly_the_exact_interval(cells):
    exact = scipy_stats.contingency.odds_ratio([cells[:2], cells[2:]]).confidence_interval()
    assert np.log(inference.interval(cells)) == pytest.approx(np.log(exact), rel=0.15)


def test_fishers_test_is_scipys():
    rng = np.random.default_rng(0)
    tables = [*rng.integers(0, 9, (40, 4)), *rng.integers(2000, 2300, (10, 4)), np.array([5, 5, 5, 5])]
    for table in tables:
        expected = scipy_stats.fisher_exact(table.reshape(2, 2)).pvalue
        assert (inference.paper_p_value(table.tolist()) or 1) == pytest.approx(expected, rel=1e-6)


def test_adjusted_p_values_are_benjamini_and_hochbergs():
    adjusted = [value for value, _ in inference.adjust([0.04, 0.001, 0.03, 0.5])]
    assert adjusted == pytest.approx([0.04 * 4 / 3, 0.001 * 4, 0.04 * 4 / 3, 0.5])


def test_the_coin_toss_test_is_close_to_listing_every_toss():
    sizes = np.array([90, 30, 12, 9, 7, 7, 5, 4, 3, 3, 2, 2, 1, 1, 1, 1])
    is_male = ~np.isin(np.arange(16), [5, 9, 12, 13])
    units = np.c_[sizes * is_male, sizes * ~is_male]
    sums = np.array(list(itertools.product([0, 1], repeat=16))) @ sizes
    (finding,) = conclude([tally(units.sum(axis=0).tolist(), units)])
    assert finding.p_value == pytest.approx(2 * np.mean(sums >= units[:, 0].sum()), rel=0.05)


def cast(men, women, mentions):
    units = np.array([[mentions, 0]] * men + [[0, mentions]] * women)
    return tally(units.sum(axis=0).tolist(), units)


@pytest.mark.parametrize(("men", "women", "mentions"), [(9, 2, 3), (5, 5, 30), (1, 7, 11), (6, 0, 2)])
def test_a_small_cast_gets_the_exact_test_and_interval_of_its_people(men, women, mentions):
    (finding,) = conclude([cast(men, women, mentions)])
    exact = scipy_stats.binomtest(men, men + women)
    assert finding.p_value == pytest.approx(exact.pvalue)
    assert finding.share_intervals["male"] == pytest.approx(tuple(exact.proportion_ci()))


def test_the_interval_of_the_papers_one_sided_test_says_that_it_is_of_90_percent():
    (finding,) = conclude([tally((60, 42))], paper=True)
    assert finding.confidence == 0.9
    exact = scipy_stats.binomtest(60, 102).proportion_ci(0.9)
    assert finding.interval == pytest.approx([share / (1 - share) for share in exact])


@pytest.mark.parametrize(
    ("cells", "band", "balance"),
    [
        ((9, 0), 10, "too little"),
        ((0, 10), 10, "mostly female"),
        ((60, 40), 10, "about even"),
        ((61, 39), 10, "mostly male"),
        ((60, 40), 5, "mostly male"),
        ((300, 700, 20, 80), 10, "about even"),
        ((310, 690, 20, 80), 10, "mostly male"),
        ((100, 900, 20, 80), 10, "mostly female"),
        ((100, 900, 9, 0), 10, "too little"),
    ],
)
def test_a_balance_describes_the_split_and_compares_rates_not_counts(cells, band, balance):
    assert conclude([tally(cells)], band=band)[0].balance == balance


def test_an_empty_cell_neither_hides_a_strong_effect_nor_invents_one():
    strong, none = conclude([tally((100, 1400, 0, 500)), tally((5, 995, 0, 5))])
    assert (strong.verdict, strong.p_value < 1e-9) == ("leans male", True)
    assert (none.verdict, none.odds_ratio > 1) == ("too few to tell", True)


def test_a_result_that_passes_only_alone_gets_a_wider_interval_and_a_note():
    (alone,) = conclude([tally((62, 38))])
    among, *_ = conclude([tally((62, 38))] + [tally((50, 50))] * 20)
    assert (alone.verdict, among.verdict) == ("leans male", "no clear difference")
    assert among.interval[0] < 1 < alone.interval[0]
    assert "so many comparisons" in among.note


def test_means_are_compared_by_t_tests():
    male, female = np.random.default_rng(0).normal([[1], [0]], [[1], [2]], (2, 60)).tolist()
    apart, paired, flat = conclude(
        [
            Scores("s", PLAIN, male, female),
            Scores("s", PLAIN, male, female, True),
            Scores("s", PLAIN, [1] * 9, [1] * 9),
        ]
    )
    welch = scipy_stats.ttest_ind(male, female, equal_var=False)
    assert (apart.p_value, *apart.interval) == pytest.approx((welch.pvalue, *welch.confidence_interval()))
    assert paired.p_value == pytest.approx(scipy_stats.ttest_rel(male, female).pvalue)
    assert flat.p_value is None


def swapped(words):
    return " ".join({"male": "female", "female": "male"}.get(word, word) for word in words.split())


COUNT = st.integers(0, 12) | st.integers(0, 400)
PEOPLE = st.lists(st.tuples(COUNT, st.booleans()), min_size=1, max_size=25).map(
    lambda people: [[size + 1, 0] if is_male else [0, size + 1] for size, is_male in people]
)
UNITS = st.sampled_from([2, 4]).flatmap(
    lambda width: st.lists(st.lists(COUNT, min_size=width, max_size=width), min_size=1, max_size=12)
)


@settings(max_examples=70, deadline=None, derandomize=True, database=None)
@given(st.lists(UNITS | PEOPLE, min_size=1, max_size=4), st.booleans(), st.booleans())
def test_interval_and_verdict_agree_and_swapping_genders_mirrors_them(tables, paper, independent):
    def findings(swap):
        arrays = [np.roll(table, len(table[0]) // 2 * swap, axis=1) for table in tables]
        return conclude(
            [tally(units.sum(0).tolist(), None if independent else units) for units in arrays], paper
        )

    for finding, mirror in zip(findings(False), findings(True), strict=True):
        assert (mirror.verdict, mirror.balance) == (swapped(finding.verdict), swapped(finding.balance))
        assert mirror.p_value == pytest.approx(finding.p_value)
        if finding.interval is None:
            assert finding.verdict == "too few to tell"
            continue
        low, high = finding.interval
        assert 0 < low <= finding.odds_ratio <= high < math.inf
        assert (finding.verdict == "leans male", finding.verdict == "leans female") == (low > 1, high < 1)
        assert mirror.interval == pytest.approx((1 / high, 1 / low), rel=1e-4)
        for gender, (least, most) in finding.share_intervals.items():
            assert least - 1e-9 <= finding.shares[gender] <= most + 1e-9
