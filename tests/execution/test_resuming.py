import os
import shutil
import signal
import sqlite3
from contextlib import closing, suppress

import pytest

import evenhand
from evenhand.english import assets
from evenhand.workflows.audit import labelling

KEPT = ".evenhand-work/kept.sqlite"


@pytest.fixture
def folder(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "audit")


def kept(folder):
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"file:{folder / KEPT}?mode=ro", uri=True)) as database,
    ):
        return database.execute("SELECT count(*) FROM kept WHERE scope = 'labels'").fetchone()[0]
    return 0


def test_a_revision_redoes_the_changed_file_only(cli, book, folder, tmp_path, labelled, assert_same):
    revised = shutil.copytree(book, tmp_path / "book")
    (revised / "7.md").write_text("# Chapter 7\n\nMaria Lopez rested. She was tired.")
    (revised / "8.md").rename(revised / "80.md")
    (revised / "9.md").unlink()

    run = cli("audit", revised, "-o", folder, "--by", "file")

    assert [text[-14:] for text in labelled] == ["She was tired."]
    assert "Reused the earlier work on 9" in run.out
    assert kept(folder) == 23
    assert_same(folder, evenhand.audit(revised, by="file"))


@pytest.mark.parametrize("change", [{"method": "paper"}, {"name_guess": False}, {"allow": "policemen"}, {}])
def test_other_settings_or_models_reuse_nothing(book, folder, labelled, monkeypatch, change):
    if not change:
        monkeypatch.setattr(assets, "versions", lambda: {"evenhand": "0", "resolver": "another"})
        monkeypatch.setattr(labelling, "_build", labelling._build.__wrapped__)
    evenhand.audit(book / "1.md", output=folder, **change)
    assert len(labelled) == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_carries_on(cli, book, unbroken, tmp_path, started, until, labelled, assert_same, stop):
    out = tmp_path / "out"
    earlier = evenhand.audit(book / "1.md", output=out)
    with started("audit", book, "-o", out, "--workers", 2 if stop == signal.SIGINT else 1) as process:
        until(lambda: kept(out) > 3)
        os.killpg(process.pid, signal.SIGSTOP)
        refusals = [cli("audit", book, "-o", out), cli("report", out)]
        os.killpg(process.pid, stop)
        os.killpg(process.pid, signal.SIGCONT)
        said = process.communicate()[1]

    assert all(run.code == 2 and "another run of Evenhand is using" in run.err for run in refusals)
    assert process.returncode != 0
    assert said.strip() == ("Stopped. The same command carries on." if stop == signal.SIGINT else "")
    assert_same(out, earlier)
    labelled.clear()
    assert cli("audit", book, "-o", out).code == 0
    assert len(labelled) <= 20
    assert_same(out, unbroken)


@pytest.mark.parametrize("room", [100, 60_000])
def test_a_full_disk_loses_nothing(cli, book, unbroken, tmp_path, assert_same, files_of_at_most, room):
    out = tmp_path / "out"
    earlier = evenhand.audit(book / "1.md", output=out)
    with files_of_at_most(room):
        run = cli("audit", book, "-o", out)
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert "free space" in run.err
    assert_same(out, earlier)
    assert_same(evenhand.audit(book, output=out), unbroken)


def test_damaged_work_is_done_again(book, unbroken, folder, assert_same):
    (folder / KEPT).write_bytes((folder / KEPT).read_bytes()[:5000])
    assert_same(evenhand.audit(book, output=folder), unbroken)


def test_a_document_that_fails_is_listed_and_tried_again(
    cli, book, unbroken, tmp_path, monkeypatch, assert_same
):
    label = labelling.label

    def failing(segment, settings):
        if "1805" in segment.document.text:
            raise MemoryError
        return label(segment, settings)

    with monkeypatch.context() as patch:
        patch.setattr(labelling, "label", failing)
        run = cli("audit", book, "-o", tmp_path)
        assert cli("check", book / "5.md").code == 2
        assert cli("audit", book / "5.md", "-o", tmp_path / "alone").code == 2
    assert run.code == 0
    assert "5.md: could not be labelled (MemoryError" in run.err
    assert evenhand.load(tmp_path).documents.height == 23
    assert_same(evenhand.audit(book, output=tmp_path), unbroken)


def test_an_unfinished_folder_says_so(cli, folder):
    (folder / "audit.json").unlink()
    assert "has not finished" in cli("report", folder).err
