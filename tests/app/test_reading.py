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
