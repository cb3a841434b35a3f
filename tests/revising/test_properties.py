"""Whatever the quoting, the markup or the runs, an edit comes out as the words that were meant."""

import csv
import html
import io
import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from evenhand.revising.cells import Placed, Refusal
from evenhand.revising.formats import open_file
from evenhand.revising.formats.runs import edit_runs, text_of
from evenhand.revising.formats.tracking import Tracker, pieces_of
from evenhand.revising.rebalancing.choosing import Option, Tally, chosen
from evenhand.revising.rebalancing.words import counterpart, gendered_words
from evenhand.schema.flags import Edit, applied

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
WORDS = st.text('ab ,"é\\', max_size=5)


@st.composite
def runs_and_edits(draw):
    runs = draw(st.lists(WORDS.filter(bool), min_size=1, max_size=5))
    length = len("".join(runs))
    ends = sorted(draw(st.sets(st.integers(0, length), min_size=1, max_size=6)))
    edits = [
        Edit(own[0], own[-1], draw(WORDS)) for own in (ends[at : at + 2] for at in range(0, len(ends), 2))
    ]
    return runs, [edit for edit in edits if edit.text or edit.start < edit.end]


def as_csv(text):
    csv.writer(written := io.StringIO()).writerows([["id", "text"], ["1", f"x{text}"]])
    return written.getvalue()


@quick
@given(runs_and_edits())
@pytest.mark.parametrize(
    ("name", "write", "read"),
    [
        ("a.csv", as_csv, lambda file: list(csv.reader(io.StringIO(file)))[1][1]),
        ("a.json", lambda text: json.dumps({"text": f"x{text}"}), lambda file: json.loads(file)["text"]),
        (
            "a.html",
            lambda text: f"x<b>{html.escape(text)}</b>",
            lambda file: etree.HTML(file).xpath("string()"),
        ),
    ],
)
def test_an_edit_survives_any_quoting(name, write, read, case):
    text, edits = "".join(case[0]), case[1]
    file = open_file(name, write(text).encode(), lambda *_: "utf-8")
    placed = [Placed(Edit(edit.start + 1, edit.end + 1, edit.text), "") for edit in edits]
    assert read(file.written({file.cells[-1]: placed} if placed else {}).decode()) == "x" + applied(
        edits, text
    )


@quick
@given(runs_and_edits(), st.booleans())
def test_tracked_changes_read_as_meant_and_can_be_rejected(case, is_authors_insertion):
    runs, edits = case
    tracker = Tracker("w", itertools.count(2))
    elements = [tracker.new("r", tracker.new("t", text=run)) for run in runs]
    paragraph = tracker.new(
        "p", *([tracker.new("ins", *elements, id=1)] if is_authors_insertion else elements)
    )
    tracker.track(paragraph, edits)
    assert "".join(text for _, text in pieces_of(paragraph)) == applied(edits, "".join(runs))
    for ours in paragraph.findall("{w}ins[@{w}author]"):
        paragraph.remove(ours)
    assert "".join(paragraph.itertext()) == "".join(runs)


@quick
@given(runs_and_edits())
def test_edited_runs_read_as_meant(case):
    elements = [Tracker("w", iter(())).new("t", text=run) for run in case[0]]
    edit_runs(elements, case[1])
    assert text_of(elements) == applied(case[1], "".join(case[0]))


@quick
@given(st.lists(st.integers(-4, 4).filter(bool), min_size=1, max_size=30))
def test_swaps_never_widen_a_gap_and_none_is_needless(people):
    whole, gap, total = Tally("distribution", None, None, None), sum(people), sum(map(abs, people))
    taken = chosen([Option(1, {whole: -2 * it}) for it in people], {whole: gap}, {whole: total})
    after = gap - 2 * sum(people[it] for it in taken)
    assert abs(after) <= abs(gap)
    assert all(abs(after + 2 * people[it]) > max(abs(after), 0.06 * total) for it in taken)


@pytest.mark.parametrize(
    ("text", "role", "meant"),
    [
        ("Mum gave her 5 pens.", "possessor", "him"),
        ("Ann gave her brother 5 pens.", "object", "his"),
        ("Ann played with her 3 friends.", "possessor", "his"),
        ("It took her an hour.", "object", "him"),
        ("The pens are his, and so on.", "possessor", "hers"),
        ("Ann gave her 3 friends a pen each.", "object", None),
        ("Ann made her work.", "possessor", None),
    ],
)
def test_her_and_his_follow_their_grammar_or_are_left(text, role, meant):
    word = next(word for word in gendered_words(text) if word[0] in ("her", "his"))
    if meant:
        assert counterpart(word, role, is_british=False) == meant
    else:
        with pytest.raises(Refusal, match="two ways"):
            counterpart(word, role, is_british=False)
