import json
import subprocess
import sys

import polars as pl
import pytest

import evenhand
from evenhand import execution
from evenhand.workflows.audit.labelling import Labeller


def test_the_folder_keeps_the_contract(audited):
    columns = {
        "documents": {"document", "source", "text"},
        "sections": {"document", "start", "end", "heading", "page"},
        "mentions": {"document", "start", "end", "text", "kind", "person", "gender", "evidence"},
        "flags": {"document", "start", "end", "text", "rule", "message", "suggestion"},
    }
    tables = {name: pl.read_parquet(audited / f"{name}.parquet") for name in columns}
    texts = dict(tables["documents"].select("document", "text").rows())
    for name, table in tables.items():
        assert columns[name] <= set(table.columns)
        assert table.height
    for row in tables["mentions"].to_dicts() + tables["flags"].to_dicts():
        assert texts[row["document"]][row["start"] : row["end"]] == row["text"]

    summary = json.loads((audited / "audit.json").read_text())
    assert summary["format_version"] == 1
    assert summary["settings"]["by"] == ["grade_level"]
    assert {"evenhand", "spacy", "resolver"} <= set(summary["versions"])
    keys = {"measure", "group", "counts", "odds_ratio", "interval", "p_value", "verdict"}
    assert summary["findings"]
    assert all(keys <= set(finding) for finding in summary["findings"])


def test_the_summary_gives_the_counts_of_the_tables(first_run):
    run, folder = first_run
    genders = evenhand.load(folder).mentions["gender"].to_list()
    assert f"Mentions: {genders.count('female')} female, {genders.count('male')} male" in run.out
    assert str(folder / "report.html") in run.out


def test_one_bad_file_is_skipped_and_listed_everywhere(first_run):
    run, folder = first_run
    assert "skipped photo.txt" in run.err
    assert [item["source"] for item in json.loads((folder / "audit.json").read_text())["skipped"]] == [
        "photo.txt"
    ]
    assert "photo.txt" in (folder / "report.html").read_text(encoding="utf-8")


def test_metadata_never_overwrites_our_columns(cli, folder):
    item = evenhand.load(folder).documents.filter(document="007").row(0, named=True)
    assert (item["source"], item["record_source"]) == ("items.csv", "Bank A")
    assert (item["words"], item["sentences"], item["record_words"]) == (7, 2, "few")

    assert cli("report", folder, "--by", "source").code == 0
    corpus = json.loads((folder / "audit.json").read_text())["corpus"]
    assert {"by": "record_source", "group": "Bank A", "documents": 2, "sentences": 4, "words": 14} in corpus


def test_workers_change_nothing_and_a_saved_audit_loads_unchanged(audited, inputs, monkeypatch, assert_same):
    monkeypatch.setattr(execution, "BATCH_CHARACTERS", 70)
    monkeypatch.chdir(inputs)
    assert_same(evenhand.audit(".", by="grade_level", workers=2), evenhand.load(audited))


@pytest.fixture
def no_slow_work(monkeypatch):
    monkeypatch.setattr(
        Labeller, "__call__", lambda *_, **__: pytest.fail("refused only after the slow work")
    )


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["missing.md"], "missing.md"),
        (["photo.txt"], "photo.txt"),
        (["items.csv", "--by", "year"], "grade_level"),
        (["items.csv", "--cluster-by", "year"], "--cluster-by year"),
        (["items.csv", "--text-column", "stem"], "stem"),
        (["pier.md", "--include", "jokes"], "jokes"),
        (["pier.md", "--enable", "generic-it"], "generic-it"),
        (["pier.md", "--agency-lexicon", "verbs.csv"], "verbs.csv"),
        (["pier.md", "--corrections", "fixes.csv"], "fixes.csv"),
        (["pier.md", "--config", "none.toml"], "none.toml"),
        (["pier.md", "--workers", "0"], "workers"),
        (["pier.md", "-o", "."], "not an audit"),
        (["pier.md", "-o", "pier.md/out"], "is a file"),
    ],
)
def test_bad_input_gets_one_line_at_once(cli, inputs, tmp_path, no_slow_work, arguments, message):
    run = cli("audit", "-o", tmp_path / "out", *arguments, cwd=inputs)
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert message in run.err
    assert not (tmp_path / "out").exists()


def test_an_empty_folder_and_an_unclear_text_column_are_named(cli, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "two.csv").write_text(
        "monday,tuesday\nAnna reads a long book every day.,Tom draws a map of the town.\n"
    )
    assert "empty" in cli("audit", "empty", "-o", "out", cwd=tmp_path).err
    assert "--text-column" in cli("audit", "two.csv", "-o", "out", cwd=tmp_path).err


def test_a_text_without_people_says_so_and_flags_win_over_the_file(cli, tmp_path):
    (tmp_path / "rocks.txt").write_text("Granite is a hard rock. It forms deep under the ground.")
    (tmp_path / "evenhand.toml").write_text("name-guess = false\nanimals = false\n")
    for _ in range(2):  # the second run must read neither its own output nor the settings
        run = cli("audit", ".", "-o", "out", "--animals", "--method", "paper", cwd=tmp_path)
        assert (run.code, run.err) == (0, "")
    assert "No people were found" in run.out
    assert "no people" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8").lower()
    audit = evenhand.load(tmp_path / "out")
    assert audit.documents["document"].to_list() == ["rocks.txt"]
    assert [audit.settings[name] for name in ("name_guess", "animals", "method")] == [False, True, "paper"]
    assert set(audit.findings["verdict"]) == {"too few to tell"}


@pytest.mark.parametrize("damage", ["mentions.parquet", "audit.json"])
def test_a_damaged_audit_is_named(cli, folder, damage):
    (folder / damage).write_bytes((folder / damage).read_bytes()[:200])
    run = cli("report", folder)
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert damage in run.err


def test_strings_are_audited_unchanged_and_stand_alone():
    texts = {"a": "  # Ada sings.\r\nShe is tall. ", "b": "Ada swims. She is quick.", "c": ""}
    audit = evenhand.audit_texts(texts, metadata=[{"Grade": 1}, {"Grade": 2}, {}], by="grade")
    assert dict(audit.documents.select("document", "text").rows()) == texts
    assert audit.people.select("name", "gender").rows() == [("Ada", "female")] * 2
    finding = audit.findings.filter(measure="distribution", group="2").row(0, named=True)
    assert (finding["counts"]["female"], finding["counts"]["male"]) == (2, 0)


@pytest.mark.parametrize(
    "texts, keywords, message",
    [
        ([], {}, "nothing to audit"),
        (["Ada sings.", None], {}, "text 2 is NoneType"),
        ("Ada sings.", {"metadata": [{}, {}]}, "one mapping for each"),
        ("Ada sings.", {"metod": "paper"}, "Did you mean method"),
    ],
)
def test_bad_strings_are_refused(texts, keywords, message):
    with pytest.raises(evenhand.EvenhandError, match=message):
        evenhand.audit_texts(texts, **keywords)


def test_every_public_name_imports():
    assert all(callable(getattr(evenhand, name)) for name in evenhand.__all__)


def modules_loaded_by(*arguments):
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import evenhand.cli as c; c.main()"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    return set(run.stdout.splitlines()[-1].split())


def test_help_imports_nothing_heavy():
    loaded = modules_loaded_by("--help")
    assert "typer" in loaded
    assert not loaded & {"spacy", "onnxruntime", "polars", "numpy", "scipy"}


def test_correcting_loads_no_model(folder):
    (folder / "corrections.csv").write_text("action,target,value\ngender,Robin Hale,female\n")
    loaded = modules_loaded_by("report", folder, "--corrections", folder / "corrections.csv")
    assert "polars" in loaded
    assert not loaded & {"spacy", "onnxruntime", "tokenizers"}
