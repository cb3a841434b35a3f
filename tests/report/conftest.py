import pytest


@pytest.fixture(scope="package")
def tab(browser):
    """One for all the tests, since starting a tab takes longer than most of them do."""
    return browser.new_context(offline=True).new_page()


@pytest.fixture
def open_page(tab):
    """Opens a page in place of the last, and fails the test if it logs an error or asks for anything else."""
    problems, opened = [], []
    listeners = {
        "console": lambda message: message.type == "error" and problems.append(message.text),
        "pageerror": lambda error: problems.append(str(error)),
        "request": lambda request: request.url != opened[-1] and problems.append(request.url),
    }
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(media="screen")
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(path):
        opened.append(path.as_uri())
        # Going to the same address would be a reload, which restores the scroll and the forms.
        tab.goto("about:blank")
        tab.goto(path.as_uri())
        return tab

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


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
