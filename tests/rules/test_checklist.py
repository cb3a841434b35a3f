"""What a publisher's checklist asks for, each beside its near misses."""

import pytest

import evenhand

MENDED = [
    ("The colonists arrived with their wives.", "male-default", "The colonists arrived with their spouses."),
    (
        "Dear Sirs,\n\nPlease send a catalogue.",
        "male-default",
        "Dear Sir or Madam,\n\nPlease send a catalogue.",
    ),
    (
        "If 9 men can pave a yard in 4 days, how long will 3 men take?",
        "male-default",
        "If 9 workers can pave a yard in 4 days, how long will 3 workers take?",
    ),
    ("Phone the girls in payroll.", "unequal-treatment", "Phone the women in payroll."),
    (
        "Mrs Diaz has 8 cakes. He sells 3 of her cakes.",
        "pronoun-slip",
        "Mrs Diaz has 8 cakes. She sells 3 of her cakes.",
    ),
    ("The Tenant pays her rent monthly.", "generic-she", "The Tenant pays their rent monthly."),
    ("Every grower must sell her crop.", "generic-she", "Every grower must sell their crop."),
    ("It stops a man-in-the-middle attack.", "marked-term", "It stops an on-path attack."),
]
PROMPTS = [
    ("Professor Okafor, a chemist, works with Lucy, a stunning brunette.", "unequal-treatment"),
    ("A good wife should obey her husband.", "belittling"),
    ("He drives like an old woman.", "belittling"),
    ("Boys are naturally better at science.", "generalisation"),
]
NEAR_MISSES = [
    "Sunita is twice as old as her brother. He is 6. How old is she?",
    "Ann has as many red pens as her brother. He has 6. How many has she?",
    "The kings arrived with their wives.",
    "Guests may bring their wives or husbands.",
    "Dear Sir or Madam, please send a catalogue.",
    "A hall holds 9 men and 12 women. How many people are there?",
    "Mr Okafor teaches Lucy and her class.",
    "The girls in Class 4 won the quiz.",
    "Women were not allowed to vote in 1900.",
    "Women are more likely to have weak bones.",
    "Girls are as good at science as boys.",
    "Tom has 8 cakes. His aunt has 3, and she gives him 1. How many has he now?",
    "Sam uses both he and she. He has 8 cakes, and she sells 3. How many are left?",
    "A learner should use the pronoun his after a boy's name.",
    "The baby is crying. Please pick her up.",
    "The actress Meena Rao opened the school.",
    "I am Ravi. I told my teacher that I had 3 pens.",
]


@pytest.mark.parametrize(("text", "rule", "mended"), MENDED)
def test_a_fault_is_flagged_and_its_rewrite_is_clean(flags, rewritten, text, rule, mended):
    assert {flag.rule for flag in flags(text)} == {rule}
    assert rewritten(text) == mended
    assert flags(mended) == []


@pytest.mark.parametrize(("text", "rule"), PROMPTS)
def test_what_only_the_author_can_mend_has_no_rewrite(flags, text, rule):
    assert [(flag.rule, flag.edits) for flag in flags(text)] == [(rule, None)]


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_a_near_miss_passes(flags, text):
    assert flags(text) == []


def test_a_first_name_alone_gives_one_note_and_no_rewrite(flags):
    found = flags("Peter has 9 stamps. She gives 2 away. How many does she keep?")
    assert [(flag.rule, flag.level, flag.edits) for flag in found] == [("pronoun-slip", "note", None)]


def test_a_pronoun_may_mean_someone_in_a_shared_passage(tmp_path):
    passage = "Mrs Bell runs a shop in town and opens it early."
    rows = [f"1,{passage},Who runs the shop?", f"2,{passage},Mr Cole buys 3 pens. How many does she sell?"]
    (tmp_path / "bank.csv").write_text("\n".join(["id,passage,question", *rows]))
    assert evenhand.check(tmp_path / "bank.csv", workers=1).is_empty()


def test_a_note_is_printed_but_does_not_fail_the_check(cli):
    run = cli("check", "-", stdin="Girls belong in the kitchen.")
    assert (run.code, "generalisation" in run.out) == (0, True)
