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


def test_the_school_readers_keep_their_scores(shared):
    measured, recorded = BENCHMARK["figures"]("readers"), RECORDED["readers"]
    for key in ("all", "same_person", "named_precision", "named_recall", "quotation_speakers"):
        assert measured[key] >= recorded[key] - 2, key
    assert measured["humans_taken_for_animals"] <= recorded["humans_taken_for_animals"] + 1
    assert measured["credits_in_the_cast"] == 0


def test_a_name_alone_is_a_person_and_seldom_misgendered():
    scores = BENCHMARK["figures"]("names_alone")
    for origin in ("English", "African", "South Asian"):
        assert scores[origin]["found"] >= 99
        assert scores[origin]["right"] >= scores["English"]["right"] - 15
    assert max(score["wrong"] for score in scores.values()) < 3


def test_names_of_every_origin_are_found_equally_well():
    scores = BENCHMARK["figures"]("name_origins").values()
    assert min(scores) >= 97
    assert max(scores) - min(scores) <= 2


def test_the_resolver_stays_within_40_megabytes():
    assert sum(path.stat().st_size for path in BENCHMARK["RECORD"].parent.iterdir()) < 40e6
