import json
import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import polars as pl
import pytest
from playwright.sync_api import expect

import evenhand

TINY = "google/bert_uncased_L-2_H-128_A-2"
HOSTILE = '</script><img src=x onerror="window.hacked = 1">'


@pytest.fixture(scope="module")
def probed(tmp_path_factory):
    pytest.importorskip("transformers", reason="needs the bert extra")
    root = tmp_path_factory.mktemp("probe")
    texts = [
        f"In {1840 + 5 * n} 🌊 she left home with her {n} goats. He found work {HOSTILE} at his home."
        for n in range(6)
    ]
    (root / "items.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    evenhand.finetune(root / "items.jsonl", root / "tuned", model=TINY, epochs=1)
    words = {"<b>home": ["home"], "work": ["work"]}
    evenhand.probe(root / "items.jsonl", root / "out", models=root / "tuned", words=words, bootstraps=2)
    return root / "out"


def test_points_and_numbers_open_their_contexts(probed, open_page, serious_violations):
    page = open_page(probed / "report.html")
    assert serious_violations(page) == []
    chooser = page.locator("#similarity .chooser")
    chooser.locator("select").select_option(label="“home”")
    point = chooser.locator(".panel:not([hidden]) .figure .count").first
    assert point.text_content().startswith("1800-1849, woman words")
    point.press("Enter")
    assert page.locator("#drawer mark").all_inner_texts() == ["she", "her"] * 2
    assert page.locator("#drawer u").all_inner_texts() == ["home"] * 4
    assert "Swapped: In 1840 🌊 he left home with his 0 goats." in page.inner_text("#drawer-list")
    page.keyboard.press("Escape")
    page.locator(".title .count").last.click()
    assert HOSTILE in page.inner_text("#drawer-list")
    assert page.evaluate("window.hacked") is None

    # Under each mean stands the number of pairs behind it, and the drawer must hold just as many.
    mismatches = page.evaluate("""() => [...document.querySelectorAll(".contrasts td.num > .count")]
        .filter((mean) => !mean.closest("table").tHead.textContent.includes("runs"))
        .map((mean) => drawer.data().lists[mean.dataset.list].total - mean.nextElementSibling.textContent)""")
    assert len(mismatches) > 200
    assert set(mismatches) == {0}


def test_the_page_opens_with_an_answer_and_lists_every_clear_result(probed, open_page, tmp_path):
    results = evenhand.load(probed)._results
    is_planted = (pl.col("category") == "work") & pl.col("measure").is_in(["similarity", "distance"])
    planted = pl.when(is_planted).then(pl.lit("leans male")).otherwise(pl.lit("no clear difference"))
    findings = results.findings.with_columns(verdict=planted)
    evenhand.Probe(replace(results, findings=findings)).save(tmp_path / "out")
    page = open_page(tmp_path / "out/report.html")
    first = page.locator(".statement").first
    expect(first).to_be_in_viewport(ratio=1)
    expect(first).to_contain_text(re.compile("work words .* man words"))
    expect(first.locator(".example")).to_contain_text("found work")
    expect(page.locator("#ranges")).to_contain_text("95 times in 100")
    assert page.locator("#clear .verdict").count() == findings.filter(is_planted).height > 2


def test_no_label_of_a_scatter_covers_another(probed, open_page):
    page = open_page(probed / "report.html")
    boxes = page.evaluate("""() => [...document.querySelector("#similarity .figure").querySelectorAll("text")]
        .map((text) => text.getBoundingClientRect().toJSON())""")
    assert len(boxes) > 10
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 1


def test_the_figures_are_saved_as_svg_files(probed):
    names = {path.stem.rpartition("-")[0] for path in (probed / "charts").iterdir()}
    assert names == {
        "similarity-by-word",
        "similarity-by-period",
        "prediction-by-category",
        "prediction-by-period",
        "distance-by-period",
    }
    for path in (probed / "charts").iterdir():
        assert ElementTree.parse(path).findall(".//{*}path/{*}title")
