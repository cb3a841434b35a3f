import contextlib
import io
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright
from polars.testing import assert_frame_equal

import evenhand

ROOT = Path(__file__).parent.parent
TABLES = ("documents", "sections", "mentions", "flags", "findings", "evidence", "people", "skipped")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@dataclass
class Run:
    code: int
    out: str
    err: str


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data that lies beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the outside data in ../shared")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Runs the real `main` in this process, so that tests share the loaded models."""
    from evenhand.cli import main

    def run(*arguments, stdin=b"", cwd="."):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        streams = [io.TextIOWrapper(io.BytesIO(start), encoding="utf-8") for start in (data, b"", b"")]
        code = 0
        with (
            mock.patch.multiple(sys, stdin=streams[0], stdout=streams[1], stderr=streams[2]),
            mock.patch.object(sys, "argv", ["evenhand", *map(str, arguments)]),
            contextlib.chdir(cwd),
        ):
            try:
                main()
            except SystemExit as stop:
                code = stop.code or 0
        for stream in streams[1:]:
            stream.flush()
        return Run(code, *(stream.buffer.getvalue().decode() for stream in streams[1:]))

    return run


@pytest.fixture(scope="session")
def assert_same():
    def check(one, other):
        one, other = (
            side if isinstance(side, evenhand.Audit) else evenhand.load(side) for side in (one, other)
        )
        for name in TABLES:
            assert_frame_equal(getattr(one, name), getattr(other, name), check_exact=True)

    return check


@pytest.fixture(scope="session")
def files_of_at_most():
    """Stands for a full disk."""

    @contextlib.contextmanager
    def limited(size):
        resource = pytest.importorskip("resource")
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture(scope="session")
def serious_violations():
    # "region" is among the slowest rules, and what it finds is never serious.
    options = {"resultTypes": ["violations"], "rules": {"region": {"enabled": False}}}
    summarised = """async ([within, options]) => (await axe.run(within ?? document, options)).violations
        .filter((found) => ["serious", "critical"].includes(found.impact))
        .map((found) => [found.id, found.nodes.slice(0, 3).map((node) => node.html)])"""

    def violations(page, within=None):
        if not page.evaluate("'axe' in window"):
            page.evaluate(Axe().axe_script)
        return page.evaluate(summarised, [within, options])

    return violations
