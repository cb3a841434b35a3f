from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.app.marking import _runs

SPANS = st.lists(
    st.tuples(st.integers(0, 39), st.integers(1, 12)), unique_by=lambda span: span[0], max_size=6
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(SPANS, SPANS, SPANS)
def test_marks_that_overlap_in_any_way_leave_the_text_whole_and_each_within_reach(people, flagged, said):
    text = "".join(chr(0x100 + number) for number in range(40))
    mentions, flags, turns = (
        [{"start": a, "end": a + b} for a, b in sorted(it)] for it in (people, flagged, said)
    )
    runs = list(_runs(text, 0, 40, mentions, flags, turns))
    assert "".join(piece.text for run in runs for piece in run.pieces) == text
    assert {run.mention["start"] for run in runs if run.mention} == {start for start, _ in people}
    assert sorted(flag["start"] for run in runs for flag in run.flags) == [flag["start"] for flag in flags]
    assert [turn for run in runs for turn in run.turns] == turns
