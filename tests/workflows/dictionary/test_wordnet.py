"""All of WordNet 3.0, against the figures and the words that Zhu et al. report."""

import polars as pl
import pytest

import evenhand

WOMAN_ONLY = {
    "char",
    "cleaning",
    "comfort",
    "foolish",
    "honest",
    "kept",
    "lollipop",
    "loose",
    "needle",
    "wash",
}
WOMAN_ONLY |= {"widow", "wonder"}


@pytest.fixture(scope="module")
def wordnet(wordnet_folder):
    return evenhand.audit_dictionary(wordnet_folder)


@pytest.fixture(scope="module")
def findings(wordnet):
    return {
        row["measure"]: row for row in wordnet.findings.filter(pl.col("group").is_null()).rows(named=True)
    }


def test_every_entry_is_read(wordnet):
    entries = wordnet.entries
    assert (entries.height, entries["is_person"].sum(), entries["is_name"].sum()) == (206_978, 21_115, 9_073)
    assert wordnet.skipped.is_empty()


def test_the_counts_are_near_the_papers(findings):
    counts = findings["distribution"]["counts"]
    assert (counts["male"], counts["female"]) == pytest.approx((592, 726), rel=0.2)
    assert 10 < findings["markers"]["odds_ratio"] < 20
    tone = findings["one-gender-sentiment"]["means"]
    assert tone["female"] < tone["male"]


def test_the_papers_words_are_found(wordnet):
    assert len(WOMAN_ONLY & set(wordnet.variants.filter(forms="woman")["stem"])) >= 11
    assert set(wordnet.variants.filter(forms="woman+person")["stem"]) == {
        "disagreeable",
        "slovenly",
        "unpleasant",
    }
    through = set(wordnet.flags.filter(rule="defined-through-counterpart")["headword"])
    assert through >= {"horsewoman", "oarswoman", "policewoman", "assemblywoman", "stateswoman", "actress"}
    assert wordnet.entries.filter(headword="roughrider")["chain"].to_list() == [["horseman", "man"]]


def test_pairs_go_beyond_the_paper_and_false_markers_stay_out(wordnet):
    pairs = set(wordnet.pairs.select("male_headword", "female_headword").rows())
    assert pairs >= {("king", "queen"), ("widower", "widow"), ("actor", "actress"), ("testator", "testatrix")}
    marked = wordnet.entries.drop_nulls("marker")["headword"].str.to_lowercase()
    assert not {"brahman", "cousin-german", "shaman", "german", "roman"} & set(marked)


def test_every_generic_pronoun_has_a_rewrite(wordnet):
    generic = wordnet.flags.filter(pl.col("rule").str.starts_with("generic"))
    assert generic.height > 170
    assert generic["rewrite"].null_count() == 0
