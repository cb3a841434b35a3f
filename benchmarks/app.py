"""How quickly the app answers in Chromium, on a copy of a saved audit.

    python benchmarks/app.py AUDIT
    python benchmarks/app.py AUDIT --screenshots docs     remakes the pictures of docs/guide.md instead

Each time is a median, from the key or the click until the page is painted. It is given by the clock, as a
share of what `evenhand report` takes on the same audit in the same run, and as the processor time of
the server and the page together, which other work on the machine hardly changes.
"""

import argparse
import shutil
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from report import OFFLINE, VIEWPORT, seconds

import evenhand
from evenhand.app.server import running

EARLIER_CORRECTIONS = 200


@contextmanager
def opened(folder):
    """A tab, and a function that shows one of the audit's screens in it."""
    with running(folder.parent) as guard, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport=VIEWPORT)
        page.set_default_timeout(300_000)
        page.goto(guard.address)
        yield page, lambda screen: page.goto(f"http://127.0.0.1:{guard.port}/audits/{folder.name}/{screen}")


def steps(folder, page, show):
    """Each name, with what to do and the arguments to do it with."""

    def decide(key):
        page.keyboard.press(key)
        page.wait_for_selector("body:not([aria-busy])")
        assert not page.inner_text("#alert")

    def open_mention(number):
        page.evaluate("(at) => (panel.close(), document.querySelectorAll('a.mention')[at].click())", number)
        page.wait_for_selector("#panel[open]")

    yield "Open the first chapter, loading the audit", show, ["read"]
    chapters = range(1, min(page.locator("[name=chapter] option").count(), 8) + 1) or [1]
    yield "Open another chapter", show, [f"read?chapter={number}" for number in chapters]
    yield "Open a mention", open_mention, range(3)
    show("flags")
    yield "Settle a flag, and show the next", decide, "ddd"
    show("cast")
    page.keyboard.press("j")
    yield "Correct a person, and show the new numbers", decide, "nnnnn"
    named = evenhand.load(folder).people.filter("named").tail(EARLIER_CORRECTIONS)["name"]
    evenhand.Review(folder).amend([{"action": "gender", "target": name, "value": "female"} for name in named])
    decide("n")
    yield f"The same, after {len(named)} corrections", decide, "nnnnn"
    yield "Open the whole result after a correction", show, ["result"]


def measure(folder):
    print(f"{evenhand.load(folder).documents['words'].sum():,} words")
    start = time.perf_counter()
    evenhand.remeasure(folder)
    whole = time.perf_counter() - start
    print(f"{'evenhand report':45} {whole:5.2f} s")
    with opened(folder) as (page, show):

        def timed(action, argument):
            before = time.process_time()
            elapsed, in_page = seconds(page, action, argument)
            return elapsed, time.process_time() - before + in_page

        for name, action, arguments in steps(folder, page, show):
            clock, processor = np.median(list(map(partial(timed, action), arguments)), axis=0)
            print(f"{name:45} {clock:5.2f} s  {clock / whole:4.2f}  {processor:5.2f} s of CPU", flush=True)


def photograph(folder, into):
    with opened(folder) as (page, show):
        for screen, height in (("read", 720), ("cast", 560)):
            page.set_viewport_size({"width": 1200, "height": height})
            show(screen)
            if screen == "read":  # past the title page
                with page.expect_navigation():
                    page.keyboard.press("]")
            page.screenshot(path=into / f"app-{screen}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("audit", type=Path)
    parser.add_argument("--screenshots", type=Path, help="the folder to save them in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as shelf:
        folder = shutil.copytree(arguments.audit, Path(shelf, arguments.audit.name))
        if arguments.screenshots:
            photograph(folder, arguments.screenshots)
        else:
            measure(folder)


if __name__ == "__main__":
    main()
