import polars as pl
import pytest

import evenhand

TEXTS = {
    "cues": "Mrs. Okafor thanked her brother. Later Susan called. Quinn said that he was tired.",
    "context": "The brave captain rescued her sisters. "
    "Boys and girls were praised by the mayor. Ada is a doctor.",
    "vote": "The king spoke. A girl waved at the judge, and the people cheered.",
    "first item": "Alex has 4 cats. She feeds them daily. Robin Osei says that he has none.",
    "second item": "Alex has 6 marbles. Robin Osei has 2.",
}


def by_text(audit, document):
    return {m["text"]: m for m in audit.mentions.filter(document=document).rows(named=True)}


@pytest.fixture(scope="module")
def audit():
    return evenhand.audit_texts(TEXTS)


def test_each_label_says_what_it_rests_on(audit):
    found = {text: (m["evidence"], m["cue"]) for text, m in by_text(audit, "cues").items()}
    assert found == {
        "Mrs. Okafor": ("title", "Mrs."),
        "her": ("pronoun", "her"),
        "brother": ("noun", "brother"),
        "Susan": ("first-name", "Susan"),
        "Quinn": ("pronoun", "he"),
        "he": ("pronoun", "he"),
    }


def test_name_guesses_can_be_turned_off():
    found = by_text(evenhand.audit_texts(TEXTS, name_guess=False), "cues")
    assert (found["Susan"]["gender"], found["Susan"]["evidence"]) == ("unknown", "none")
    assert found["Quinn"]["gender"] == "male"


def test_context_is_recorded(audit):
    found = by_text(audit, "context")
    assert (found["captain"]["role"], found["captain"]["verb"]) == ("subject", "rescue")
    assert found["captain"]["modifiers"] == ["brave"]
    assert found["her"]["possession"] == "sister"
    assert (found["sisters"]["role"], found["sisters"]["plural"]) == ("object", True)
    assert found["girls"]["joined_to"] == found["Boys"]["start"]
    assert (found["girls"]["role"], found["mayor"]["role"]) == ("passive-subject", "agent")
    assert (found["doctor"]["role"], found["doctor"]["person"]) == ("predicate", found["Ada"]["person"])


def test_the_paper_method_knows_only_the_papers_words(audit):
    paper = by_text(evenhand.audit_texts(TEXTS, method="paper"), "vote")
    assert (paper["king"]["gender"], paper["girl"]["gender"]) == ("unknown", "female")
    assert by_text(audit, "vote")["king"]["gender"] == "male"


def test_nothing_carries_from_one_item_to_the_next(audit):
    first, second = by_text(audit, "first item"), by_text(audit, "second item")
    assert (first["Alex"]["gender"], first["Robin Osei"]["gender"]) == ("female", "male")
    assert (second["Alex"]["gender"], second["Robin Osei"]["gender"]) == ("unknown", "unknown")
    assert first["Alex"]["person"] != second["Alex"]["person"]


def test_a_book_in_several_files_has_one_person_for_a_full_name(tmp_path):
    (tmp_path / "1.txt").write_text("Robin Osei mapped the coast. She met Tom there.")
    (tmp_path / "2.txt").write_text("Robin Osei sailed home. Osei then wrote to Tom.")
    mentions = evenhand.audit(tmp_path).mentions
    assert mentions.filter(name="Robin Osei").select("person", "gender").unique()["gender"].to_list() == [
        "female"
    ]
    assert mentions.filter(name="Robin Osei").height == 4
    assert mentions.filter(text="Tom")["person"].n_unique() == 2


def test_one_person_lasts_a_whole_chapter():
    filler = "The farmers sowed barley, and the miners dug coal for the traders in the town.\n\n" * 40
    text = f"Morgan Achebe built the dam. She was thirty.\n\n{filler}In old age Achebe wrote a memoir."
    named = evenhand.audit_texts(text).mentions.filter(pl.col("text").str.ends_with("Achebe"))
    assert named["gender"].to_list() == ["female", "female"]
    assert named["person"].n_unique() == 1
