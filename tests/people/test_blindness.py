"""The encoder's input is the same whichever gender a listed word states."""

import pytest

from evenhand.english import lexicon, wordlists
from evenhand.english.plurals import pluralise
from evenhand.people import encoding
from evenhand.people.parsing import parse


def seen(text):
    doc = parse(text)
    whole = encoding.Window(0, 0, len(doc))
    encoded = encoding.encoder_input(whole, encoding.token_pieces(doc), encoding.token_features(doc))
    return encoded.ids.tolist(), encoded.features.tolist()


def given_away(frame, pairs):
    """One parse of all the sentences is quick. Only a failure looks for the pairs at fault."""
    if (
        len({str(seen(" ".join(frame.format(word) for word in side))) for side in zip(*pairs, strict=True)})
        == 1
    ):
        return []
    return [pair for pair in pairs if seen(frame.format(pair[0])) != seen(frame.format(pair[1]))] or [
        "together"
    ]


@pytest.mark.parametrize("form", [str, str.title, pluralise])
def test_nouns(form):
    pairs = [[form(word.strip("()")) for word in pair] for pair in lexicon.noun_pairs()]
    assert given_away("We met the {} there.", pairs) == []


@pytest.mark.parametrize("frame", ["{} Weber came.", "We met {} Weber.", "We met {}. Weber."])
def test_titles(frame):
    titles = [title for gender, *row in wordlists.rows("titles.tsv") if gender != "unknown" for title in row]
    assert given_away(frame, [(title.capitalize(), "Mr") for title in titles]) == []


def test_local_terms():
    terms = lexicon.local_terms().items()
    pairs = [
        (word.capitalize(), term.meaning.title()) for (word, _), term in terms if term.gender != "unknown"
    ]
    assert given_away("We met {} Weber.", [pair for pair in pairs if pair[0] != "Mama"]) == []


def test_pronouns():
    assert seen("He said his aunt hurt him and blamed himself. It is his.") == seen(
        "She said her uncle hurt her and blamed herself. It is hers."
    )


def test_a_word_that_states_no_gender_is_seen():
    assert seen("We met the nurse.") != seen("We met the pilot.")
    assert seen("I miss the bus.") != seen("I count the bus.")
