import json
from xml.etree import ElementTree

import pytest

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
