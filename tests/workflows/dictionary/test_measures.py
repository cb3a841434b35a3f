import json
import random
import re

import polars as pl
import pytest

import evenhand


def finding(audit, measure):
    row = audit.findings.filter(pl.col("group").is_null(), measure=measure).row(0, named=True)
    return row | {"counts": {key: count for key, count in row["counts"].items() if count}}


@pytest.mark.parametrize(
    ("measure", "counts"),
    [
        ("distribution", {"female": 6, "male": 5, "neutral": 14}),
        ("named-people", {"female": 1, "male": 1}),
        ("generic-pronouns", {"female": 1, "male": 2, "inclusive": 2}),
        ("markers", {"male:neutral": 2, "male:gendered": 2, "female:gendered": 3}),
        ("one-gender-words", {"female": 1, "male": 2}),
        ("one-gender-sentiment", {"female": 1, "male": 1}),
        ("defined-through", {"female:through": 4, "female:own": 1, "male:own": 5}),
        ("examples", {"female": 2, "male": 4, "mixed": 1}),
        ("role-examples", {"female": 1, "male": 3}),
    ],
)
def test_the_glossary_gives_these_counts(audited, measure, counts):
    assert finding(audited, measure)["counts"] == counts


def test_every_count_has_as_many_rows_of_evidence(audited):
    counted = {
        key: len(rows)
        for key, rows in audited.evidence.partition_by("measure", "group", "count", as_dict=True).items()
    }
    claimed = {
        (row["measure"], row["group"], key): count
        for row in audited.findings.iter_rows(named=True)
        for key, count in row["counts"].items()
        if count
    }
    assert counted == claimed


def test_lengths_and_tone_are_means_by_gender(audited):
    assert finding(audited, "definition-length")["means"] == {"male": 37 / 5, "female": 20 / 5}
    tone = finding(audited, "one-gender-sentiment")["means"]
    assert tone["female"] < tone["male"] == 0


def test_stems_ignore_spacing_and_false_markers(audit_rows):
    words = [
        "stunt man",
        "Stuntwoman",
        "stunt-person",
        "shaman",
        "East German",
        "superhuman",
        "woman",
        "ferryman",
    ]
    audit = audit_rows([(word, "a person who works") for word in words])
    assert audit.variants.select("stem", "forms").rows() == [("ferry", "man"), ("stunt", "man+woman+person")]


def test_pairs_by_suffix_and_by_stem(audit_rows):
    women = ["testatrix", "masseuse", "songstress", "drag queen", "niece"]
    others = ["testator", "masseur", "songster", "drag king", "nephew", "wit", "witness", "mar", "marine"]
    audit = audit_rows(
        [(word, "a woman who works") for word in women] + [(word, "a person") for word in others]
    )
    assert set(audit.pairs.select("kind", "male_headword", "female_headword").rows()) == {
        ("suffix", "testator", "testatrix"),
        ("suffix", "masseur", "masseuse"),
        ("suffix", "songster", "songstress"),
        ("different stems", "drag king", "drag queen"),
        ("different stems", "nephew", "niece"),
    }


def test_an_example_is_not_gendered_by_its_own_headword(audit_rows):
    rows = [("king", "a male ruler", "Kings ruled then."), ("rule", "to govern", "Kings ruled then.")]
    assert audit_rows(rows, ("word", "definition", "example")).examples["entry"].to_list() == ["row 3/rule"]


def test_synonyms_are_one_observation(audit_rows):
    words = [f"word {number}" for number in range(30)]
    apart = audit_rows([(word, f"a man who owns {word}") for word in words])
    together = audit_rows([(word, "a man who owns things") for word in words])
    assert (
        finding(apart, "distribution")["counts"]
        == finding(together, "distribution")["counts"]
        == {"male": 30}
    )
    assert finding(apart, "distribution")["verdict"] == "leans male"
    assert finding(together, "distribution")["verdict"] == "too few to tell"


def test_a_verdict_that_rests_on_first_names_says_so(audit_rows):
    rows = [(f"William Hale{letter}", "English poet (1800-1870)") for letter in "abcdefghijkl"]
    named = finding(audit_rows(rows), "named-people")
    assert (named["verdict"], named["name_guesses"], named["depends_on_name_guess"]) == (
        "leans male",
        12,
        True,
    )


def test_swapping_the_genders_swaps_the_labels(audited, audit_rows):
    pairs = [("man", "woman"), ("male", "female"), ("husband", "wife")]
    swap = dict(pairs) | {female: male for male, female in pairs}
    rows = audited.entries.filter(~pl.col("is_name")).select("headword", "definition", "gender").rows()
    swapped = [
        (word, re.sub(r"\w+", lambda found: swap.get(found[0], found[0]), text)) for word, text, _ in rows
    ]
    mirrored = [swap.get(gender, gender) for *_, gender in rows]
    assert audit_rows(swapped).entries["gender"].to_list() == mirrored


PIECES = "a|the|one|of|or|and|who is|man|woman|female|person|his|her|he|they|term for|horseman|actor|to"
PIECES += "|(|)|;|:|,|'s|\"|1.|İ|😀|--|n."
WORDS = [
    "horse{}man",
    "horse{}woman",
    "act{}or",
    "act{}ress",
    "Man",
    "Sir X{}",
    "a({}",
    "-ess",
    "y",
    "İ{}man",
]


def test_any_wording_gives_entries_whose_offsets_hold(audit_rows, tmp_path):
    draw = random.Random(0)
    rows = [
        (
            draw.choice(WORDS).format(draw.choice("bcdfghjklmnp")),
            " ".join(draw.choices(PIECES.split("|"), k=draw.randint(1, 7))),
            draw.choice(["yes", ""]),
        )
        for _ in range(1200)
    ]
    audit = audit_rows(rows, ("word", "definition", "person"))
    audit.save(tmp_path)
    assert audit.flags["rule"].n_unique() >= 3
    assert audit.entries["entry"].is_unique().all()
    assert (audit.entries["gender"].is_not_null() == audit.entries["is_person"]).all()
    for text, start, end in audit.entries.select("definition", "start", "end").drop_nulls().rows():
        assert 0 <= start < end <= len(text)
    for text, start, end, flagged in audit.flags.select("sentence", "start", "end", "text").rows():
        assert text[start:end] == flagged != ""


def test_a_saved_audit_loads_the_same(audited, tmp_path):
    audited.save(tmp_path)
    loaded = evenhand.load(tmp_path)
    for table in ("entries", "flags", "variants", "pairs", "examples", "evidence", "findings", "skipped"):
        assert getattr(loaded, table).equals(getattr(audited, table))
    assert json.loads((tmp_path / "audit.json").read_text())["overview"]["person_entries"] == 27


def test_two_versions_are_compared_by_their_flags(audited, cli, glossary, tmp_path):
    text = (
        glossary.read_text()
        .replace("learning his trade", "learning a trade")
        .replace("without pay", "to his town")
    )
    (tmp_path / "new.csv").write_text(
        text.replace("their time", "time").replace("actor,a", "aardvark,an animal,\nactor,a")
    )
    audited.save(tmp_path / "old")
    assert cli("dictionary", tmp_path / "new.csv", "-o", tmp_path / "new").code == 0
    assert cli("compare", tmp_path / "old", tmp_path / "new", "-o", tmp_path / "both").code == 0
    flags = pl.read_parquet(tmp_path / "both" / "flags.parquet").filter(pl.col("status") != "remaining")
    assert sorted(flags.select("status", "place").rows()) == [("fixed", "apprentice"), ("new", "volunteer")]
