"""A corpus too large for memory is worked through in chunks, on disk. Here a chunk is a document or two."""

import errno
import gc
import json
import os
import pickle
import shutil
import tempfile

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import evenhand
from evenhand.schema import chunks
from evenhand.schema.audit import Labels
from evenhand.schema.settings import Settings
from evenhand.storage import saved_audit
from evenhand.workflows.audit import measuring

CORRECTIONS = """\
action,target,value,document
merge,A [[woman]] rang,Maria Lopez,door.md
not-a-person,Mr. Okafor,,
gender,[[Tom]] has 5,unknown,
dismiss,policemen,,roads.md
"""


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_WORDS", 60)


def twice(audited):
    """The labels of two editions, in the first of which nobody's gender is known."""
    saved = saved_audit.load(audited)
    tables = {}
    for name in chunks.TABLES:
        table = getattr(saved, name)
        draft = table.with_columns(document="draft " + pl.col("document"))
        if name == "mentions":
            unknown = {
                "gender": pl.lit("unknown"),
                "evidence": pl.lit("none"),
                "cue": pl.lit(None, pl.String),
            }
            draft = draft.with_columns(person="draft " + pl.col("person"), **unknown)
        tables[name] = pl.concat([draft, table])
    return Labels(saved.versions, skipped=[], left_out=[], **tables)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_chunks_give_the_same_audit_as_the_whole(audited, tmp_path, monkeypatch):
    labels, sheet = twice(audited), tmp_path / "corrections.csv"
    sheet.write_text(CORRECTIONS)
    monkeypatch.setattr(chunks, "_WORDS_PER_MENTION", 15)
    whole, in_chunks = tmp_path / "whole", tmp_path / "in [chunks]*"
    for folder, words in ((whole, chunks.CHUNK_WORDS), (in_chunks, 300)):
        monkeypatch.setattr(chunks, "CHUNK_WORDS", words)
        results = measuring.measure(labels, Settings(cluster_by="grade_level"), None)
        evenhand.Audit(results).correct(sheet).save(folder)
    batches = [len(list(chunk.batches())) for chunk in results.tables.chunks()]
    assert len(batches) > 1 and max(batches) > 1

    for path in whole.glob("*.parquet"):
        assert_frame_equal(*(pl.read_parquet((it / path.name).read_bytes()) for it in (whole, in_chunks)))
    for name in ("audit.json", "report.html", "findings.xlsx"):
        assert (whole / name).read_bytes() == (in_chunks / name).read_bytes()
    audit = evenhand.load(in_chunks)
    assert audit.corrections["matched"].all()
    assert audit.people.filter(name="Henry Marlow").select("gender", "documents").rows() == [("male", 2)]


def test_a_loaded_audit_outlasts_its_folder_and_leaves_nothing_behind(
    folder, tmp_path, small_chunks, monkeypatch
):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    mentions, before = pl.read_parquet(folder / "mentions.parquet"), contents(folder)
    audit = evenhand.load(folder)
    audit.save(folder)
    assert json.loads(before["audit.json"]) == json.loads((folder / "audit.json").read_bytes())
    shutil.rmtree(folder)
    pickled = pickle.dumps(audit)
    assert_frame_equal(audit.mentions, mentions)

    assert any(temporary.iterdir())
    del audit
    gc.collect()
    assert not any(temporary.iterdir())
    assert_frame_equal(pickle.loads(pickled).mentions, mentions)


@pytest.mark.parametrize("words, size", [(60, 500), (10**6, 500), (10**6, 20_000)])
def test_a_full_disk_is_explained_and_the_audit_stays(
    cli, folder, monkeypatch, files_of_at_most, words, size
):
    """The limits stop the tables between steps, the saved tables and the report."""
    monkeypatch.setattr(chunks, "CHUNK_WORDS", words)
    before = contents(folder)
    with files_of_at_most(size):
        run = cli("report", folder)
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert os.strerror(errno.EFBIG) in run.err and "free space" in run.err
    assert contents(folder) == before


@pytest.mark.parametrize("keeps_its_footer", [False, True])
def test_a_damaged_table_is_named(folder, small_chunks, keeps_its_footer):
    rest = (folder / "evidence.parquet").read_bytes()[16:] if keeps_its_footer else b""
    (folder / "evidence.parquet").write_bytes(b"PAR1 and no more" + rest)
    with pytest.raises(evenhand.EvenhandError, match=r"evidence\.parquet is missing or damaged"):
        evenhand.load(folder)


def test_chunks_give_the_same_sample_comparison_and_sentences(cli, audited, tmp_path, monkeypatch):
    results = []
    for words in (chunks.CHUNK_WORDS, 60):
        monkeypatch.setattr(chunks, "CHUNK_WORDS", words)
        sheet, audit = tmp_path / f"{words}.csv", evenhand.load(audited)
        assert cli("sample", audited, "--size", 12, "-o", sheet).code == 0
        flags = evenhand.compare([audited, audit]).flags
        results.append((sheet.read_bytes(), flags.rows(), audit.with_sentences(audit.evidence).rows()))
    assert results[0] == results[1] and all(results[0])
