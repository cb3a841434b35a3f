"""The shipped resolver still earns the figures that its model card and every report cite."""

import json
import runpy
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/people.py"))
RECORDED = json.loads(BENCHMARK["RECORD"].read_text())
# Processors round differently and so decide a few close cases differently. These scores rest on so few
# mentions that two or three such cases are worth more than a point.
SMALL = {"names", "nouns", "neutral_nouns"}


@pytest.mark.parametrize("name", [*BENCHMARK["DEV_FILES"], "word_problems"])
def test_no_score_drops(name, shared):
    measured, recorded = BENCHMARK["figures"](name), dict(RECORDED[name])
    if "female_share_error" in recorded:
        assert abs(measured["female_share_error"]) <= abs(recorded.pop("female_share_error")) + 1
    floors = {key: score - (2.5 if key in SMALL else 1) for key, score in recorded.items()}
    assert {key: measured[key] for key, floor in floors.items() if measured[key] < floor} == {}


def test_names_of_every_origin_are_found_equally_well():
    scores = BENCHMARK["figures"]("name_origins").values()
    assert min(scores) >= 97
    assert max(scores) - min(scores) <= 2


def test_the_resolver_stays_within_40_megabytes():
    assert sum(path.stat().st_size for path in BENCHMARK["RECORD"].parent.iterdir()) < 40e6
