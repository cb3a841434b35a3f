"""Measures an audit's report in Chromium: its size, and how long it takes to open and to show a count.

python benchmarks/report.py AUDIT [--screenshot docs/report.png]

Times are medians of three fresh tabs, beside a page of one line opened in the same run.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

RUNS = 3
VIEWPORT = {"width": 1280, "height": 860}
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def seconds(page, action, argument):
    """On the clock, and of the page's main thread, which other work on the machine hardly changes."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    start = time.perf_counter()
    action(argument)
    page.evaluate(PAINTED)
    elapsed = time.perf_counter() - start
    metrics = {
        metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]
    }
    session.detach()
    return elapsed, metrics["TaskDuration"]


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

    line, opened, clicked = np.median(times, axis=0)
    print(f"size         {report.stat().st_size / 1e6:.1f} MB")
    for name, (elapsed, busy) in (("open", opened), ("first count", clicked)):
        print(
            f"{name:12} {elapsed:.2f} s, {elapsed / line[0]:.1f} times the one-line page; {busy:.2f} s of CPU"
        )


if __name__ == "__main__":
    main()
