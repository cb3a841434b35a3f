import zipfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def unpack():
    """Unpacks what the first release wrote, with its sources. Neither archive may ever be made again."""

    def into(folder, name="format-1.zip"):
        with zipfile.ZipFile(Path(__file__).with_name(name)) as archive:
            archive.extractall(folder)
        return folder

    return into


@pytest.fixture
def released(unpack, tmp_path):
    return unpack(tmp_path)


@pytest.fixture(scope="session")
def renewed(cli, unpack, tmp_path_factory):
    """The same folder, with the same sources audited by today's code into new-audit and new-dictionary."""
    folder = unpack(tmp_path_factory.mktemp("renewed"))
    for command in (
        "audit sources -o new-audit --by grade --corrections corrections.csv",
        "dictionary glossary.csv -o new-dictionary",
    ):
        run = cli(*command.split(), cwd=folder)
        assert run.code == 0, run.err
    return folder
