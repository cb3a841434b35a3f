import shutil
from zipfile import ZipFile

import openpyxl
from playwright.sync_api import expect

import evenhand


def test_flags_are_settled_by_keyboard_and_taken_away(visit, folder, accessible, press):
    page = visit(folder, "flags")
    expect(page.locator("#left")).to_have_text("3 left")
    expect(page.locator("#suggested ins")).to_have_text("police officer")
    accessible(page)
    page.keyboard.press("d")
    expect(page.locator("#left")).to_have_text("2 left")
    expect(page.locator("#latest mark")).to_have_text("policeman")
    page.keyboard.press("z")
    expect(page.locator("#flagged mark")).to_have_text("policeman")
    expect(page.locator("#left")).to_have_text("3 left")

    page.keyboard.press("a")
    expect(page.locator("#flagged mark")).to_have_text("manpower")
    page.keyboard.press("e")
    page.keyboard.type("hands")
    expect(page.locator("#words")).to_have_value("We lack the hands.")
    page.keyboard.press("Enter")
    expect(page.locator("#left")).to_have_text("1 left")
    page.keyboard.press("d")
    expect(page.locator("#step")).to_contain_text("1 accepted, 1 edited and 1 dismissed")

    press(page, "Take it away")
    expect(page.locator("h1")).to_have_text("Take it away")
    accessible(page)

    def download(button):
        with page.expect_download() as started:
            press(page, button)
        return started.value.path()

    assert "include 3 corrections" in download("Download the report").read_text(encoding="utf-8")
    with download("Download the workbook").open("rb") as file:
        assert openpyxl.load_workbook(file)["Flags"].max_row == 3
    with ZipFile(download("Download the revised files")) as archive:
        text = archive.read(next(name for name in archive.namelist() if name.startswith("harbour"))).decode()
        assert "changes.xlsx" in archive.namelist()
    assert "Every town needs a police officer. We lack the hands." in text
    assert "any chairman" in text
    assert "We lack the hands." in download("Download the corrections").read_text(encoding="utf-8")


def test_a_change_of_mind_takes_the_place_of_the_first_decision(visit, folder):
    page = visit(folder, "read")
    page.locator(".flag-link").first.click()
    for key, word in [("d", "manpower"), ("k", "policeman"), ("a", "manpower")]:
        expect(page.locator("body[aria-busy]")).to_have_count(0)
        page.wait_for_load_state()
        page.keyboard.press(key)
        expect(page.locator("#flagged mark")).to_have_text(word)
    assert evenhand.load(folder).corrections["action"].to_list() == ["accept"]


def test_it_is_compared_with_another_audit(visit, folder, first_audit, shelf, press, accessible):
    shutil.copytree(first_audit, shelf / "Earlier <edition> & co")
    evenhand.Review(folder).amend([{"action": "gender", "target": "Mr. Tomas Reyes", "value": "female"}])
    page = visit(folder, "take")
    page.select_option("[name=other]", "Earlier <edition> & co")
    press(page, "Compare")
    expect(page.locator(".title .eyebrow")).to_have_text("Comparison")
    expect(page.locator("main")).to_contain_text("Earlier <edition> & co")
    accessible(page)
    page.locator(".count").first.click()
    expect(page.locator("#drawer")).to_be_visible()
