"""Measures an audit's report in Chromium: its size, and how long it takes to open and to show a count.

python benchmarks/report.py AUDIT [--screenshot docs/report.png]

Times are medians of five fresh tabs, beside a page of one line opened in the same run.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

RUNS = 5
VIEWPORT = {"width": 1280, "height": 860}
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def seconds(page, action, argument):
    start = time.perf_counter()
    action(argument)
    page.evaluate(PAINTED)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("audit", type=Path)
    parser.add_argument("--screenshot", type=Path, help="where to save the first screen")
    arguments = parser.parse_args()
    report = (arguments.audit / "report.html").resolve()

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        baseline = Path(folder, "line.html")
        baseline.write_text("<p>One line.</p>", encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        times = []
        for run in range(RUNS):
            page = browser.new_page(viewport=VIEWPORT)
            opening = [seconds(page, page.goto, path.as_uri()) for path in (baseline, report)]
            if arguments.screenshot and run == 0:
                page.screenshot(path=arguments.screenshot)
            click = seconds(page, page.evaluate, "document.querySelector('.count').click()")
            times.append((*opening, click))
            page.close()

    line, opened, clicked = map(median, zip(*times, strict=True))
    print(f"size         {report.stat().st_size / 1e6:.1f} MB")
    print(f"open         {opened:.2f} s, {opened / line:.1f} times a page of one line")
    print(f"first count  {clicked:.2f} s")


if __name__ == "__main__":
    main()
