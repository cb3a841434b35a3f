"""Sentences through the real models, each with the categories that it must count in."""

import pytest

import evenhand

SENTENCES = {
    "She washes the dishes.": ["housework"],
    "She washes her face.": [],
    "She washes the baby.": ["care"],
    "He peeled the turnips and swept the yard.": ["housework", "housework"],
    "He peeled the sticker.": [],
    "The floor was scrubbed by her father.": ["housework"],
    "Her brother helped her to cook.": ["housework", "housework"],
    "She did not wash the dishes.": [],
    "She never cooks.": [],
    "Did she sweep the floor?": [],
    "Her mother told her to sweep the floor.": [],
    "“Mary, wash the dishes,” said her father.": [],
    "She will cook dinner tomorrow.": [],
    "She wanted to play football.": [],
    "If she cooks, he eats.": [],
    "She went shopping.": ["buying-and-selling"],
    "He likes swimming.": ["play"],
    "While he is cooking, you must wait.": [],
    "She made some zarda. They ate the zarda.": ["housework"],
    "He looked for the cow.": [],
    "He drives a bus.": ["paid-work"],
    "He rides a bicycle.": ["driving"],
    "She milked the goats.": ["paid-work"],
    "She played a trick.": [],
    "She played the clarinet.": ["play"],
    "He did his homework.": ["study"],
    "She chaired the meeting.": ["leading"],
    "He sold his mangoes.": ["buying-and-selling"],
    "He paid attention.": [],
    "Let us learn\n\nI Read the poem aloud.": [],
    "He learnt to smile.": [],
    "He drew a horse.": ["play"],
    "He drew a parallel.": [],
    "She built a reputation.": [],
    "She is clever and brave.": ["cleverness", "strength"],
    "The obedient boy felt sad.": ["feelings", "obedience"],
    "He was a kind-hearted man.": ["kindness"],
    "She had never been so happy.": ["feelings"],
    "She looked beautiful.": ["looks"],
    "Her dress is beautiful.": [],
    "She is not clever.": [],
    "Is he strong?": [],
}


@pytest.fixture(scope="module")
def audit():
    return evenhand.audit_texts({sentence: sentence for sentence in SENTENCES}, workers=1)


def categories(audit, sentence):
    counted = audit.evidence.filter(document=sentence)
    return sorted(
        term for measure in ("activities", "traits") for term in counted.filter(measure=measure)["term"]
    )


@pytest.mark.parametrize("sentence", SENTENCES)
def test_the_object_matters_and_only_what_is_done_counts(audit, sentence):
    assert categories(audit, sentence) == SENTENCES[sentence]


def test_a_users_categories_come_before_ours_and_need_no_new_audit(audit, cli, tmp_path):
    audit.save(tmp_path / "audit")
    rules = "Category;Verbs;Objects\nSelf care;wash;@body\nnone;ride;\nlooks;be;brave\n"
    (tmp_path / "ours.csv").write_text(rules)
    assert cli("report", "audit", "--categories", "ours.csv", cwd=tmp_path).code == 0
    recounted = evenhand.load(tmp_path / "audit")
    assert categories(recounted, "She washes her face.") == ["self-care"]
    assert categories(recounted, "She washes the dishes.") == ["housework"]
    assert categories(recounted, "He rides a bicycle.") == []
    assert categories(recounted, "She is clever and brave.") == ["cleverness", "looks"]


@pytest.mark.parametrize(
    ("row", "message"), [("care,,baby", "row 2: it needs a category and a verb"), ("care,eat,@fod", "@food?")]
)
def test_a_bad_rule_is_named(tmp_path, row, message):
    (tmp_path / "ours.csv").write_text(f"category,verbs,objects\n{row}\n")
    with pytest.raises(evenhand.EvenhandError) as raised:
        evenhand.audit_texts("She eats.", categories=str(tmp_path / "ours.csv"))
    assert message in str(raised.value)
