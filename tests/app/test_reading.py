from playwright.sync_api import expect

import evenhand


def test_a_mention_says_why_it_has_its_label_and_is_changed_by_keyboard(visit, folder, accessible):
    page = visit(folder, "read")
    expect(page.locator("h1")).to_have_text("The harbour")
    assert "<script>window.hacked = 1</script>" in page.inner_text("#text")
    assert page.evaluate("window.hacked") is None
    letter = "(mark) => getComputedStyle(mark, '::after').content"
    assert page.locator("#text .female").first.evaluate(letter).startswith('"F"')
    accessible(page)

    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("#why")).to_contain_text("Female, from a title (“Mrs.”)")
    accessible(page, "#panel")
    page.keyboard.press("n")
    expect(page.locator("#text .nonbinary")).to_have_count(3)
    assert evenhand.load(folder).people.filter(gender="nonbinary")["mentions"].to_list() == [3]

    page.keyboard.press("z")
    expect(page.locator("#text .nonbinary")).to_have_count(0)
    assert evenhand.load(folder).corrections.is_empty()
    page.keyboard.press("]")
    expect(page.locator("h1")).to_have_text("The market")


def test_a_selected_word_becomes_a_person(visit, folder, accessible):
    page = visit(folder, "read")
    select_second = """() => {
        const walker = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
        while (!walker.nextNode().data.includes("lantern ran"));
        const at = walker.currentNode.data.indexOf("lantern ran");
        getSelection().setBaseAndExtent(walker.currentNode, at, walker.currentNode, at + 7);
    }"""
    page.evaluate(select_second)
    page.get_by_role("link", name="Add “lantern” as a person").click()
    expect(page.locator("#panel-title")).to_have_text("Add “lantern”")
    accessible(page, "#panel")
    page.locator("#panel").get_by_role("button", name="Female").click()
    expect(page.locator("#text .female", has_text="lantern")).to_have_count(1)
    audit = evenhand.load(folder)
    assert audit.mentions.filter(text="lantern")["start"].to_list() == [
        audit.documents["text"][0].index("lantern ran")
    ]


def test_a_missed_word_is_given_to_someone_by_keyboard(visit, folder, press):
    page = visit(folder, "read")
    page.keyboard.press("+")
    expect(page.locator("#sought")).to_be_focused()
    page.keyboard.type("Lantern")
    expect(page.locator("#found a")).to_have_count(2)
    press(page, "Choose")
    expect(page.locator("#panel-title")).to_have_text("Add “lantern”")
    press(page, "Wherever", "Space")
    press(page, "Add to Mrs. Ada Okafor")
    expect(page.locator("#text .female", has_text="lantern")).to_have_count(2)
    assert evenhand.load(folder).people.filter(name="Mrs. Ada Okafor")["mentions"].to_list() == [5]


def test_a_turn_shows_its_speaker_and_is_given_to_another(visit, shelf, press, accessible):
    story = "Asha and Juma walked home.\n\n“I am tired,” said Asha.\n\nThe sun went down."
    evenhand.audit_texts(story, output=shelf / "walk", workers=1)
    page = visit(shelf / "walk", "read")
    press(page, "Speaker: Asha")
    expect(page.locator("#why")).to_contain_text("Its 3 words count for Asha")
    accessible(page, "#panel")
    press(page, "Said by Juma")
    expect(page.locator("#text .speaker")).to_have_attribute("data-called", "Juma")
    assert evenhand.load(shelf / "walk").turns["gender"].to_list() == ["male"]
    page.keyboard.press("z")
    expect(page.locator("#text .speaker")).to_have_attribute("data-called", "Asha")


def test_one_mention_is_removed_and_one_undo_brings_it_back(visit, folder):
    page, before = visit(folder, "read"), evenhand.load(folder).mentions
    page.locator("#text a", has_text="his").first.click()
    page.get_by_role("button", name="Is no person").click()
    expect(page.locator("#latest")).to_contain_text("no longer counted")
    assert evenhand.load(folder).mentions.height == before.height - 1
    page.click("#undo")
    expect(page.locator("#undo")).to_have_count(0)
    assert evenhand.load(folder).mentions.equals(before)


def test_a_text_with_nobody_in_it_says_so_on_every_screen(visit, shelf):
    evenhand.audit_texts(["The tide comes in twice a day."], output=shelf / "tide", workers=1)
    for screen, words in {
        "result": "No people found",
        "read": "Nobody here is named",
        "cast": "No individual was found",
        "flags": "No sentence was flagged",
        "corrections": "None yet",
        "take": "You have chosen no change",
    }.items():
        expect(visit(shelf / "tide", screen).locator("main")).to_contain_text(words)
