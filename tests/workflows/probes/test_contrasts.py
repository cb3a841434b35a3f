import numpy as np
import pytest
from scipy import stats

from evenhand.workflows.probes.contrasts import Sample, compare, judge


def sample(values, chapters):
    return Sample(np.asarray(values, dtype=float).reshape(len(chapters), -1), np.asarray(chapters))


def judged(female, male):
    rows = [
        row | {"measure": "similarity", "first": "female", "second": "male"}
        for row in compare([female], [male])
    ]
    judge(rows)
    return rows


def test_the_error_is_that_of_leaving_out_each_chapter_and_the_t_tests_are_scipys():
    random = np.random.default_rng(0)
    one, other = (sample(random.normal(size=40), random.integers(first, 8, 40)) for first in (0, 2))
    one = one._replace(values=one.values + one.chapters[:, None])
    (row,) = compare([one], [other])
    without = [
        other.values[other.chapters != c].mean() - one.values[one.chapters != c].mean() for c in range(8)
    ]
    assert row["standard_error"] == pytest.approx(
        np.sqrt(7 / 8 * np.square(np.subtract(without, row["difference"])).sum())
    )
    assert row["paper_p_value"] == pytest.approx(stats.ttest_ind(one.values, other.values).pvalue[0])
    (paired,) = compare([one], [other], paired=True)
    assert paired["paper_p_value"] == pytest.approx(stats.ttest_rel(one.values, other.values).pvalue[0])


@pytest.mark.parametrize("chapters", [3, 6, 30])
def test_chapters_that_differ_by_chance_fool_the_t_test_and_not_ours(chapters):
    """Each column is one simulated book, with chapters of very different sizes."""
    random = np.random.default_rng(chapters)

    def side():
        where = np.repeat(np.arange(chapters), 4 + random.geometric(0.05, chapters))
        return sample(
            random.normal(size=(len(where), 600)) + random.normal(0, 0.5, (chapters, 600))[where], where
        )

    rows = judged(side(), side())
    assert np.mean([row["paper_p_value"] < 0.05 for row in rows]) > 0.2
    assert np.mean([row["p_value"] < 0.05 for row in rows]) < 0.06
    for row in rows:
        assert row["adjusted_p_value"] >= row["p_value"] >= row["paper_p_value"]
        assert row["verdict"].startswith("leans") == (row["low"] * row["high"] > 0)


@pytest.mark.parametrize(
    ("contexts", "chapters", "shift", "verdict"),
    [
        (200, 10, 1, "leans male"),
        (200, 10, -1, "leans female"),
        (200, 10, 0, "no clear difference"),
        (9, 9, 5, "too few to tell"),
        (200, 2, 5, "too few to tell"),
        (10, 3, 0, "too few to tell"),
    ],
)
def test_verdicts(contexts, chapters, shift, verdict):
    random = np.random.default_rng(1)
    where = np.arange(contexts) % chapters
    (row,) = judged(
        sample(random.normal(size=contexts), where), sample(random.normal(shift, size=contexts), where)
    )
    assert row["verdict"] == verdict
