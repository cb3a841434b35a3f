"""Playwright cannot drive firefox-esr, so a script in a copy of the page uses it and prints what it saw."""

import json
import os
import shutil
import subprocess

import pytest

import evenhand

PREFERENCES = 'user_pref("browser.dom.window.dump.enabled", true);\n'
LISTEN = '<script>const errors = []; addEventListener("error", ({message}) => errors.push(message))</script>'
USE = """<script>addEventListener("load", () => {
  const find = (selector) => document.querySelector(selector), seen = {errors};
  try {
    seen.headline = find(".headline").textContent;
    seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
    find(".hero .count").click();
    seen.marks = [...document.querySelectorAll("#drawer[open] mark")].map((mark) => mark.textContent);
    find("#drawer-list button").click();
    find("#editor [value=nonbinary]").click();
    find("#editor .primary").click();
    seen.status = find("#save-status").textContent;
  } finally {
    dump(`\\nseen ${JSON.stringify(seen)}\\n`);
  }
})</script>"""


def test_a_number_opens_and_a_person_is_corrected_in_firefox(audited, tmp_path):
    firefox = shutil.which("firefox-esr")
    if not firefox:
        pytest.skip("firefox-esr is not on PATH")
    page = tmp_path / "report.html"
    report = (audited / "report.html").read_text("utf-8")
    page.write_text(
        report.replace("<body>", f"<body>{LISTEN}", 1).replace("</body>", f"{USE}</body>"), "utf-8"
    )
    (tmp_path / "user.js").write_text(PREFERENCES)
    # Firefox quits once it has taken the screenshot.
    options = ["--headless", "--offline", "--profile", tmp_path, "--screenshot", tmp_path / "page.png"]
    run = subprocess.run(
        [firefox, *options, page.as_uri()],
        env={**os.environ, "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=600,
        check=True,
    )
    (seen,) = (json.loads(line[5:]) for line in run.stdout.splitlines() if line.startswith("seen "))
    audit = evenhand.load(audited)
    assert seen.pop("headline") in audit.findings["statement"]
    assert seen == {
        "errors": [],
        "overflow": 0,
        "marks": audit.mentions.filter(gender="female")["text"].to_list(),
        "status": "1 new correction, not saved",
    }
