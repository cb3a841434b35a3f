import shutil
from pathlib import Path

import pytest

# One small scene a file, so that no test rests on a link that the resolver might or might not make.
CHAPTERS = {
    "lighthouse.md": "# The Lighthouse\n\nRobin Hale keeps the lighthouse. Hale watches the weather.",
    "pier.md": "Henry Marlow built the pier. He chose the timber. His wife cooked the meals.",
    "ferry.md": "Mrs. Okafor runs the ferry. Mr. Okafor sells the tickets.",
    "school.md": "Maria Lopez teaches science. She grows beans in jars.",
    "roads.md": "Every driver must carry his licence.\n\nThe town needs more policemen.",
    "door.md": "A woman rang the bell. She waited at the door.",
}

ITEMS = """\
id,Grade Level,source,words,text
007,3,Bank A,few,Tom has 3 pens. He loses one.
008,3,Bank A,few,Tom has 5 cats. He feeds them.
009,4,Bank B,many,=SUM(A1) says Anna. She adds the column.
"""


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for name, text in CHAPTERS.items():
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "items.csv").write_text(ITEMS, encoding="utf-8")
    (folder / "photo.txt").write_bytes(bytes(range(256)) * 8)
    return folder


@pytest.fixture(scope="session")
def first_run(cli, inputs, tmp_path_factory):
    """One audit of a book, an item bank and a file that is not text: the run, and its folder."""
    folder = tmp_path_factory.mktemp("audit")
    run = cli("audit", ".", "-o", folder, "--by", "Grade Level", cwd=inputs)
    assert run.code == 0, run.err
    return run, folder


@pytest.fixture(scope="session")
def audited(first_run):
    return first_run[1]


@pytest.fixture
def folder(audited, tmp_path):
    """A copy of that audit, to change."""
    return Path(shutil.copytree(audited, tmp_path / "audit"))
