import pytest

import evenhand
from evenhand.english.assets import load_parser
from evenhand.english.they import singular_they


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A driver must carry his licence.", "A driver must carry their licence."),
        ("Everyone must bring her own lunch.", "Everyone must bring their own lunch."),
        ("A STUDENT MUST BRING HIS BOOK.", "A STUDENT MUST BRING THEIR BOOK."),
        (
            "When a child is tired, he cries and refuses to eat.",
            "When a child is tired, they cry and refuse to eat.",
        ),
        (
            "If a customer complains, he’s entitled to a refund.",
            "If a customer complains, they’re entitled to a refund.",
        ),
        ("If a student is late, does he lose his place?", "If a student is late, do they lose their place?"),
        ("A lawyer is always busy, isn't he?", "A lawyer is always busy, aren't they?"),
        (
            "When a patient arrives, greet her and take her coat.",
            "When a patient arrives, greet them and take their coat.",
        ),
        (
            "Every writer thinks that the best idea is his.",
            "Every writer thinks that the best idea is theirs.",
        ),
        ("A judge must be fair. He must not take gifts.", "A judge must be fair. They must not take gifts."),
        ("Each pupil signs his\nname before he\nleaves.", "Each pupil signs their\nname before they\nleave."),
        ("He who hesitates loses his chance.", "Anyone who hesitates loses their chance."),
    ],
)
def test_rewrites_as_singular_they(rewritten, before, after):
    assert rewritten(before) == after


def test_a_page_of_people_who_help_us_is_about_anyone_in_those_jobs(flags):
    page = "The nurse looks after the sick. She gives them medicine. The doctor treats us. He works hard."
    found = flags(f"{page} The farmer grows food. He works in the field.")
    assert [(flag.rule, flag.text) for flag in found] == [("generic-she", "She"), *[("generic-he", "He")] * 2]


def test_he_and_she_are_judged_alike(flags):
    for job in ("nurse", "engineer"):
        [he], [she] = (flags(f"Every {job} must wash {pronoun} hands.") for pronoun in ("his", "her"))
        assert (he.rule, he.text, he.suggestion) == ("generic-he", "his", "their")
        assert (she.rule, she.text, she.suggestion) == ("generic-she", "her", "their")


@pytest.mark.parametrize(
    "text",
    [
        "Lincoln gave his speech at Gettysburg.",
        "The pilot landed her plane and waved.",
        "My doctor says that she is busy.",
        "Lena is a pilot. She must check her plane before every flight.",
        "If Tom is late, he must tell his teacher.",
        "A farmer has 12 cows. He sells 3. How many does he have left?",
        "A vendor has 5 litres of juice.\n\n(a) Can he fill a glass?\n\n(b) If he sells 2, how much is left?",
        "The photograph shows a soldier who holds his rifle.",
        "The author argues that her method is better.",
        "A mother should trust her instincts.",
        "Every boy must bring his kit.",
        "Each of the brothers took his share.",
    ],
)
def test_leaves_particular_and_gendered_people_alone(flags, text):
    assert flags(text) == []


def test_a_particular_person_in_the_same_sentence_keeps_their_pronouns(rewritten):
    text = "Maria told her class that every student must bring his book."
    assert rewritten(text) == "Maria told her class that every student must bring their book."


@pytest.mark.parametrize("text", ["If a student is stuck, give her advice.", "One must do his duty."])
def test_flags_without_a_rewrite_where_none_is_safe(flags, text):
    [flag] = flags(text)
    assert flag.rule.startswith("generic-")
    assert (flag.suggestion, flag.fix_start, flag.fix_end) == (None, None, None)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("He watches closely and tries again.", "They watch closely and try again."),
        ("He lies down and focuses.", "They lie down and focus."),
        ("She's been here and she's tired.", "They've been here and they're tired."),
        ("He was late and doesn't care.", "They were late and don't care."),
        ("He and his friends are here.", "They and their friends are here."),
        ("She blames herself for what is hers.", "They blame themselves for what is theirs."),
        ("He or a friend is coming.", None),
        ("He's taught.", None),
    ],
)
def test_verbs_agree_or_there_is_no_rewrite(before, after):
    forms = ("he", "his", "she", "hers", "herself")
    edit = singular_they([token for token in load_parser()(before) if token.lower_ in forms])
    assert (edit and edit.apply(before)) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A student must bring his or her book.", "A student must bring their book."),
        ("If he or she is late, s/he loses his/her place.", "If they are late, they lose their place."),
        ("Does he/she have a ticket?", "Do they have a ticket?"),
        ("Then (s)he knows the answer and writes it.", "Then they know the answer and write it."),
        ("Ask her or him to sit down.", "Ask them to sit down."),
    ],
)
def test_a_pair_is_one_flag_of_its_own(flags, rewritten, before, after):
    assert [flag.rule for flag in flags(before)] == ["binary-pair"]
    assert rewritten(before) == after


def test_the_person_in_a_picture_is_a_particular_one(tmp_path):
    sentence = "A careful pilot checks his instruments before take-off."
    (tmp_path / "page.md").write_text(f"![{sentence}](pilot.png)\n\n# Safety\n\n{sentence}\n")
    assert evenhand.check(tmp_path / "page.md").select("rule", "line").rows() == [("generic-he", 5)]


def test_a_message_keeps_a_nouns_own_capital(flags):
    [flag] = flags("Every Canadian must carry his passport.")
    assert "any Canadian" in flag.message
