from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.english.cutting import best_breaks, paragraphs


def test_a_paragraph_is_preferred_to_a_sentence_and_a_sentence_to_a_word():
    text = "Mrs. Rao came. She sat.\n\nIt rained"
    assert best_breaks(text) == [text.index("It")]
    assert best_breaks(text, needed=2) == [text.index("She"), text.index("It")]
    assert best_breaks(text, high=12) == [text.index("Rao"), text.index("came")]


@settings(derandomize=True, deadline=None)
@given(st.text("Aa. \n"), st.integers(1, 12))
def test_the_pieces_are_short_and_make_up_the_text(text, longest):
    pieces = [text[start:end] for start, end in paragraphs(text, longest)]
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= longest
