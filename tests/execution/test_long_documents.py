import polars as pl
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import evenhand
from evenhand.english import assets
from evenhand.schema.documents import Document
from evenhand.workflows.audit import segments

WEATHER = "The rain fell on the fields all day, and the river rose over its banks.\n\n" * 6


def with_short_segments(patch):
    for name, size in {"LONGEST_WHOLE": 600, "SHORTEST": 250, "LONGEST": 500, "LEAD_IN": 160}.items():
        patch.setattr(segments, name, size)


@pytest.fixture
def short_segments(monkeypatch):
    with_short_segments(monkeypatch)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["word ", "End. Start ", "\n\n", "\r\n", "x" * 300, " " * 200, "é"]), max_size=60
    )
)
def test_segments_cover_any_text_once_and_are_never_long(pieces):
    text = "".join(pieces)
    with pytest.MonkeyPatch.context() as patch:
        with_short_segments(patch)
        cut = list(segments.cut(Document("d", "d", text)))
    assert "".join(segment.document.text[segment.lead_in :] for _, segment in cut) == text
    assert all(
        text.startswith(segment.document.text, offset) and len(segment) <= 760 for offset, segment in cut
    )


def test_a_book_in_segments_has_the_tables_of_the_book_read_whole(book, tmp_path, monkeypatch, labelled):
    path = tmp_path / "book.md"
    path.write_text("\n\n".join((book / f"{number}.md").read_text() for number in range(1, 9)))
    whole = evenhand.audit(path)
    with_short_segments(monkeypatch)
    in_segments = evenhand.audit(path)

    assert len(labelled) > 3
    for name in ("documents", "sections"):
        assert_frame_equal(getattr(whole, name), getattr(in_segments, name))
    # Whether a rewrite is safe is judged on more text than these tiny segments hold.
    assert_frame_equal(whole.flags.drop("safe"), in_segments.flags.drop("safe"))
    named = [audit.mentions.filter(kind="name") for audit in (whole, in_segments)]
    assert_frame_equal(
        *(table.with_columns(person=pl.col("start").min().over("person")).drop("generic") for table in named)
    )
    assert evenhand.check(path)["start"].to_list() == whole.flags["start"].to_list()


def test_a_surname_finds_its_bearer_in_another_segment(short_segments):
    scenes = [
        "Robin Hale keeps the lighthouse. She climbs it daily.\n\nMr. Bennet wrote. Mrs. Bennet read.",
        "Hale lit the lamp.",
        "Mrs. Bennet laughed.\n\nMr. Bennet sighed.",
    ]
    people = evenhand.audit_texts(f"\n\n{WEATHER * 2}".join(scenes)).people
    assert sorted(people.select("name", "gender", "mentions").rows()) == [
        ("Mr. Bennet", "male", 2),
        ("Mrs. Bennet", "female", 2),
        ("Robin Hale", "female", 3),
    ]


def test_pronouns_keep_their_person_across_a_cut(short_segments, labelled):
    audit = evenhand.audit_texts(
        "Maria Lopez came home.\n\n" + "She opened her door. She lit her lamp.\n\n" * 30
    )
    assert len(labelled) > 1
    assert audit.people.select("name", "mentions").rows() == [("Maria Lopez", 121)]


def test_an_edit_redoes_only_the_segments_around_it():
    paragraphs = [
        f"Paragraph {number} says a little about the year {number * 7}." for number in range(20_000)
    ]

    def segments_of(paragraphs):
        return {
            segment.document.text for _, segment in segments.cut(Document("d", "d", "\n\n".join(paragraphs)))
        }

    before, after = segments_of(paragraphs), segments_of([*paragraphs[:50], "A new one.", *paragraphs[50:]])
    assert len(before) > 10
    assert 1 <= len(after - before) <= 2


def test_figures_alone_are_counted_as_words_and_hold_nobody():
    audit = evenhand.audit_texts("12 + 30 = 42\n\n" * 100 + "Ada counts. She is quick.")
    assert audit.mentions["text"].to_list() == ["Ada", "She"]
    assert audit.documents["words"].item() == 305


def test_our_quicker_parser_agrees_with_spacys_own():
    text = (
        "There's no way y'all can't go.  Let's say she ain't gonna be one of those who've had it. There is."
    )
    stock = spacy.load(assets.locate_parser(), exclude=["ner"])
    columns = ["TAG", "POS", "MORPH", "LEMMA", "DEP", "HEAD"]
    for _ in range(2):
        assert assets.load_parser()(text).to_array(columns).tolist() == stock(text).to_array(columns).tolist()
