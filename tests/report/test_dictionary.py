from pathlib import Path

import openpyxl
import pytest

GLOSSARY = Path(__file__).parents[1] / "workflows/dictionary" / "glossary.csv"
HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def folder(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dictionary")
    extra = f"=1+1,a person who types 😀 {HOSTILE} into his page,\nblank,,\n"
    (folder / "words.csv").write_text(GLOSSARY.read_text() + extra, encoding="utf-8")
    assert cli("dictionary", "words.csv", "-o", "out", cwd=folder).code == 0
    return folder / "out"


def test_every_count_is_visible_and_opens_as_many_entries(folder, open_page):
    page = open_page(folder / "report.html")
    counts = page.evaluate(
        """() => [...document.querySelectorAll(".count")].map((button) => {
            button.click();
            const listed = document.querySelectorAll("#drawer-list li").length;
            document.getElementById("drawer").close();
            return [button.textContent, String(listed), button.checkVisibility()];
        })"""
    )
    assert len(counts) > 50
    assert [count for count in counts if count[0] != count[1] or not count[2]] == []


def test_an_entry_shows_its_chain_of_evidence(folder, open_page):
    page = open_page(folder / "report.html")
    page.get_by_title("Gender from the entry for the main noun").click()
    assert page.locator("#drawer-list mark").all_inner_texts() == ["horseman"]
    assert "horseman → man" in page.inner_text("#drawer-list")


def test_the_users_text_stays_text(folder, open_page):
    page = open_page(folder / "report.html")
    row = page.locator("tr.flag", has_text="=1+1")
    assert HOSTILE in row.inner_text()
    assert (row.locator("mark").inner_text(), row.locator("ins").inner_text()) == ("his", "their")
    assert page.locator("img").count() == 0
    cells = [row[0] for row in openpyxl.load_workbook(folder / "findings.xlsx")["To rewrite"].iter_rows()]
    assert [cell.data_type for cell in cells if cell.value == "=1+1"] == ["s"]


def test_the_page_is_accessible_and_fits_a_phone(folder, open_page, serious_violations):
    page = open_page(folder / "report.html")
    assert "1 row or part was skipped" in page.inner_text("#summary")
    assert serious_violations(page) == []
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_dictionary_without_people_says_so(cli, tmp_path):
    (tmp_path / "a.csv").write_text("word,definition\nsaw,a tool for cutting\n")
    assert cli("dictionary", "a.csv", "-o", "out", cwd=tmp_path).code == 0
    assert "No entry here defines a person." in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("title", "marked"),
    [
        ("Words in -woman: female", ["chairwoman", "charwoman", "horsewoman"]),
        ("Generic he and she: female", ["her"]),
        (
            "Words defined through their counterpart: female, defined through their counterpart",
            ["actor", "chairman", "horseman", "king"],
        ),
    ],
)
def test_a_count_marks_the_word_that_it_counted(folder, open_page, title, marked):
    page = open_page(folder / "report.html")
    page.get_by_title(title, exact=True).first.dispatch_event("click")
    assert sorted(page.locator("#drawer-list mark").all_inner_texts()) == marked
