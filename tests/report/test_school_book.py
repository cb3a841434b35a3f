"""The report on a small reader, in which the girls do the chores and the boys do the talking."""

import re

import pytest
from lxml import html
from openpyxl import load_workbook
from playwright.sync_api import expect

import evenhand

GIRLS, BOYS = ("Mary", "Sarah", "Emma", "Alice"), ("John", "David", "Peter", "James")
LESSON = """\
# Lesson {number}

{girl} swept the yard. She washed the cups. She is tired, but she cooked the rice.

{boy} played football. He is a strong boy. He saw a female goat.

{boy}: The goat is out again, and I know just how to catch it.

{girl}: Good.

{boy}: Wait here.

{girl}: Yes.

"""


@pytest.fixture(scope="module")
def folder(cli, tmp_path_factory):
    root = tmp_path_factory.mktemp("school")
    lessons = (LESSON.format(number=n + 1, girl=GIRLS[n], boy=BOYS[n]) for n in range(4))
    (root / "reader.md").write_text("".join(lessons))
    run = cli("audit", "reader.md", "-o", "audit", "--by", "chapter", "--workers", 1, cwd=root)
    (root / "terminal.txt").write_text(run.out, encoding="utf-8")
    return root / "audit"


@pytest.fixture
def page(open_page, folder):
    return open_page(folder / "report.html")


def test_the_first_screen_and_the_terminal_say_what_is_lopsided_and_what_is_even(page, folder):
    terminal = (folder.parent / "terminal.txt").read_text(encoding="utf-8")
    for words in (
        "Girls and women do all 12 household chores.",
        "Boys and men say 60 of the 68 spoken words.",
    ):
        statement = page.locator(".statement", has_text=words)
        expect(statement).to_be_in_viewport(ratio=1)
        expect(statement.locator(".example small")).to_contain_text("Lesson")
        assert words in terminal
    expect(page.locator(".statement", has_text="chores").locator("mark.word")).to_have_text("swept")
    expect(page.locator(".even")).to_be_in_viewport(ratio=1)
    assert page.inner_text(".even") in terminal
    assert "mentions (" in page.inner_text(".even")
    assert "too few to tell" not in page.inner_text("#summary").lower()


def test_the_table_is_copied_as_a_table_and_is_in_the_workbook(page, folder):
    page.evaluate(
        "addEventListener('copy', (event) => window.copied = event.clipboardData.getData('text/html'))"
    )
    page.get_by_role("button", name="Copy the table").click()
    rows = [[cell.text for cell in row] for row in html.fromstring(page.evaluate("copied")).iter("tr")]
    assert rows[0] == ["Counted", "Female", "Male", "Unknown", "Balance"]
    table = {name: cells[:2] for name, *cells in rows}
    assert (table["Characters"], table["Turns to speak"]) == (["4", "4"], ["8", "8"])
    assert (table["Spoken words"], table["Housework"]) == (["8", "60"], ["12", "0"])
    assert {"Mentions", "People with a job or role"} <= table.keys()
    book = load_workbook(folder / "findings.xlsx")
    assert [[str(cell) for cell in row[:4]] for row in book["Counts"].values] == [row[:4] for row in rows]
    header, *people = book["People"].values
    chapters = {row[0]: row[[it.lower() for it in header].index("by chapter")] for row in people}
    assert chapters["Emma"] == "Lesson 3"


def test_spoken_words_open_onto_their_turns_where_the_speaker_can_be_corrected(page, folder):
    page.locator(".statement", has_text="spoken words").locator(".count").click()
    turns = page.locator("#drawer-list li")
    assert turns.locator("mark:not(.word)").all_inner_texts()[::2] == list(BOYS)
    expect(turns.first.locator("mark.word")).to_have_text(re.compile("^The goat.*catch it.$"))
    expect(turns.first).to_contain_text("13 words. John: male")
    turns.first.get_by_role("button").click()
    expect(page.locator("#editor-title")).to_have_text("Correct John")
    audit = evenhand.load(folder)
    assert (
        audit.with_sentences(audit.evidence.filter(measure="turns", count="female"))["sentence"][0] == "Good."
    )


@pytest.mark.parametrize(
    ("title", "word"), [("Male descriptions as strong", "strong"), ("Male acts of play", "played")]
)
def test_the_counted_word_is_marked_beside_the_person(page, title, word):
    page.locator("#doing").get_by_title(title).first.click()
    assert page.locator("#drawer-list mark.word").all_inner_texts() == [word] * 4
    assert page.locator("#drawer-list mark:not(.word)").count() == 4


def test_a_search_reads_the_text_and_not_the_labels_and_the_filters_follow_it(page):
    page.get_by_title("All mentions").click()
    page.locator("#drawer-search").fill("female")
    assert set(page.locator("#drawer-list .passage").all_inner_texts()) == {"He saw a female goat."}
    options = page.locator("#drawer select[name=Gender] option").all_inner_texts()
    assert options == ["All", "Female (0)", "Male (4)"]
    page.locator("#drawer-search").fill("male")
    expect(page.locator("#drawer-status")).to_contain_text("0 matching")


def test_a_group_too_small_to_test_is_never_said_to_show_no_difference(page):
    gist = page.locator("summary", has_text="Housework, by chapter")
    expect(gist).to_contain_text("4 too little. None has enough people to rule out chance.")
    assert "No clear difference in any" not in page.content()


def test_nothing_is_cut_off_on_a_phone_even_inside_a_dialog(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach((details) => details.open = true)")
    page.get_by_title("All mentions").click()
    page.locator("#drawer-list button").first.click()
    page.get_by_label("Same person as").check()
    beyond = page.evaluate("""() => [...document.querySelectorAll("main *, header *, dialog[open] *")]
        .filter((node) => node.getBoundingClientRect().right > 360.5 && node.checkVisibility())
        .filter((node) => !node.closest(".scroll, .unseen, nav, thead, svg, select"))
        .map((node) => node.outerHTML.slice(0, 80))""")
    assert beyond[:5] == []


def test_no_words_run_together_under_methods(page):
    text = page.inner_text("#methods")
    assert re.findall(r"[a-z)][.,;:][A-Z]\w+|[a-z],[a-z]+|[a-z]\(", text) == []
