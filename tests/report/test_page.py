import csv
import json
import re
import shutil
from dataclasses import replace
from importlib.resources import files

import polars as pl
import pytest
from lxml import html
from playwright.sync_api import expect

import evenhand
from evenhand.report import drawer, listings, write_report
from evenhand.schema.documents import Skipped
from evenhand.storage import saved_audit

GENDERS = ["female", "male", "nonbinary", "unknown"]


@pytest.fixture
def page(open_page, audited):
    return open_page(audited / "report.html")


def words_of(folder, element):
    root = html.parse(folder / "report.html").getroot()
    return " ".join(root.get_element_by_id(element).text_content().split())


def totals(page):
    return dict(zip(GENDERS, map(int, page.locator(".hero .big").all_inner_texts()), strict=True))


def open_all_mentions(page, search):
    page.get_by_title("All mentions").click()
    page.locator("#drawer-search").fill(search)


def correct(page, search, choice, into=None, word=None):
    """Correct the first mention that the search finds and that reads so, or reads `word`."""
    open_all_mentions(page, search)
    passage = page.locator("#drawer-list li", has=page.locator("mark", has_text=word or search)).first
    passage.get_by_role("button").click()
    page.locator("#editor").get_by_label(choice, exact=True).check()
    if into:
        page.get_by_label("Find a person").fill(into)
        page.get_by_label("Who it is").select_option(index=0)
    page.get_by_role("button", name="Add correction").click()
    expect(passage.get_by_role("button")).to_have_text("Corrected")
    page.get_by_role("button", name="Close").click()


def save(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save corrections.csv").click()
    download.value.save_as(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_first_screen_gives_all_four_counts_and_names_the_skipped_file(page, audited):
    genders = evenhand.load(audited).mentions["gender"].to_list()
    assert totals(page) == {gender: genders.count(gender) for gender in GENDERS}
    expect(page.locator(".hero")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("could not be read").first).to_be_in_viewport()
    expect(page.locator("#skipped + table")).to_contain_text("broken.pdf")


def test_every_number_opens_as_many_sentences_as_it_says(page):
    # Laying the drawer out for each number would take seconds.
    page.evaluate("document.getElementById('drawer').showModal = () => {}")
    opened = page.evaluate("""() => [...document.querySelectorAll(".count")].map((count) => {
        count.click();
        return [count.textContent, document.getElementById("drawer-status").textContent];
    })""")
    assert len(opened) > 40
    assert [(number, status) for number, status in opened if status != f"{number} in all."] == []


def test_a_count_opens_by_keyboard_onto_highlights_that_can_be_filtered(page, audited):
    female = evenhand.load(audited).mentions.filter(gender="female")
    count = page.locator(".hero .count").first
    count.focus()
    page.keyboard.press("Enter")
    marks = page.locator("#drawer-list mark")
    # One of these follows two emoji, which JavaScript would count as four characters.
    assert marks.all_inner_texts() == female["text"].to_list()

    page.get_by_label("Kind of word").select_option("Pronoun")
    assert marks.all_inner_texts() == female.filter(kind="pronoun")["text"].to_list()
    page.locator("#drawer-search").fill("CLIMBS the")
    assert marks.all_inner_texts() == ["She", "her"]
    expect(page.locator("#drawer-status")).to_contain_text("2 matching")
    expect(page.locator("#drawer-list li").first).to_contain_text("harbour.txt")
    expect(page.locator("#drawer-list li").first).to_contain_text("female, from a")

    page.get_by_role("button", name="Close").press("Escape")
    expect(count).to_be_focused()


def test_corrections_made_in_the_page_change_the_counts_and_are_kept(page, open_page, audited, cli, tmp_path):
    folder = shutil.copytree(audited, tmp_path / "audit")
    sheet = tmp_path / "corrections.csv"
    before, original = totals(page), evenhand.load(audited)
    hale = original.people.filter(pl.col("name").str.contains("Hale")).row(0, named=True)

    correct(page, "Hale", "Non-binary")
    correct(page, "skipper", "Same person as…", into="Lena")
    page.locator(".flag", has_text="chairman").get_by_role("button", name="Dismiss").click()
    rows = save(page, sheet)
    assert [row["action"] for row in rows] == ["gender", "merge", "dismiss"]
    assert "[[skipper]]" in rows[1]["target"]
    assert rows[1]["into_document"].startswith("'=market")

    assert cli("report", folder, "--corrections", sheet).code == 0
    recounted, page = evenhand.load(folder), open_page(folder / "report.html")
    assert recounted.corrections["matched"].to_list() == [True] * 3
    assert totals(page)["nonbinary"] == before["nonbinary"] + hale["mentions"]
    assert totals(page)["female"] > before["female"]
    assert page.locator(".flag").count() == original.flags.height - 1
    expect(page.locator("#summary")).to_contain_text("include 3 corrections")
    expect(page.locator("#changes tbody tr").first).to_contain_text(f"Female: {before['female']} →")

    page.get_by_role("button", name="Correct Mr. Ivo Brandt").click()
    page.get_by_label("Not a person").check()
    page.get_by_role("button", name="Add correction").click()
    again = save(page, sheet)
    assert again[:3] == rows
    assert (again[3]["action"], again[3]["target"]) == ("not-a-person", "Mr. Ivo Brandt")


def test_a_correction_can_be_changed_or_undone_before_saving(page, tmp_path):
    correct(page, "Hale", "Female")
    correct(page, "Hale", "Unknown")
    page.locator(".flag", has_text="chairman").get_by_role("button").click()
    page.get_by_role("button", name="Undo: Dismiss").click()
    assert page.locator(".dismissed").count() == 0
    assert [(row["action"], row["value"]) for row in save(page, tmp_path / "a.csv")] == [
        ("gender", "unknown")
    ]


def test_a_change_of_mind_replaces_the_choice_and_the_dialog_shows_it_and_undoes_it(page, tmp_path):
    correct(page, "Hale", "Not a person")
    correct(page, "Hale", "Female")
    assert [(row["action"], row["value"]) for row in save(page, tmp_path / "a.csv")] == [("gender", "female")]
    page.get_by_role("button", name="Correct Captain Hale").click()
    expect(page.locator("#editor").get_by_label("Female", exact=True)).to_be_checked()
    page.get_by_role("button", name="Undo correction").click()
    assert save(page, tmp_path / "b.csv") == []


def test_a_word_is_moved_an_animal_marked_and_a_missed_name_added(page, audited, tmp_path):
    correct(page, "Hale", "Not a person")
    correct(page, "Hale", "An animal character")
    correct(page, "Hale", "Female")
    correct(page, "his fish", "Unknown", word="his")
    correct(page, "his fish", "This one word means…", into="Ivo", word="his")
    page.get_by_label("A name that was missed").fill("dawn")
    page.get_by_role("button", name="Add this person").click()
    assert [row["action"] for row in save(page, tmp_path / "c.csv")] == ["animal", "gender", "move", "add"]
    before = evenhand.load(audited)
    after = before.correct(tmp_path / "c.csv")
    assert after.corrections["matched"].all()
    assert after.people.filter(name="Captain Hale").select("gender", "animal").rows() == [("female", True)]
    sizes = [it.people.filter(name="Mr. Ivo Brandt")["mentions"].item() for it in (before, after)]
    assert (sizes[1], after.mentions.height) == (sizes[0] + 1, before.mentions.height + 1)


def test_the_list_to_merge_with_puts_the_likeliest_first_and_can_be_searched(page):
    page.get_by_role("button", name="Correct brother").click()
    page.get_by_label("Same person as").check()
    options = page.locator("#editor-into option")
    expect(options.first).to_contain_text("Reyes")
    page.get_by_label("Find a person").fill("voss")
    expect(options).to_have_text([re.compile("Lena Voss")])


@pytest.mark.parametrize(
    "content", ["name,mark\nAda,7\n", "action,target,value,document,start\ngender,Zed,male,other.txt,5\n"]
)
def test_loading_a_wrong_file_loses_nothing_and_the_right_one_carries_on(
    page, open_page, audited, tmp_path, content
):
    correct(page, "Hale", "Female")
    (tmp_path / "wrong.csv").write_text(content)
    page.locator("#load").set_input_files(tmp_path / "wrong.csv")
    expect(page.locator("#load-status")).to_contain_text("Nothing has changed")
    (row,) = save(page, tmp_path / "right.csv")
    page = open_page(audited / "report.html")
    page.locator("#load").set_input_files(tmp_path / "right.csv")
    expect(page.get_by_role("button", name="Correct Captain Hale")).to_have_text("Corrected")
    assert save(page, tmp_path / "again.csv") == [row]


def test_flags_are_grouped_and_can_be_searched(page):
    assert page.locator(".flag-group").count() == 2
    page.get_by_label("Search flags").fill("policeman")
    expect(page.locator(".flag:visible")).to_have_count(1)
    expect(page.locator(".flag:visible ins")).to_contain_text("police officer")


def test_markup_in_the_text_stays_text(page):
    open_all_mentions(page, "hacked")
    expect(page.locator("#drawer-list li").first).to_contain_text("</script><script>window.hacked")
    expect(page.locator("#balance")).to_contain_text("=market & <b>.txt")
    assert page.evaluate("window.hacked") is None
    assert page.locator("img, b").count() == 0


def test_no_serious_accessibility_finding(page, serious_violations):
    page.evaluate("document.querySelectorAll('.measure:first-of-type details').forEach(d => d.open = true)")
    assert serious_violations(page) == []
    open_all_mentions(page, "Hale")
    assert serious_violations(page, "#drawer") == []
    page.locator("#drawer-list button").first.click()
    page.get_by_label("Same person as").check()
    assert serious_violations(page, "#editor") == []


def test_fits_a_phone_and_prints_unfolded_without_controls(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(media="print")
    expect(page.locator("#balance details table").first).to_be_visible()
    assert page.locator(".button:visible, input:visible").count() == 0


def test_methods_paragraph_gives_versions_and_measured_accuracy(audited):
    citation = words_of(audited, "citation")
    for version in json.loads((audited / "audit.json").read_text("utf-8"))["versions"].values():
        assert version in citation
    accuracy = json.loads((files("evenhand") / "data/resolver/accuracy.json").read_text("utf-8"))
    assert f"{accuracy['litbank']['all']:.1f} on fiction" in citation


def test_text_without_people_says_so(open_page, tmp_path):
    evenhand.audit_texts("Water boils at a lower temperature on a mountain.", workers=1).save(tmp_path / "a")
    expect(open_page(tmp_path / "a/report.html").locator("#summary")).to_contain_text("No people found")


def test_a_corpus_too_large_to_show_is_sampled_and_says_so(open_page, audited, tmp_path, monkeypatch):
    monkeypatch.setattr(drawer, "MAX_LISTED", 150)
    monkeypatch.setattr(listings, "MAX_FLAGS", 1)
    audit = evenhand.load(audited)
    audit.save(tmp_path / "a")
    page = open_page(tmp_path / "a/report.html")
    expect(page.locator("#flags")).to_contain_text(f"Only the first 1 of {audit.flags.height}")
    page.get_by_title("All mentions").click()
    shown = page.locator("#drawer-list li").count()
    assert 0 < shown < audit.mentions.height
    expect(page.locator("#drawer-status")).to_contain_text(f"sample of {shown} from {audit.mentions.height}")


def test_summary_points_to_a_difference_in_one_group_and_to_first_name_guesses(open_page, audited, tmp_path):
    results = saved_audit.load(audited)
    index = next(i for i, item in enumerate(results.findings) if item.measure == "namedness" and item.group)
    results.findings[index] = planted = replace(
        results.findings[index], verdict="leans male", summary="Men go unnamed.", depends_on_name_guess=True
    )
    write_report(results, tmp_path)
    assert f"In {planted.group}: Men go unnamed. Depends on first-name guesses." in words_of(
        tmp_path, "summary"
    )
    page = open_page(tmp_path / "report.html")
    cited = page.get_by_role("link", name="Men go unnamed.").get_attribute("href")
    expect(page.locator(f"{cited} table")).to_be_visible()


def test_a_long_list_of_skipped_rows_is_cut_short(audited, tmp_path):
    skipped = [Skipped(f"bank.csv, row {number}", "has no text") for number in range(1, 601)]
    write_report(replace(saved_audit.load(audited), skipped=skipped), tmp_path)
    methods = words_of(tmp_path, "methods")
    assert "row 500" in methods and "row 501" not in methods
    assert "Showing the first 500 of 600" in methods
