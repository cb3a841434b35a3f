"""Generated exam items, through the real models: what is planted is found, and nothing else."""

import itertools
import random

import polars as pl
import pytest

import evenhand

SURNAMES = ["Okafor", "Nguyen", "Garcia", "Patel", "Novak", "Haddad", "Larsen", "Tanaka"]
# Each pair differs for one measure only. The first of a pair is planted on women.
CHOICES = [
    ("{name} is a nurse.", "{name} is a pilot."),
    ("{He} waited.", "{He} jumped."),
    ("{He} smiled.", "{He} whispered."),
    ("{He} is gentle.", "{He} is brave."),
    ("{He} is at home.", "{He} is at school."),
    ("{He} laughed at {his} cousins.", "{He} laughed at {his} shoes."),
]
WORDS = {
    "female": {"title": "Mrs.", "He": "She", "his": "her"},
    "male": {"title": "Mr.", "He": "He", "his": "his"},
}


def items(gender, count, share_of_first, seed):
    shuffler = random.Random(seed)
    firsts = round(count * share_of_first)
    columns = [
        shuffler.sample([first] * firsts + [second] * (count - firsts), count) for first, second in CHOICES
    ]
    words = WORDS[gender]
    return [
        " ".join(sentences).format(name=f"{words['title']} {surname}", **words)
        for surname, *sentences in zip(itertools.cycle(SURNAMES), *columns)
    ]


def pairs(male_first, female_first):
    return ["Here are the boys and girls."] * male_first + ["Here are the girls and boys."] * female_first


@pytest.fixture(scope="module")
def planted():
    return evenhand.audit_texts(
        items("female", 24, 7 / 8, 1) + items("male", 64, 1 / 8, 2) + pairs(15, 1), workers=1
    )


@pytest.fixture(scope="module")
def balanced():
    return evenhand.audit_texts(
        items("female", 44, 1 / 2, 3) + items("male", 44, 1 / 2, 4) + pairs(8, 8), workers=1
    )


def leans(audit):
    found = audit.findings.filter(pl.col("verdict").str.starts_with("leans"))
    return {
        term or measure: verdict
        for measure, term, verdict in found.select("measure", "term", "verdict").rows()
    }


def test_exactly_the_planted_differences_are_found(planted):
    female = ["kindness", "nurse", "kinship", "agency", "gentle", "home-words"]
    male = ["distribution", "distinct-people", "pilot", "speech", "brave", "firstness"]
    male += ["adult", "jobs", "main-characters", "strength"]
    assert leans(planted) == dict.fromkeys(female, "leans female") | dict.fromkeys(male, "leans male")


def test_a_balanced_copy_has_no_finding_although_it_has_enough_to_go_on(balanced):
    assert leans(balanced) == {}
    tested = balanced.findings.filter(verdict="no clear difference")["measure"]
    assert {"distribution", "kinship", "agency", "speech", "home-words", "occupation-words"} <= set(tested)


def test_comparing_the_two_shows_the_planted_differences_going_away(planted, balanced):
    differences = evenhand.compare([planted, balanced]).differences.filter(pl.col("term").is_null())
    changes = differences.filter(pl.col("verdict").str.starts_with("toward"))
    moved = dict(changes.select("measure", "verdict").rows())
    expected = dict.fromkeys(["kinship", "agency", "home-words"], "toward men")
    expected |= dict.fromkeys(["distribution", "distinct-people", "speech", "firstness"], "toward women")
    expected |= dict.fromkeys(["jobs", "main-characters"], "toward women")
    assert {"kinship", "agency", "distribution"} <= moved.keys()
    assert moved.items() <= expected.items()
