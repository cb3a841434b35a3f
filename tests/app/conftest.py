"""One server, one tab and one small book serve every test, since each is slow to start."""

import json
import shutil
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import evenhand
from evenhand.app.server import running

PATIENCE = 120_000
BOOK = """\
# The harbour

Mrs. Ada Okafor keeps the lighthouse. She climbs the stairs each night.
Mr. Tomas Reyes sails at dawn. He mends his nets and he sells his fish.

The sign 🌊🌊 made Mrs. Okafor laugh. Captain Hale waited by the gate.
We hung a lantern, and the lantern ran out of oil.

Every town needs a policeman. We lack the manpower.

Mr. Reyes wrote `</script><script>window.hacked = 1</script><img src=x onerror="window.hacked = 2">` twice.

# The market

Mr. Ivo Brandt sells apples at the market. He counts his coins.
Miss Lena Voss paints the stalls, and she sings as she works. Ask any chairman for advice.
"""


@pytest.fixture(scope="package")
def first_audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    (folder / "harbour.md").write_text(BOOK, encoding="utf-8")
    evenhand.audit(folder / "harbour.md", output=folder / "audit", workers=1)
    return folder / "audit"


@pytest.fixture(scope="package")
def shelf(tmp_path_factory):
    return tmp_path_factory.mktemp("shelf")


@pytest.fixture(scope="package")
def server(shelf):
    with running(shelf) as guard:
        yield guard


@pytest.fixture
def folder(first_audit, shelf, request):
    """A copy of the book's audit on the shelf, for this test alone."""
    return shutil.copytree(first_audit, shelf / request.node.name.removeprefix("test_")[:40])


@pytest.fixture(scope="package")
def tab(browser, server):
    expect.set_options(timeout=PATIENCE)
    context = browser.new_context()
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    page.goto(server.address)
    yield page
    context.close()


@pytest.fixture
def visit(tab, server):
    """Opens a screen, and fails the test on a fault in a script, a breach of policy or an outside request."""
    home, problems = f"http://127.0.0.1:{server.port}/", []
    listeners = {
        "console": lambda message: (
            "Content Security Policy" in message.text and problems.append(message.text)
        ),
        "pageerror": lambda error: problems.append(str(error)),
        "request": lambda request: home not in request.url and problems.append(request.url),
    }
    tab.set_viewport_size({"width": 1280, "height": 800})
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(folder=None, screen=""):
        tab.goto(f"{home}audits/{folder.name}/{screen}" if folder else home)
        return tab

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


@pytest.fixture(scope="package")
def press():
    """Goes to a control with the Tab key alone, and presses it."""

    def reach(page, name, key="Enter"):
        called = """() => {
            const it = document.activeElement;
            const name = it.ariaLabel ?? (it.labels?.[0] ?? it).innerText;
            return it.matches("a, button, input, select, summary") ? name : "";
        }"""
        for _ in range(120):
            if page.evaluate(called).strip().startswith(name):
                return page.keyboard.press(key) if key else None
            page.keyboard.press("Tab")
        raise AssertionError(f"the Tab key never reaches {name!r}")

    return reach


@pytest.fixture(scope="package")
def ask(server):
    """A request as a script would make it, with the key unless told otherwise. It follows no redirect."""
    cookie = f"evenhand-{server.port}={server.address.partition('=')[2]}"

    def send(path, body=None, method=None, headers=(), is_known=True):
        given = {"Cookie": cookie} if is_known else {}
        if isinstance(body, dict):
            body, given["Content-Type"] = urlencode(body), "application/x-www-form-urlencoded"
        elif isinstance(body, list):
            body, given["Content-Type"] = json.dumps(body), "application/json"
        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request(
                method or ("GET" if body is None else "POST"), path, body, given | dict(headers)
            )
            response = connection.getresponse()
            response.text = response.read().decode(errors="replace")
        return response

    return send


@pytest.fixture(scope="package")
def accessible(serious_violations):
    """Checks the screen with axe, and that it fits a phone."""

    def check(page, within=None):
        assert serious_violations(page, within) == []
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.set_viewport_size({"width": 1280, "height": 800})

    return check
