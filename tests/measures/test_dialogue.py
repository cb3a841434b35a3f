from collections import Counter

import polars as pl

from evenhand.schema.findings import OF_TURNS


def test_even_turns_do_not_hide_who_says_more_and_who_begins(book):
    for _ in range(12):
        book.speak("male", words=19, opens=True)
        book.speak("female", words=1)
    book.speak(None, words=7, opens=True)
    book.measure()
    assert [book.counts(measure) for measure in OF_TURNS] == [
        {"female": 12, "male": 12, "unknown": 1},
        {"female": 12, "male": 228, "unknown": 7},
        {"male": 12, "unknown": 1},
    ]
    balances = [book.finding(measure).balance for measure in OF_TURNS]
    assert balances == ["about even", "mostly male", "mostly male"]
    for measure in OF_TURNS:
        evidence = book.evidence.filter(measure=measure)
        assert Counter(evidence["count"]) == book.counts(measure)
        assert set(evidence["start"]) <= {start for _, start, *_ in book.turns}


def test_one_long_speech_is_one_speaker_and_no_pattern(book):
    book.speak("male", words=2000, name="Caesar")
    for gender in ("female", "male") * 6:
        book.speak(gender, words=5)
    finding = book.measure().finding("spoken-words")
    assert (finding.balance, finding.leans) == ("mostly male", False)
    assert "Caesar" in finding.note


def test_the_settings_and_groups_reach_turns(book):
    book.section(chapter="One")
    book.speak("female", evidence="first-name")
    book.section(chapter="Two")
    book.speak("male", animal=True)
    book.speak(None)
    assert book.measure(animals=False, name_guess=False).counts("turns") == {"unknown": 2}
    book.measure(by=("chapter",))
    assert book.counts("turns", "One") == {"female": 1}
    assert book.counts("turns", "Two") == {"male": 1, "unknown": 1}
    assert book.measure(method="paper").evidence.filter(pl.col("measure").is_in(OF_TURNS)).is_empty()


def test_a_folder_from_before_turns_were_found_does_not_claim_that_nobody_speaks(book):
    book.add("female", acts=None)
    assert not {*OF_TURNS, "activities", "traits"} & {finding.measure for finding in book.measure().findings}
