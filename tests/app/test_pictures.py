import runpy
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import evenhand

_PICTURES = runpy.run_path(Path(__file__).parents[1] / "pictures" / "conftest.py")
pictured = _PICTURES["pictured"]


@pytest.fixture
def folder(pictured, shelf, request):
    return shutil.copytree(pictured, shelf / request.node.name.removeprefix("test_")[:40])


def codings(folder):
    return evenhand.load(folder).pictures["coding"].to_list()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_pictures_are_coded_by_keyboard_and_each_count_opens_its_own(visit, folder, accessible):
    page = visit(folder, "pictures")
    expect(page.locator("#left")).to_have_text("4 left")
    expect(page.locator(".page-text")).to_contain_text("Asha walks to the river")
    page.wait_for_function("() => document.getElementById('picture').naturalWidth > 300")
    press(page, "g 1 f b Backspace m")
    expect(page.locator("#figures li")).to_have_text(["girl housework front", "man"])
    accessible(page)
    # Without a pause, as one types who knows the book.
    press(page, "Enter a w c")
    expect(page.locator("#left")).to_have_text("1 left")
    press(page, "n")
    expect(page.locator("h1")).to_have_text("All 4 pictures are coded")
    press(page, "z")
    expect(page.locator("#left")).to_have_text("1 left")
    first = "girl housework front; man"
    assert codings(folder) == [first, first, "woman; crowd", None, first]

    page = visit(folder, "result")
    expect(page.locator("#summary .coverage")).to_contain_text("5 pictures were found, and only 4 are coded")
    row = page.locator("#review-table tr", has_text="Figures in pictures")
    expect(row.locator(".count")).to_have_text(["4", "3"])
    row.locator(".count").last.click()
    expect(page.locator("#drawer-list .passage")).to_have_text([first.capitalize()] * 3)
    page.wait_for_function(
        "() => [...document.querySelectorAll('.thumbnail')].filter((it) => it.naturalWidth).length === 3"
    )
    accessible(page, "#drawer")


def test_a_picture_is_brought_back_and_another_is_drawn(visit, folder, accessible):
    page = visit(folder, "album?left-out=1")
    accessible(page)
    page.get_by_role("button", name="Bring back").press("Enter")
    expect(page.locator("#album")).to_have_text("There are none.")

    page.get_by_role("link", name="Draw one we missed").click()
    expect(page.locator(".region b")).to_have_count(2)
    accessible(page)
    box = page.locator("#canvas").bounding_box()
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 0.05 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 0.25 * box["height"])
    page.mouse.up()
    press(page, "Enter")
    expect(page.locator(".region b")).to_have_count(3)
    drawn = evenhand.load(folder).pictures.filter(found_as="drawn")
    assert drawn.select("page", "left", "top", "right", "bottom").rows() == [("1", 0.1, 0.05, 0.7, 0.25)]


def test_codings_from_another_edition_are_checked_one_by_one(visit, folder):
    looks = [f"p{int(look[1:], 16) ^ 0b11:036x}" for look in evenhand.load(folder).pictures["look"][1:3]]
    evenhand.Review(folder).amend([{"action": "picture", "target": it, "value": "boy"} for it in looks])
    page = visit(folder, "pictures")
    page.get_by_role("link", name="Check that nobody was redrawn").click()
    expect(page.locator("#keep")).to_be_visible()
    page.wait_for_load_state()
    press(page, "y Backspace g Enter")
    expect(page.locator("h1")).to_have_text("No carried-over coding is left to check")
    assert codings(folder)[1:3] == ["boy", "girl"]
    assert evenhand.load(folder).corrections["matched"].all()


def test_a_second_reviewer_is_compared_and_the_differences_are_settled(visit, folder, accessible, tmp_path):
    looks = evenhand.load(folder).pictures["look"]
    mine = [{"action": "picture", "target": look, "value": "girl"} for look in looks[:3]]
    evenhand.Review(folder).amend(mine)
    theirs = "".join(
        f"picture,{look},{who}\n" for look, who in zip(looks, ["girl", "boy", "man"], strict=False)
    )
    (tmp_path / "theirs.csv").write_text(f"action,target,value\n{theirs}")

    page = visit(folder, "album/share")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a blank one").click()
    assert download.value.suggested_filename.endswith("pictures.xlsx")
    page.locator("input[type=file]").set_input_files(tmp_path / "theirs.csv")
    page.get_by_role("button", name="Compare with mine").click()
    expect(page.locator("#agreement tr", has_text="female")).to_contain_text("1 of 3")
    accessible(page)
    page.get_by_role("link", name="Settle 2 differences").click()
    expect(page.locator("#left")).to_have_text("2 left")
    page.wait_for_load_state()
    press(page, "t y")
    expect(page.locator("h1")).to_have_text("No difference is left to settle")
    assert codings(folder)[:3] == ["girl", "boy", "girl"]
