import random
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

import evenhand
from evenhand.workflows.audit import labelling

PEOPLE = [("Maria Lopez", "She", "her"), ("Henry Marlow", "He", "his"), ("Alice Okafor", "She", "her")]
THINGS = ["boat", "garden", "bridge", "school", "market", "mill"]

# Short batches, so that a small book keeps several workers busy.
PROGRAM = """
import signal
import evenhand.cli, evenhand.execution
signal.signal(signal.SIGINT, signal.default_int_handler)  # a run in the background starts without it
evenhand.execution.BATCH_CHARACTERS = 100
evenhand.cli.main()
"""


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    """Twenty-four short chapter files."""
    folder, chance = tmp_path_factory.mktemp("book"), random.Random(0)
    for number in range(1, 25):
        scenes = [
            f"{name} built a {chance.choice(THINGS)} in {1800 + number}. {subject} sold it to {owner} cousin."
            for name, subject, owner in chance.sample(PEOPLE, 2)
        ]
        text = "\n\n".join([f"# Chapter {number}", *scenes, "The town needs more policemen."])
        (folder / f"{number}.md").write_text(text)
    return folder


@pytest.fixture(scope="session")
def unbroken(book, tmp_path_factory):
    """The folder of an audit of the book that nothing disturbed."""
    folder = tmp_path_factory.mktemp("unbroken")
    assert evenhand.audit(book, output=folder, workers=1).mentions.height > 100
    return folder


@pytest.fixture
def labelled(monkeypatch):
    """The texts that this process gives to the models."""
    texts, label = [], labelling.label
    monkeypatch.setattr(
        labelling,
        "label",
        lambda segment, *rest: texts.append(segment.document.text) or label(segment, *rest),
    )
    return texts


@pytest.fixture(scope="session")
def started():
    """Runs the command line as a process group of its own."""

    @contextmanager
    def start(*arguments):
        command = [sys.executable, "-c", PROGRAM, *map(str, arguments)]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
            try:
                yield process
            finally:
                process.kill()

    return start


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        deadline = time.monotonic() + 180
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return found

    return wait
