import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

import evenhand


def names(page):
    return page.locator(".cast-table .name").all_inner_texts()


def place_of(folder, text):
    mention = evenhand.load(folder).mentions.filter(text=text).row(0, named=True)
    return f"{mention['start']}-{mention['document']}"


def test_the_cast_is_settled_by_keyboard_and_the_numbers_follow(visit, folder, accessible, press):
    page = visit(folder, "cast")
    order, female = names(page), int(page.inner_text("#total-female"))
    assert order[0] == "Captain Hale"  # one mention and no gender comes before five and a title
    assert order.index("Mr. Tomas Reyes") < order.index("Mr. Ivo Brandt")
    accessible(page)

    page.keyboard.press("j")
    page.keyboard.press("f")
    expect(page.locator("#total-female")).to_have_text(str(female + 1))
    assert names(page) == order
    expect(page.locator("tr:focus .name")).to_have_text(order[1])

    page.keyboard.press("k")
    page.keyboard.press("o")
    expect(page.locator("#panel-title")).to_have_text("Captain Hale")
    page.keyboard.press("/")
    page.keyboard.type("lena")
    expect(page.locator("#candidates li")).to_have_count(1)
    press(page, "Merge into Miss Lena Voss")
    expect(page.locator(".cast-table .name")).to_have_text(order[1:])
    expect(page.locator("tr:focus .name")).to_have_text(order[1])

    page.keyboard.press("x")
    expect(page.locator(".cast-table .name")).to_have_text(order[2:])
    assert evenhand.load(folder).corrections["action"].to_list() == ["gender", "merge", "not-a-person"]
    page.keyboard.press("z")
    page.keyboard.press("z")
    expect(page.locator(".cast-table .name")).to_have_text(order)


def test_a_person_is_split_by_keyboard(visit, folder, press):
    page = visit(folder, "cast?q=reyes")
    page.keyboard.press("j")
    page.keyboard.press("o")
    expect(page.locator("#panel-title")).to_have_text("Mr. Tomas Reyes")
    page.keyboard.press("s")
    page.locator("li", has_text="Mr. Reyes wrote").get_by_role("button", name="Split here").focus()
    page.keyboard.press("Enter")
    expect(page.locator(".cast-table .name")).to_have_text(["Mr. Tomas Reyes", "Mr. Reyes"])


def test_the_reports_own_dialog_saves_at_once(visit, folder, accessible):
    page = visit(folder, "result")
    accessible(page)
    page.get_by_role("button", name="Correct Captain Hale").click()
    page.locator("#editor").get_by_label("Female").check()
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text("These counts include 1 correction")
    assert evenhand.load(folder).people.filter(name="Captain Hale")["gender"].to_list() == ["female"]
    page.locator("[data-applied]").click()
    expect(page.locator("#applied")).to_have_count(0)
    assert evenhand.load(folder).corrections.is_empty()


def test_tabs_that_correct_at_the_same_moment_lose_nothing(ask, folder):
    people = ["Mrs. Ada Okafor", "Mr. Tomas Reyes", "Captain Hale", "Mr. Ivo Brandt"]
    forms = [{"at": place_of(folder, name), "gender": "nonbinary"} for name in people]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda form: ask(f"/audits/{folder.name}/mention", form), forms))
    assert {answer.status for answer in answers} == {303}
    assert set(evenhand.load(folder).people.filter(gender="nonbinary")["name"]) == set(people)


def test_a_command_beside_the_app_loses_no_correction(ask, visit, cli, folder, tmp_path, accessible):
    def in_force():
        return set(evenhand.load(folder).corrections["target"])

    hale, brandt = (
        {"at": place_of(folder, it), "gender": "female"} for it in ("Captain Hale", "Mr. Ivo Brandt")
    )
    ask(f"/audits/{folder.name}/mention", hale)
    assert cli("report", folder).code == 0
    assert "include 1 correction" in (folder / "report.html").read_text(encoding="utf-8")

    (tmp_path / "other.csv").write_text("action,target\nnot-a-person,Miss Lena Voss\n")
    with evenhand.locked(folder):  # as a command holds it from start to end
        assert cli("report", folder, "--corrections", tmp_path / "other.csv").code == 0
        assert ask(f"/audits/{folder.name}/mention", brandt).status == 303
    assert in_force() == {"Miss Lena Voss", "Mr. Ivo Brandt"}

    page = visit(folder, "corrections")
    expect(page.locator("#notices")).to_contain_text("A command has replaced 1 correction")
    accessible(page)
    page.get_by_role("button", name="Put back").click()
    expect(page.locator("#made tbody tr")).to_have_count(3)
    assert in_force() == {"Captain Hale", "Miss Lena Voss", "Mr. Ivo Brandt"}


def test_a_stale_page_is_told_so(ask, folder):
    form = {"at": place_of(folder, "Captain Hale"), "action": "not-a-person"}
    assert ask(f"/audits/{folder.name}/mention", form).status == 303
    assert "changed meanwhile" in ask(f"/audits/{folder.name}/mention", form).text
    assert evenhand.load(folder).corrections.height == 1


def test_a_cast_list_is_brought_in_and_a_wrong_file_changes_nothing(visit, folder):
    page = visit(folder, "corrections")
    for content, where, outcome in [
        ("Name;Gender\nCaptain Hale;F\n", "#made", "is female"),
        ("action,target\nnot-a-person,Nobody Here\n", "#alert", "nothing has changed"),
        ("a,b\n1,2\n", "#alert", re.compile("^mine.csv: no header row has")),
    ]:
        page.set_input_files("[name=file]", {"name": "mine.csv", "mimeType": "", "buffer": content.encode()})
        page.get_by_role("button", name="Add the file").click()
        expect(page.locator(where)).to_contain_text(outcome)
    assert evenhand.load(folder).corrections["target"].to_list() == ["Captain Hale"]
