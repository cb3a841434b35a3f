import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def open_page(browser):
    """Opens a page, and fails the test if it logs an error or asks for anything but itself."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True)
    problems = []

    def opened(path):
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: request.url != path.as_uri() and problems.append(request.url))
        page.goto(path.as_uri())
        return page

    yield opened
    context.close()
    assert problems == []


@pytest.fixture(scope="package")
def serious_violations():
    def violations(page, within=None):
        found = Axe().run(page, within).response["violations"]
        return [
            (violation["id"], [node["html"] for node in violation["nodes"][:3]])
            for violation in found
            if violation["impact"] in ("serious", "critical")
        ]

    return violations


HARBOUR = """\
The harbour

Mrs. Ada Okafor keeps the lighthouse. She climbs the stairs each night, and her brother brings the oil.
Mr. Tomas Reyes sails at dawn. He mends his nets and he sells his fish.
The sign 🌊🌊 made Mrs. Okafor laugh. Captain Hale waited by the gate.

Every town needs a policeman.

=SUM(A1:A9) shows the manpower we need.

Mr. Reyes wrote </script><script>window.hacked = 1</script><img src=x onerror="window.hacked = 2"> twice.
"""
MARKET = """\
Mr. Ivo Brandt sells apples at the market. He counts his coins.
Miss Lena Voss paints the stalls, and she sings as she works. Ask any chairman for advice.
"""


@pytest.fixture(scope="package")
def audited(cli, tmp_path_factory):
    """The audit folder of three short chapters and a file that cannot be read. Copy it before changing it."""
    root = tmp_path_factory.mktemp("report")
    book = root / "reader"
    book.mkdir()
    (book / "harbour.txt").write_text(HARBOUR, encoding="utf-8")
    (book / "=market & <b>.txt").write_text(MARKET, encoding="utf-8")
    (book / "tide.txt").write_text("The old skipper buys a pear.", encoding="utf-8")
    (book / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    run = cli("audit", "reader", "-o", "audit", "--by", "file", "--workers", 1, cwd=root)
    assert run.code == 0, run.err
    return root / "audit"
