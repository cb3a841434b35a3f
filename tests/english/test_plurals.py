from evenhand.english.plurals import plural, pluralise


def test_each_kind_of_ending():
    singulars = "boy lady actress witch monarch postman human midwife son-in-law executrix"
    plurals = "boys ladies actresses witches monarchs postmen humans midwives sons-in-law executrices"
    assert [pluralise(noun) for noun in singulars.split()] == plurals.split()


def test_after_a_number():
    assert [plural(number, "entry") for number in (0, 1, 1200)] == ["0 entries", "1 entry", "1,200 entries"]
