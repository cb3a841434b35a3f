import evenhand


def test_a_comparison_opens_its_flags_and_keeps_text_as_text(tmp_path, open_page, serious_violations):
    before = ["Firemen climb ladders.", "Policemen wear hats.", *["He smiled."] * 30]
    after = ["Salesmen come late. <script>alert(1)</script>", "Policemen wear hats.", *["She smiled."] * 30]
    audits = [evenhand.audit_texts(before, workers=1), evenhand.audit_texts(after, workers=1, animals=False)]
    evenhand.compare(audits, names=["old", "<i>new</i>"]).save(tmp_path)
    page = open_page(tmp_path / "report.html")
    assert page.inner_text("h1") == "<i>new</i> against old"
    summary = page.inner_text("#summary")
    assert "The setting animals differs" in summary
    assert "The female share of mentions went from 0% to 100%" in summary
    assert serious_violations(page) == []
    page.click("#summary button[title='Fixed flags']")
    assert page.locator("#drawer-list mark").all_inner_texts() == ["Firemen"]
