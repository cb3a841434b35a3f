from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.report import drawer
from evenhand.report.drawer import Drawer, Passage

quick = settings(derandomize=True, deadline=None, max_examples=50)


@quick
@given(st.integers(0, 900), st.text("ab🌊", min_size=1, max_size=9), st.integers(0, 900))
def test_clipping_keeps_the_highlight(before, word, after):
    clipped = Passage("🌊" * before + word + "y" * after, before, before + len(word)).clipped()
    assert clipped.text[clipped.start : clipped.end] == word
    assert len(clipped.text) <= drawer.MAX_PASSAGE_CHARACTERS


@quick
@given(st.lists(st.sets(st.integers(0, 99), min_size=1), max_size=6), st.integers(6, 120))
def test_a_list_shows_only_its_own_passages_within_the_budget(picks, budget):
    sources = [[Passage(f"{name}{number}", 0, 1) for number in range(100)] for name in "ab"]
    lists = Drawer()
    counts = [lists.count("", sources[index % 2], sorted(rows)) for index, rows in enumerate(picks)]
    with mock.patch.object(drawer, "MAX_PASSAGES", budget):
        data = lists.data()
    assert len(data["passages"]) <= budget
    for index, (count, rows) in enumerate(zip(counts, picks, strict=True)):
        listed = data["lists"][count.key]
        shown = {data["pool"][data["passages"][row][0]] for row in listed["rows"]}
        wanted = {sources[index % 2][row].text for row in rows}
        assert count.value == listed["total"] == len(rows)
        assert shown and shown <= wanted
        assert shown == wanted or sum(map(len, picks)) > budget
