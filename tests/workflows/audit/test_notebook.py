import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import evenhand

ROOT = Path(__file__).parents[3]


def test_the_example_notebook_runs_and_its_tables_agree(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path / "docs")
    names = {}
    for cell in json.loads((ROOT / "docs/notebook.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)

    findings, mentions = pl.read_csv("findings.csv"), pl.read_csv("mentions.csv")
    whole = findings.filter(pl.col("by").is_null())
    assert whole.filter(measure="distribution")["female"].item() == mentions.filter(gender="female").height
    namedness = whole.filter(measure="namedness").row(0, named=True)
    assert namedness["female"] == names["nouns"].height > 0
    assert namedness["female_rest"] == mentions.filter(gender="female", kind="name").height
    assert names["by_subject"]["mentions"].sum() == mentions.height


def test_any_table_with_a_place_gets_its_sentences(audited):
    audit = evenhand.load(audited)
    for table in (audit.mentions.reverse(), audit.flags):
        quoted = audit.with_sentences(table)
        assert quoted.drop("sentence").equals(table)
        assert quoted["sentence"].str.contains(quoted["text"], literal=True).all()
    first = audit.with_sentences(audit.people.filter(name="Maria Lopez"))
    assert first["sentence"].item() == "Maria Lopez teaches science."
    nowhere = pl.DataFrame({"document": ["school.md"], "start": [1]})
    assert audit.with_sentences(nowhere)["sentence"].item() is None
    with pytest.raises(evenhand.EvenhandError, match="document and start"):
        audit.with_sentences(audit.findings)
