import json
from pathlib import Path

import pytest

from evenhand import EvenhandError
from evenhand.storage import folders


def write(folder, edition, names=("report.html", "charts/a.svg"), kind="audit"):
    with folders.writing(folder, kind, {"edition": edition}) as staging:
        for name in names:
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(edition)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "audit.json")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_new_result_replaces_our_files_and_keeps_the_users(tmp_path):
    write(tmp_path, "old", ["report.html", "charts/a.svg", "stale/b.svg"])
    for name in ("corrections.csv", "charts/mine.svg", "extra.xlsx"):
        (tmp_path / name).write_text("mine")

    write(tmp_path, "new", ["report.html", "extra.xlsx"])

    assert contents(tmp_path) == {
        "report.html": "new",
        "extra.xlsx": "new",
        "extra.kept-1.xlsx": "mine",
        "corrections.csv": "mine",
        "charts/mine.svg": "mine",
    }
    assert not (tmp_path / "stale").exists()


@pytest.mark.parametrize(
    "name, text",
    [
        ("notes.txt", "mine"),
        ("audit.json", '{"format_version": 1}'),
        ("audit.json", "[]"),
        ("audit.json", "{"),
    ],
)
def test_a_folder_that_is_not_an_audit_is_left_alone(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(EvenhandError, match="is damaged" if name == "audit.json" else "not an audit"):
        write(tmp_path, "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, text)]


def test_a_result_of_another_kind_is_left_alone(tmp_path):
    write(tmp_path, "old", kind="comparison")
    with pytest.raises(EvenhandError, match="holds a comparison, not an audit"):
        write(tmp_path, "new")


def test_a_newer_format_is_neither_read_nor_replaced(tmp_path):
    (tmp_path / "audit.json").write_text('{"format_version": 2}')
    for attempt in (folders.read_summary, lambda folder: write(folder, "new")):
        with pytest.raises(EvenhandError, match=r"newer Evenhand \(format 2"):
            attempt(tmp_path)


def test_a_failure_while_writing_leaves_the_earlier_result_whole(tmp_path):
    write(tmp_path, "old")
    with (
        pytest.raises(EvenhandError, match="No space left"),
        folders.writing(tmp_path, "audit", {}) as staging,
    ):
        (staging / "report.html").write_text("new")
        raise OSError(28, "No space left on device")
    assert contents(tmp_path) == {"report.html": "old", "charts/a.svg": "old"}
    assert folders.read_summary(tmp_path)["edition"] == "old"


@pytest.mark.parametrize("moves_allowed", range(3))
def test_a_swap_cut_short_at_any_point_is_finished_by_the_next_read(tmp_path, monkeypatch, moves_allowed):
    write(tmp_path, "old")
    moves, replace = iter(range(moves_allowed)), Path.replace

    def dying(self, target):
        if next(moves, None) is None:
            raise SystemExit
        return replace(self, target)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", dying)
        write(tmp_path, "new")

    assert not (tmp_path / "audit.json").exists()
    assert folders.read_summary(tmp_path)["edition"] == "new"
    assert contents(tmp_path) == {"report.html": "new", "charts/a.svg": "new"}


def test_an_edited_file_list_removes_nothing_outside_the_folder(tmp_path):
    out = tmp_path / "out"
    write(out, "old")
    (tmp_path / "book.txt").write_text("mine")
    summary = json.loads((out / "audit.json").read_text())
    (out / "audit.json").write_text(json.dumps(summary | {"files": [*summary["files"], "../book.txt"]}))
    write(out, "new")
    assert (tmp_path / "book.txt").read_text() == "mine"


def test_checking_a_folder_creates_nothing(tmp_path):
    with folders.working(tmp_path / "a" / "b", "audit"):
        pass
    assert list(tmp_path.iterdir()) == []
