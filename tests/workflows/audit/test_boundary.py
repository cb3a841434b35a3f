"""Odd paths, arguments and folders get the right result or Evenhand's own error."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docx
import polars as pl
import pytest

import evenhand
from evenhand import measures
from evenhand.english import assets

NOT_UTF_8 = os.fsdecode(b"caf\xe9")
TEXT = "Ada sings. She is tall."


def refusal(run):
    assert (run.code, run.err.count("\n")) == (2, 1), run.err
    return run.err


@pytest.mark.parametrize("name, cause", [("loop", "link"), ("x" * 300, "shorter"), (NOT_UTF_8, "not UTF-8")])
def test_an_output_that_cannot_be_used_is_explained(cli, inputs, audited, tmp_path, name, cause):
    (tmp_path / "loop").symlink_to("loop")
    for command in (("audit", inputs), ("dictionary", "glossary.csv"), ("compare", audited, audited)):
        for output in (tmp_path / name, tmp_path / name / "inside"):
            assert cause in refusal(cli(*command, "-o", output))
    assert refusal(cli("report", tmp_path / name))
    assert list(tmp_path.iterdir()) == [tmp_path / "loop"]


def test_a_working_folder_that_is_not_utf_8_serves_for_all_but_the_output(cli, tmp_path):
    (here := tmp_path / NOT_UTF_8).mkdir()
    (here / "book.md").write_text(TEXT)
    assert "not UTF-8" in refusal(cli("audit", "book.md", "-o", "audit", cwd=here))
    assert cli("audit", "book.md", "-o", tmp_path / "audit", cwd=here).code == 0
    assert evenhand.load(tmp_path / "audit").documents["text"].item() == TEXT


def test_a_table_of_another_kind_or_another_audit_is_named(cli, folder):
    mentions = pl.read_parquet(folder / "mentions.parquet")
    for other in (pl.read_parquet(folder / "flags.parquet"), mentions.with_columns(document=pl.lit("other"))):
        other.write_parquet(folder / "mentions.parquet")
        for command in ("report", "sample", "export"):
            assert "mentions.parquet" in refusal(cli(command, folder))


def test_a_damaged_summary_is_called_damaged(cli, inputs, folder):
    (folder / "audit.json").write_text('{"format_version": 1, "ki')
    for command in (("report", folder), ("audit", inputs, "-o", folder)):
        assert "audit.json is damaged" in refusal(cli(*command))


def test_a_source_with_the_longest_name_is_exported(tmp_path):
    document = docx.Document()
    document.add_paragraph("Ask a policeman for the way.")
    document.save(source := tmp_path / f"{'é' * 125}.docx")
    audit = evenhand.audit(source)
    copies = [Path(audit.export(tmp_path / "copies")["path"].item()) for _ in range(2)]
    assert [copy.name.lstrip("é") for copy in copies] == ["-commented.docx", "-commented-2.docx"]
    assert all(copy.is_file() for copy in copies)
    with pytest.raises(evenhand.EvenhandError, match="not UTF-8"):
        audit.export(tmp_path / NOT_UTF_8)


@pytest.mark.parametrize("command", ["sample", "export", "report"])
def test_a_locked_folder_is_left_alone(cli, folder, command):
    with evenhand.locked(folder), ThreadPoolExecutor(1) as another:
        assert "another run of Evenhand" in refusal(another.submit(cli, command, folder).result())
    assert not (folder / "sample.csv").exists()
    assert cli(command, folder).code == 0


def test_a_sample_holds_no_escape_characters(tmp_path):
    evenhand.audit_texts({"a\x1b[2J": f"\x1b[31m \x9b0m \x07 {TEXT}"}).sample(tmp_path / "sample.csv")
    sheet = (tmp_path / "sample.csv").read_text(encoding="utf-8-sig")
    assert "[[She]]" in sheet
    assert sheet.replace("\n", "").isprintable()


@pytest.mark.parametrize("function", ["audit", "check", "load", "audit_dictionary", "remeasure"])
@pytest.mark.parametrize("path", [None, "", 3, b"book.md", "a\0b", "\ud800", [None]], ids=ascii)
def test_what_is_no_path_is_refused(function, path):
    with pytest.raises(evenhand.EvenhandError, match="is not a path"):
        getattr(evenhand, function)(path)


@pytest.mark.parametrize(
    "texts, message",
    [(Path("book.md"), "call `audit`"), (None, "NoneType"), ({1: TEXT, "1": TEXT}, "the id '1'")],
)
def test_what_is_no_set_of_texts_is_refused(texts, message):
    with pytest.raises(evenhand.EvenhandError, match=message):
        evenhand.audit_texts(texts)


def test_half_a_character_is_stored_and_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    parser = assets.locate_parser()  # which may lie in the real one
    monkeypatch.setattr(assets, "locate_parser", lambda: parser)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    evenhand.audit_texts({"a\ud800": TEXT}, metadata=[{"unit\ud800": "b\udc00"}], output="~/x")
    assert list(tmp_path.iterdir()) == [tmp_path / "x"]
    assert evenhand.load("~/x").documents.select("document", "unit").rows() == [("a?", "b?")]


def test_an_audit_with_corrections_measures_each_set_of_labels_once(tmp_path, monkeypatch):
    (tmp_path / "book.md").write_text(TEXT)
    (tmp_path / "corrections.csv").write_text("action,target,value\ngender,Ada,male\n")
    calls, measure = [], measures.measure
    monkeypatch.setattr(measures, "measure", lambda *given: calls.append(given) or measure(*given))
    audit = evenhand.audit(tmp_path / "book.md", corrections=tmp_path / "corrections.csv")
    assert (audit.corrections["matched"].item(), len(calls)) == (True, 2)


def test_a_run_leaves_nothing_in_a_fresh_home_but_evenhands_own(tmp_path):
    (home := tmp_path / "home").mkdir()
    if isinstance(parser := assets.locate_parser(), Path):
        shutil.copytree(parser, home / ".cache" / "evenhand" / parser.name)
    (tmp_path / "book.md").write_text(f"{TEXT}\n\nAsk a policeman.")
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_"))}
    before = set(home.rglob("*"))
    program = "import evenhand; evenhand.audit('book.md', output='audit')"
    variables = clean | {"HOME": str(home), "TMPDIR": str(home)}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=variables, check=True)
    assert set(home.rglob("*")) == before
