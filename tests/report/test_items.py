import csv

import openpyxl
import pytest

import evenhand

PASSAGE = "Every year a town hires a fireman or two. The council pays for the training."
BANK = [
    ("id", "passage", "question", "rationale"),
    ("A1", PASSAGE, "Who pays for the training?", ""),
    ("A2", PASSAGE, "Maria bakes 12 buns. How many does she keep?", "A pupil should check his answer."),
    ("A3", "", "<b>Tom</b> is a nurse. He washes the dishes. What is 2 + 2?", ""),
    ("A4", PASSAGE, "How often does the town hire?", ""),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    with (folder / "bank.csv").open("w", newline="") as file:
        csv.writer(file).writerows(BANK)
    evenhand.audit(folder / "bank.csv", workers=1).save(folder / "out")
    return folder / "out"


@pytest.fixture(scope="module")
def rows(folder):
    header, *cells = openpyxl.load_workbook(folder / "findings.xlsx")["Items"].values
    return {row[0]: dict(zip(header, row, strict=True)) for row in cells}


def test_each_item_has_a_row_with_its_people_and_what_they_do(rows):
    assert list(rows) == ["A1", "A2", "A3", "A4"]
    assert rows["A2"]["People"] == "Maria (female) in question; pupil (anyone) in rationale"
    assert (rows["A2"]["Female"], rows["A2"]["Male"], rows["A3"]["Male"]) == (1, 0, 1)
    assert rows["A2"]["What they do"] == "Maria: bakes 12 buns"
    assert rows["A3"]["What they do"] == "Tom: nurse, washes the dishes"


def test_a_rationale_is_flagged_in_its_own_column(rows):
    assert rows["A2"]["Flags"] == "Generic he, “his” in rationale"


def test_a_shared_passage_is_flagged_once_and_names_its_items(rows):
    assert [row["Number of flags"] for row in rows.values()] == [1, 1, 0, 0]
    assert rows["A1"]["Flags"] == "Marked term, “fireman” in passage"
    assert "shared by items A1, A2, A4." in rows["A1"]["Reasons"]
    assert [row["Shares the passage of"] for row in rows.values()] == [None, "A1", None, "A1"]


def test_the_page_has_the_same_rows_and_can_hide_those_without_flags(folder, open_page, serious_violations):
    page = open_page(folder / "report.html")
    shown = page.locator("#items tbody tr:visible")
    assert shown.count() == 4
    assert "bakes 12 buns" in shown.nth(1).inner_text()
    assert serious_violations(page) == []
    page.get_by_label("Only items with flags").check()
    assert [text.split()[0] for text in shown.all_inner_texts()] == ["A1", "A2"]
