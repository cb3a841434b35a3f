import shutil

import pytest

from evenhand.storage import fingerprint as fingerprints

LABELLING = "evenhand.workflows.audit.labelling"


def of_labelling():
    return fingerprints.fingerprint.__wrapped__(LABELLING, with_data=True)


def test_it_follows_what_labelling_rests_on_and_nothing_else(tmp_path, monkeypatch):
    unwanted = shutil.ignore_patterns("__pycache__", "*.onnx")
    package = shutil.copytree(fingerprints.PACKAGE, tmp_path / "evenhand", ignore=unwanted)
    monkeypatch.setattr(fingerprints, "PACKAGE", package)
    files = {"data/resolver/tokenizer.json": True, "english/cutting.py": True, "report/charts.py": False}
    before = of_labelling()
    for name, matters in files.items():
        with (package / name).open("a") as file:
            file.write("\n")
        assert (before != (before := of_labelling())) == matters, name


@pytest.mark.parametrize("library", ["onnxruntime", "tokenizers"])
def test_it_changes_with_a_librarys_version(monkeypatch, library):
    before, version = fingerprints.fingerprint(LABELLING, with_data=True), fingerprints.version
    monkeypatch.setattr(fingerprints, "version", lambda name: "0" if name == library else version(name))
    assert of_labelling() != before
