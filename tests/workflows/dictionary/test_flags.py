import polars as pl
import pytest

import evenhand

# definition, rule, rewrite
PRONOUNS = [
    ("a person who pays his own way", "generic-he", "a person who pays their own way"),
    ("someone who hurts himself when he falls", "generic-he", "someone who hurts themselves when they fall"),
    ("a nurse who visits her patients", "generic-she", "a nurse who visits their patients"),
    (
        "the right of a tenant to stay in his home",
        "generic-he",
        "the right of a tenant to stay in their home",
    ),
    ("the fee that a drayer gets for his work", "generic-he", "the fee that a drayer gets for their work"),
    (
        "someone who thinks he knows everything and refuses advice",
        "generic-he",
        "someone who thinks he or she knows everything and refuses advice",
    ),
    ("He who inherits.", "generic-he", "Anyone who inherits."),
    ("a man who loves his work", None, None),
    ("a person who helps a woman with her luggage", None, None),
    ("a follower of Darwin and his ideas", None, None),
    ("a person who owns his or her home", None, None),
    ("a stag in his second year", None, None),
    ("a person who says `he did it' to escape blame", None, None),
    ("a violin made by Amati or a member of his family", None, None),
    ("money that sb gets from his employer", "generic-he", "money that sb gets from their employer"),
    ("what a bettor loses against his will", "generic-he", "what a bettor loses against their will"),
    ("an English tenant and his duties", "generic-he", "an English tenant and their duties"),
    ("the sound that a fox makes to his mate", "generic-he", "the sound that a fox makes to its mate"),
    ("a workman who owns his tools", "generic-he", "a worker who owns their tools"),
    ("a large boat; she carries goods", None, None),
    ("what someone says. He worded it well.", None, None),
    ("English poet remembered for his odes (1795-1821)", None, None),
]


@pytest.fixture(scope="module")
def pronoun_flags(audit_rows):
    rows = [
        ("Keats" if "odes" in text else f"word {number}", text) for number, (text, *_) in enumerate(PRONOUNS)
    ]
    return audit_rows([*rows, ("drayer", "someone who drives a cart")]).flags


@pytest.mark.parametrize(("definition", "rule", "rewrite"), PRONOUNS)
def test_a_pronoun_for_anyone_is_flagged_and_rewritten(pronoun_flags, definition, rule, rewrite):
    found = (
        pronoun_flags.filter(pl.col("rule") != "marked-term", definition=definition)
        .select("rule", "rewrite")
        .rows()
    )
    assert found == ([(rule, rewrite)] if rule else [])


def test_they_is_inclusive_only_when_it_means_one_person(audit_rows):
    texts = [
        "someone who shares their food",
        "a person who buys goods and sells them",
        "a person in his/her teens",
    ]
    audit = audit_rows([(f"word {number}", text) for number, text in enumerate(texts)])
    assert audit.entries["pronouns"].to_list() == ["inclusive", None, "inclusive"]


def test_the_glossary_gives_these_flags(audited):
    assert audited.flags.select("rule", "headword", "rewrite").rows() == [
        ("defined-through-counterpart", "actress", "a woman who performs in plays or films"),
        ("defined-through-counterpart", "chairwoman", "the woman in charge of a meeting"),
        ("defined-through-counterpart", "horsewoman", "a woman who rides horses well"),
        ("defined-through-counterpart", "queen", None),
        ("generic-he", "apprentice", "someone who is learning their trade from a skilled worker"),
        ("generic-he", "barrister", "a lawyer who argues cases in court, where they wear a gown"),
        ("generic-he", "wage", "the money that a worker is paid for their labour"),
        ("generic-she", "nurse", "a person trained to care for their patients"),
        ("marked-term", "actress", "actor"),
        ("marked-term", "bricklayer", "a worker who builds walls"),
        ("marked-term", "chairman", "chair"),
        ("marked-term", "chairwoman", "chair"),
        ("marked-term", "charwoman", "cleaner"),
        ("marked-term", "fisherman", "fisher"),
        ("marked-term", "foreman", "supervisor"),
        ("marked-term", "horseman", "rider"),
        ("marked-term", "horsewoman", "rider"),
        ("marked-term", "jockey", "a rider who rides in races"),
    ]


def test_offsets_locate_the_flag_and_its_fix(audited):
    for flag in audited.flags.iter_rows(named=True):
        sentence = flag["sentence"]
        assert sentence[flag["start"] : flag["end"]] == flag["text"]
        assert flag["document"] in audited.entries["entry"]
        if flag["suggestion"]:
            assert (
                sentence[: flag["fix_start"]] + flag["suggestion"] + sentence[flag["fix_end"] :]
                == flag["rewrite"]
            )


def test_rewritten_definitions_are_flagged_no_more(audited, audit_rows):
    fixable = audited.flags.filter(sentence=audited.flags["definition"]).drop_nulls("rewrite")
    fixes = dict(fixable.select("headword", "rewrite").iter_rows())
    rows = [
        (word, fixes.get(word, text))
        for word, text in audited.entries.select("headword", "definition").rows()
    ]
    left = audit_rows(rows).flags
    assert left.filter(pl.col("sentence") == pl.col("definition"))["headword"].to_list() == ["queen"]


def test_words_that_define_each_other_are_counted_but_not_flagged(audit_rows):
    audit = audit_rows([("aunt", "the wife of your uncle"), ("uncle", "the husband of your aunt")])
    assert audit.pairs.select("male_through", "female_through").rows() == [("aunt", "uncle")]
    assert audit.flags.is_empty()


def test_a_mans_word_defined_through_the_womans_is_flagged_too(audit_rows):
    audit = audit_rows([("widow", "a woman whose spouse has died"), ("widower", "a male widow")])
    assert audit.flags.select("headword", "rewrite").rows() == [("widower", "a man whose spouse has died")]


def test_a_slur_is_not_offered_as_the_neutral_word(audit_rows):
    rows = [
        ("hillman; yokel", "(offensive) a person from the hills"),
        ("madman; lunatic", "an insane person"),
        ("patrolman; flatfoot", "someone who walks a beat"),
        ("pitman; coal miner", "someone who digs coal"),
    ]
    assert audit_rows(rows).flags["suggestion"].to_list() == [None, None, "patrol officer", "coal miner"]


def test_a_word_for_anyone_defined_as_one_gender_is_listed(audit_rows):
    rows = [
        ("dentist", "A man who looks after his patients' teeth"),
        ("receptionist", "BrE a woman whose job is to greet visitors"),
        ("librarian", "a female clerk in a library"),
        ("nun", "a woman who lives in a convent"),
        ("nephew", "a boy who is your brother's child"),
        ("bachelor", "a man who has never had a wedding"),
        ("wench", "a young woman"),
        ("womanizer", "a man who has many affairs"),
    ]
    assert audit_rows(rows).flags.select("rule", "headword", "rewrite").rows() == [
        ("gendered-definition", "dentist", "A person who looks after their patients' teeth"),
        ("gendered-definition", "librarian", None),
        ("gendered-definition", "receptionist", "BrE a person whose job is to greet visitors"),
    ]


def test_a_marked_headword_is_listed_whatever_its_definition_says(audit_rows):
    rows = [
        ("dust·man /ˈdʌstmən/", "one of those who empty bins"),
        ("dinner lady", "[C] BrE works in a school kitchen"),
        ("ferryman", "a man who works a ferry"),
        ("man-hour", "an hour's work"),
        ("gentleman", "a polite man"),
        ("Irishman", "a man from Ireland"),
        ("culture", "the arts and customs of man"),
    ]
    listed = audit_rows(rows).flags["headword"].to_list()
    assert listed == ["culture", "dinner lady", "dust·man /ˈdʌstmən/", "ferryman", "man-hour"]


@pytest.mark.parametrize(
    ("cell", "senses"),
    [
        ("1 sb who teaches 2 a book of lessons", ["sb who teaches", "a book of lessons"]),
        ("[C] ① a cook ② a recipe", ["a cook", "a recipe"]),
        ("1 a car with 2 doors 2 a carriage", ["a car with 2 doors", "a carriage"]),
        ("1 of 2 equal parts", ["1 of 2 equal parts"]),
        ("a score of 1 goal to 2 goals", ["a score of 1 goal to 2 goals"]),
    ],
)
def test_numbered_senses_in_one_cell_are_told_from_quantities(audit_rows, cell, senses):
    assert audit_rows([("word", cell)]).entries["definition"].to_list() == senses


@pytest.mark.parametrize("label", ["C", "[C]", "AmE", "/ˈdɒktə/", "[C] BrE informal", "sb who is"])
def test_a_label_does_not_hide_a_person(audit_rows, label):
    assert audit_rows([("medic", f"{label} a person trained to heal")]).entries["is_person"].item()


def test_rules_can_be_disabled_and_words_allowed(glossary):
    off = ["generic-he", "defined-through-counterpart"]
    audit = evenhand.audit_dictionary(glossary, disable=off, allow=["Chairman", "workman"])
    assert set(audit.flags["rule"]) == {"generic-she", "marked-term"}
    assert {"chairman", "bricklayer", "fisherman"} & set(audit.flags["headword"]) == {"fisherman"}
    with pytest.raises(evenhand.EvenhandError, match="generic-hee"):
        evenhand.audit_dictionary(glossary, disable="generic-hee")
