import pytest

from evenhand.english import wordlists


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Policemen and firemen work at night.", "Police officers and firefighters work at night."),
        ("Elect a chairman first.", "Elect a chair first."),
        ("Elect a chairwoman first.", "Elect a chair first."),
        ("FIREMEN WANTED", "FIREFIGHTERS WANTED"),
        ("The firemen's helmets are yellow.", "The firefighters' helmets are yellow."),
        ("Write to your congressmen.", "Write to your members of Congress."),
        ("A craftsman needs tools.", "An artisan needs tools."),
        ("It is a man-made lake.", "It is an artificial lake."),
        ("Man has always looked at the stars.", "Humans have always looked at the stars."),
        ("Volunteers will man the phones.", "Volunteers will staff the phones."),
        ("A lady engineer designed it.", "An engineer designed it."),
        ("A male nurse took the blood.", "A nurse took the blood."),
        ("A stewardess must wear her uniform.", "A flight attendant must wear their uniform."),
        ("A policeman must carry his badge.", "A police officer must carry their badge."),
        (
            "A fireman has 3 hoses. He buys 2. How many has he now?",
            "A firefighter has 3 hoses. He buys 2. How many has he now?",
        ),
    ],
)
def test_marked_terms_keep_number_case_and_article(rewritten, before, after):
    assert rewritten(before) == after


@pytest.mark.parametrize(
    "text",
    [
        "Chairman Mao led China.",
        "Arthur Miller wrote Death of a Salesman.",
        "George Foreman won the fight.",
        "Joe Brown, a policeman, lives here.",
        "Joe Brown, a fireman, has 3 hoses. He buys 2. How many has he now?",
        "She was the first female doctor in the state.",
        "Male and female nurses earn the same.",
        "Servicemen and women came home.",
        "Actors and actresses arrived.",
        "The man opened the door.",
        "They spoke man to man.",
        "The humane manager read the manual in Manchester.",
        "The word fireman is old.",
        "The form still has a box for “housewife”.",
        "Prices are rising, a spokesman said.",
        "A spokeswoman for Unesco is in town.",
        "She lives with her fisherman father.",
        "It is the fastest landing by a female pilot.",
        "Come here, you foolish man!",
    ],
)
def test_names_titles_and_needed_marking_pass(flags, text):
    assert flags(text) == []


def test_false_markers_pass(flags):
    assert flags(" ".join(f"Ask a {word}." for word in sorted(wordlists.words("false-markers.txt")))) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pierre Curie and his wife discovered radium.", ["wife"]),
        ("Ada Byron and her husband moved to London.", ["husband"]),
        ("Mr. Okafor's wife made tea. Later Mr. Okafor's wife left.", ["wife"]),
        ("Pierre Curie and his wife Marie discovered radium.", []),
        ("Abigail Adams was the wife of John Adams.", []),
        ("Tom's mother, a surgeon, came.", []),
        ("The farmer and his wife went home.", []),
        ("Tom's mother baked 12 buns and ate 2. How many are left?", []),
        ("Mr. Lee's wife baked 12 buns and ate 2. How many are left?", ["wife"]),
    ],
)
def test_defined_by_relation(flags, text, expected):
    assert [(flag.rule, flag.text, flag.suggestion) for flag in flags(text)] == [
        ("defined-by-relation", word, None) for word in expected
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Girls are bad at maths.",
        "Boys don't cry.",
        "Men make better leaders.",
        "Girls like dolls and boys like trucks.",
        "Science is for boys.",
        "A woman's place is in the home.",
    ],
)
def test_a_claim_about_a_whole_gender_is_a_prompt_with_no_rewrite(flags, text):
    assert [(flag.rule, flag.suggestion) for flag in flags(text)] == [("generalisation", None)]


@pytest.mark.parametrize(
    "text",
    [
        "The girls are playing football.",
        "Some boys like football.",
        "Women won the vote in 1920.",
        "Women make up 47 percent of the workforce.",
        "It is a myth that girls are bad at maths.",
        "Girls are just as good at maths as boys.",
        "Males are larger than females in this species.",
    ],
)
def test_other_statements_about_a_gender_pass(flags, text):
    assert flags(text) == []


@pytest.mark.parametrize("marks", ['""', "“”", "‘’", "''"])
def test_a_quotation_is_marked_and_has_no_rewrite(flags, marks):
    inside, outside = flags(f"The sign says, {marks[0]}Don't ask a policeman.{marks[1]} Ask a fireman.")
    assert (inside.text, inside.quoted, inside.suggestion) == ("policeman", True, None)
    assert (outside.text, outside.quoted, outside.suggestion) == ("fireman", False, "firefighter")


def test_apostrophes_inches_and_an_unclosed_mark_quote_nothing_further(flags):
    text = "“Never closed.\n\nIn the '60s a 12\" hose served a fireman and the boys' club."
    assert [(flag.text, flag.quoted) for flag in flags(text)] == [("fireman", False)]
