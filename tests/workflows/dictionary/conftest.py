import csv
from pathlib import Path

import pytest

import evenhand

GLOSSARY = Path(__file__).with_name("glossary.csv")
WORDNET = Path("/usr/share/wordnet")


@pytest.fixture(scope="session")
def glossary():
    return GLOSSARY


@pytest.fixture(scope="session")
def audited():
    return evenhand.audit_dictionary(GLOSSARY)


@pytest.fixture(scope="session")
def audit_rows(tmp_path_factory):
    def audit(rows, header=("headword", "definition"), **settings):
        path = tmp_path_factory.mktemp("rows") / "words.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return evenhand.audit_dictionary(path, **settings)

    return audit


@pytest.fixture(scope="session")
def wordnet_folder():
    if not (WORDNET / "data.noun").exists():
        pytest.skip("needs Debian's wordnet-base")
    return WORDNET
