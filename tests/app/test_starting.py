"""From dropped files to a result. Each run here is a process that loads the models, so there are few."""

from zipfile import ZipFile

from playwright.sync_api import expect

import evenhand

MEN = ("Tom", "John", "Peter", "David", "James", "Paul", "Mark", "Henry", "George", "Robert")
BANK = "Ref;Wording;Grade\n" + "".join(
    f"R{number};{name} has {number + 3} apples. He eats 2. How many does he have now?;{3 + number % 2}\n"
    for number, name in enumerate(MEN)
)
DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.getElementById("drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def choose(page, press, name, text):
    with page.expect_file_chooser() as chooser:
        press(page, "Choose files")
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": text.encode()})


def test_a_dropped_book_is_cancelled_carries_on_and_outlasts_its_tab(visit, shelf, press, accessible):
    page = visit()
    accessible(page)
    story = "# Rain\n\nMrs. Ada Okafor counts the drops. She laughs.\n\n# Index\n\ndrops, 1\n\nrain, 1, 2\n"
    page.evaluate(DROP, {"rain.md": story, "torn.pdf": "%PDF-1.4 and no more", "cover.png": "x"})
    expect(page.locator("progress[aria-label]")).to_be_visible()
    press(page, "Cancel")
    expect(page.locator("h1")).to_have_text("Stopped")
    assert not (shelf / "rain and 1 more" / "audit.json").exists()

    press(page, "Carry on")
    expect(page.locator("#running")).to_be_visible()
    accessible(page)
    page.goto("about:blank")
    visit()
    press(page, "rain and 1 more")
    expect(page.locator("#summary")).to_contain_text("could not be read")
    assert evenhand.load(shelf / "rain and 1 more").mentions["gender"].to_list() == ["female"] * 2

    press(page, "Files")
    expect(page.locator("h1")).to_have_text("What was read")
    for line in ("rain.md", "cover.png is a picture", "torn.pdf: is damaged", "Index"):
        expect(page.locator("main")).to_contain_text(line)
    accessible(page)


def test_a_bank_goes_from_its_columns_to_a_balanced_file(visit, shelf, press, accessible):
    page = visit()
    choose(page, press, "bank.csv", BANK)
    expect(page.locator("td.read").first).to_contain_text("Tom has 3 apples")
    accessible(page)
    press(page, "Each item's id", "r")
    press(page, "Audit it")
    expect(page.locator("#summary")).to_be_visible()
    audit = evenhand.load(shelf / "bank")
    assert audit.documents["document"].to_list() == [f"R{number}" for number in range(10)]
    assert audit.settings["by"] == ("grade",)

    press(page, "Swaps")
    expect(page.locator("#suggested ins").first).to_be_visible()
    page.wait_for_load_state()
    accessible(page)
    expect(page.locator("#step")).to_contain_text("closer to even within each grade.")
    kept = page.locator("#suggested del").first.inner_text()
    page.keyboard.press("d")
    expect(page.locator("#latest")).to_contain_text("will not be swapped")
    swaps = int(page.inner_text("#left").split()[0])
    for key, left in [("a", swaps - 1), ("a", swaps - 2), ("z", swaps - 1), ("a", swaps - 2)]:
        page.keyboard.press(key)
        expect(page.locator("#left")).to_have_text(f"{left} left")
    assert evenhand.load(shelf / "bank").corrections["action"].to_list() == ["keep", "swap", "swap"]
    press(page, "Take away")
    expect(page.locator("main")).to_contain_text("The 2 swaps that you chose")
    with page.expect_download() as started:
        press(page, "Download the revised files")
    with ZipFile(started.value.path()) as archive:
        text = archive.read(next(name for name in archive.namelist() if name.startswith("bank"))).decode()
    assert text.count("She eats") == 2 < swaps
    assert f"{kept} has" in text


def test_a_glossary_is_told_from_a_bank(visit, press, accessible):
    page = visit()
    choose(
        page,
        press,
        "words.csv",
        "Term,Meaning\nfireman,a man who puts out fires\nnurse,a woman who tends the sick\n",
    )
    expect(page.get_by_label("A glossary")).to_be_checked()
    press(page, "Audit it")
    expect(page.locator("#flags")).to_contain_text("fireman")
    accessible(page)
    with page.expect_navigation():
        press(page, "Take away")
    with page.expect_download() as started:
        press(page, "Download the report")
    assert "fireman" in started.value.path().read_text(encoding="utf-8")


def test_a_folder_is_taken_whole_without_its_clutter(visit, shelf, press, tmp_path):
    for name in ("unit 1/items.csv", "unit 2/items.csv", ".DS_Store", "unit 2/~$items.xlsx"):
        (path := tmp_path / "Term" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(BANK)
    page = visit()
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a folder")
    chooser.value.set_files(tmp_path / "Term")
    expect(page.locator(".sheet")).to_have_count(2)
    sources = shelf / "Term" / ".evenhand-app" / "sources"
    copies = {path.relative_to(sources).as_posix() for path in sources.rglob("*.*")}
    assert copies == {"Term/unit 1/items.csv", "Term/unit 2/items.csv"}


def test_a_bad_file_gets_its_reason_and_can_be_discarded(visit, shelf, press, accessible):
    page = visit()
    choose(page, press, "slides.key", "x")
    expect(page.locator("#refusal")).to_contain_text("slides.key is a slide format")
    choose(page, press, "broken.docx", "not a Word file")
    expect(page.locator("#problem")).to_contain_text("broken.docx: is damaged")
    accessible(page)
    press(page, "Discard")
    expect(page.locator("#drop")).to_be_visible()
    assert not list(shelf.glob("broken*"))
