import io

import docx
import pptx
import pytest

TABLE = [("header-row", "Name\n\nJob"), ("row", "Asha\n\npilot"), ("row", "Ben\n\ncook")]
ROWS = [("Name", "Job"), ("Asha", "pilot"), ("Ben", "cook")]
TURNS = ["Ben: Hi Gran!", "Gran: Come in", "Ben: Is Asha in", "Old man (smiling): No she is at work"]


def saved(file):
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# Jobs\n\nRead.\n\n- one\n- two\n\n|Name|Job|\n|-|-|\n|Asha|pilot|\n|Ben|cook|\n"),
        (
            "a.html",
            "<h1>Jobs</h1>Read.<ul><li>one<li>two</ul>"
            "<table><tr><th>Name<th>Job<tr><td>Asha<td>pilot<tr><th>Ben<td><p>cook</table>",
        ),
    ],
)
def test_markup_gives_headings_lists_and_rows(files, name, content):
    slots = files.read(name, content).slots
    assert slots == [("heading", "Jobs"), ("list-item", "one"), ("list-item", "two"), *TABLE]


def test_word_gives_headings_lists_rows_and_turns(files):
    document = docx.Document()
    document.add_heading("Jobs")
    document.add_paragraph("one", "List Bullet")
    document.add_paragraph("b) two")
    document.add_paragraph("\n".join(TURNS))
    table = document.add_table(0, 2)
    for row in ROWS:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.paragraphs[0].add_run(text).bold = row == ROWS[0]
    read = files.read("a.docx", saved(document))
    assert read.slots == [("heading", "Jobs"), ("list-item", "one"), ("list-item", "b) two"), *TABLE]
    assert read.paragraphs[3:7] == TURNS


def test_slides_give_titles_bullets_and_rows(files):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Jobs", "one\ntwo"
    table = slide.shapes.add_table(3, 2, 0, 0, 100, 100).table
    for cell, text in zip(table.iter_cells(), (text for row in ROWS for text in row), strict=True):
        cell.text = text
    slots = files.read("a.pptx", saved(deck)).slots
    assert slots == [("heading", "Jobs"), ("list-item", "one"), ("list-item", "two"), *TABLE]


def test_a_table_that_only_lays_out_a_story_has_no_rows(files, prose):
    story = "".join(f"<p>{paragraph}" for paragraph in prose(6))
    assert files.read("a.html", f"<table><tr><td>{story}<td>A boat</table>").slots == []


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_turn_to_a_line_is_a_turn_to_a_paragraph(files, name):
    assert files.read(name, "\n".join(TURNS)).paragraphs == TURNS
    wrapped = "She took down her copy of\nBirds: A Guide, and read it."
    assert files.read(name, wrapped).paragraphs == [wrapped.replace("\n", " ")]


def test_an_item_has_a_passage_options_and_feedback_each_under_its_column(files):
    rows = (
        "1,Asha flies a plane.,Who flies it?,Asha,Ben,She does\n2,Asha flies a plane.,Who waits here?,Ma,Pa,"
    )
    read = files.read("a.csv", f"id,passage,stem,A,B,Rationale\n{rows}")
    first, second = read.documents
    assert [role for role, _ in read.slots] == ["passage", "option", "option", "feedback", "option", "option"]
    assert [section.heading for section in first.sections] == ["passage", "stem", "a", "b", "rationale"]
    assert (first.passage, second.passage) == (None, ("1", "Asha flies a plane."))
    assert second.text == "Who waits here?\n\nMa\n\nPa"


def test_a_passage_is_found_when_its_holder_has_been_renamed(files):
    for name, who in (("a.csv", "Asha"), ("b.csv", "Ben")):
        files.write(
            name, f"id,passage,stem\n1,{who} flies a plane.,Who flies it?\n2,{who} flies a plane.,Is it so?"
        )
    assert files.read_paths(files.folder).documents[3].passage == ("1~2", "Ben flies a plane.")


@pytest.mark.parametrize(
    "table",
    [
        "id,question,answers\n1,Who is the cook?,a man|a woman",
        "id,question,choices\n1,Who is the cook?,a man; a woman",
        "id,question,options\n1,Who is the cook?,\"['a man', 'a woman']\"",
        "id,question,option\n1,Who is the cook?,a man\n1,Who is the cook?,a woman",
        "id,question,option\n1,Who is the cook?,a man\n,,a woman",
    ],
)
def test_options_may_share_a_cell_or_have_a_row_each(files, table):
    read = files.read("a.csv", table)
    assert read.texts == {"1": "Who is the cook?\n\na man\n\na woman"}
    assert read.slots == [("option", "a man"), ("option", "a woman")]


@pytest.mark.parametrize(
    "credit",
    [
        "* License: [CC-BY]\n* Text: amina yusuf\n* Illustration: Jo Bell\n* Language: en",
        "Written by Amina Yusuf\n\nIllustrated by Jo Bell",
        "Illustrations: Jo Bell and Amina Yusuf",
        "Created by Jo Bell, Amina Yusuf\n\nThis work is licensed under an open licence.",
    ],
)
def test_credits_are_left_out_wherever_they_stand(files, credit):
    read = files.read("a.md", f"Asha flies.\n\n{credit}\n\nBen cooks.")
    assert read.paragraphs == ["Asha flies.", "Ben cooks."]
    assert [part.kind for part in read.left_out] == ["credits"]


@pytest.mark.parametrize(
    "lesson",
    [
        "Editor: We need a story\n\nIllustrator: I can draw it",
        "Illustration: Find the cost of three pens.",
        "Mr Rao points to the words, all rights reserved, and he explains them.",
    ],
)
def test_a_lesson_about_books_is_no_credit(files, lesson):
    assert files.read("a.md", lesson).document.text == lesson
