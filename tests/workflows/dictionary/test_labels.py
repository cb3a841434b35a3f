"""Who is a person, and what gender the definition gives them, in the styles of several dictionaries."""

import pytest

# headword, definition, gender (None for an entry that is no person), chain
KINDS = [
    ("horseman", "a man skilled in riding", "male", ["man"]),
    ("roughrider", "a horseman who breaks wild horses", "male", ["horseman", "man"]),
    ("bronco buster", "a roughrider on a ranch", "male", ["roughrider", "horseman", "man"]),
    ("horsewoman", "a woman horseman", "female", ["woman"]),
    ("diva", "A distinguished female operatic singer.", "female", ["female"]),
    ("needlewoman", "someone who sews", "neutral", []),
    ("landlady", "a landlord who is a woman", "female", ["woman"]),
    ("dowager", "the wife or widow of a peer", "female", ["wife"]),
    ("consort", "the husband or wife of a monarch", "neutral", []),
    ("performer", "a male or female entertainer", "neutral", []),
    ("votary", "a priestess or worshipper", "neutral", []),
    ("valet", "a man's personal servant", "neutral", []),
    ("misogynist", "a woman hater", "neutral", []),
    ("scold", "someone (especially a woman) who finds fault", "neutral", []),
    ("pop", "(informal) an affectionate term for a father", "male", ["father"]),
    ("naiad", "one of the daughters of a river god", "female", ["daughters"]),
    ("vestal", "In ancient Rome, a woman who tended the sacred fire.", "female", ["woman"]),
    ("bachelor", "n. A man who has not married.", "male", ["man"]),
    ("spinster", "A spinster is a woman who has not married.", "female", ["woman"]),
    ("laird", "Scottish: a gentleman owning an estate", "male", ["gentleman"]),
    ("page", "boy employed to run errands", "male", ["boy"]),
    ("stewardess", "Feminine of waiter.", "female", ["feminine"]),
    ("Levellers", "radicals who wanted a wider vote", "neutral", []),
    ("inheritor", "He who inherits.", "neutral", []),
    ("abettor", "One who abets.", "neutral", []),
    ("adept", "One fully skilled in anything.", "neutral", []),
    ("cooper", "a maker of barrels", "neutral", []),
    ("flautist", "a musician specializing in the flute", "neutral", []),
    ("enby", "a non-binary person", "nonbinary", ["non-binary"]),
    ("neutrois", "a person who is neither male nor female", "nonbinary", ["neither male nor female"]),
    ("bird", "a young woman", "female", ["woman"]),
    ("roc", "a giant bird of legend", None, None),
    ("mare", "a female horse", None, None),
    ("lioness", "the female of the lion", None, None),
    ("stew", "cook slowly in liquid", None, None),
    ("assist", "help someone who is in need", None, None),
    ("hug", "to hold a person in your arms", None, None),
    ("manly", "of or relating to a man", None, None),
    ("eggplant", "a herb native to Asia", None, None),
    ("kiloton", "one thousand tons", None, None),
    ("jury", "a group of people who give a verdict", None, None),
    ("crown", "a king's headdress", None, None),
]
OTHER_SENSES = [("bird", "an animal with wings and feathers")]
NAMES = [
    ("Hera", "the Greek goddess of marriage", "female", "root"),
    ("Shelley", "English novelist; wife of a poet (1797-1851)", "female", "root"),
    ("Sir Kim Vale", "English explorer (1850-1910)", "male", "title"),
    ("Okafor", "Nigerian chemist known for her work on dyes (1901-1980)", "female", "pronoun"),
    ("Perrin", "French soldier who married a queen and took her throne (1400-1460)", "unknown", None),
    ("Margaret Hale", "English nurse (1820-1890)", "female", "first-name"),
    ("Holt, William", "English engineer (1820-1890)", "male", "first-name"),
    ("Brandt", "German horseman (1900-1970)", "unknown", None),
    ("Nightly", "English nurse (1820-1910)", "unknown", None),
]


@pytest.fixture(scope="module")
def entries(audit_rows):
    audit = audit_rows([*(row[:2] for row in KINDS + NAMES), *OTHER_SENSES])
    return {(row["headword"], row["definition"]): row for row in audit.entries.iter_rows(named=True)}


@pytest.mark.parametrize(("headword", "definition", "gender", "chain"), KINDS, ids=[row[0] for row in KINDS])
def test_a_kind_of_person_takes_its_gender_from_the_root(entries, headword, definition, gender, chain):
    entry = entries[headword, definition]
    assert (entry["gender"], entry["chain"]) == (gender, chain)
    assert (entry["is_person"], entry["is_name"]) == (gender is not None, False)
    if chain:
        assert chain[0].startswith(definition[entry["start"] : entry["end"]].lower())


@pytest.mark.parametrize(
    ("headword", "definition", "gender", "evidence"), NAMES, ids=[row[0] for row in NAMES]
)
def test_a_named_person_takes_the_best_evidence_and_never_an_occupation(
    entries, headword, definition, gender, evidence
):
    entry = entries[headword, definition]
    assert (entry["is_name"], entry["gender"], entry["evidence"]) == (True, gender, evidence)


def test_first_names_can_be_switched_off(audit_rows):
    audit = audit_rows([row[:2] for row in NAMES], name_guess=False)
    assert "first-name" not in audit.entries["evidence"]
    assert audit.entries.filter(headword="Margaret Hale")["gender"].item() == "unknown"


def test_a_root_with_senses_that_disagree_passes_nothing_on(audit_rows):
    rows = [("horseman", "a man who rides"), ("horseman", "a person who breeds horses")]
    audit = audit_rows([*rows, ("picador", "a horseman in a bullfight")])
    assert audit.entries["gender"].to_list() == ["male", "neutral", "neutral"]


def test_definitions_that_go_round_in_a_circle_end(audit_rows):
    rows = [("rogue", "a scoundrel"), ("scoundrel", "a rogue"), ("fool", "a fool")]
    assert audit_rows(rows).entries["gender"].to_list() == ["neutral"] * 3


def test_capitals_on_every_headword_make_no_names(audit_rows):
    rows = [
        ("Treasurer", "The person who keeps the accounts."),
        ("Abbess", "The woman in charge of a convent."),
    ]
    rows += [("Monarch", "The ruler of a kingdom."), ("Zeus", "King of the Greek gods.")]
    assert audit_rows(rows).entries["is_name"].to_list() == [False, False, False, True]


def test_what_the_table_says_wins_over_inference(audit_rows):
    header = ("word", "meaning", "Part of speech", "is_person")
    rows = [
        ("mouser", "a hunter", "noun", "no"),
        ("ace", "the best", "n.", "yes"),
        ("lead", "a leader", "adj.", ""),
    ]
    assert audit_rows(rows, header).entries["is_person"].to_list() == [False, True, False]


def test_the_papers_method_uses_its_lists_and_keeps_false_markers(audit_rows):
    rows = [("star", "an actor who is famous"), ("tsar", "a king in Russia"), ("brahman", "a priest")]
    ours, theirs = (audit_rows(rows, method=method).entries for method in ("default", "paper"))
    assert ours.select("gender", "marker").rows() == [("neutral", None), ("male", None), ("neutral", None)]
    assert theirs.select("gender", "marker").rows() == [("male", None), ("neutral", None), ("neutral", "man")]
