"""A folder of books as one command: read on workers and once, joined to a sheet, and tabled by book."""

import io
import os

import docx
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import evenhand
from evenhand.reading import books

STORIES = {
    "kenya/Book 1.docx": "Mrs. Otieno sold her boat. She was glad.",
    "kenya/two/a.txt": "The boy ran. He fell.",
    "kenya/two/b.txt": "His aunt came.",
    "peru/Libro é.docx": "The king rode. He waved to his sister.",
    "peru/extra.txt": "She sang.",
    "peru/broken.pdf": "%PDF-1.4 and no more",
}
SHEET = """Our library
File Name;Country;Grade;Book
book 1;Kenya;3;
kenya\\two;kenya;4.0;Reader Two
LIBRO É.DOCX;Peru;3;
broken.pdf;Peru;5;
lost.pdf;Peru;5;
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    for name, text in STORIES.items():
        document, stream = docx.Document(), io.BytesIO()
        document.add_paragraph(text)
        document.save(stream)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(stream.getvalue() if name.endswith("docx") else text.encode())
    (folder / "sheet.csv").write_text(SHEET, encoding="cp1252")
    return folder


@pytest.fixture(scope="module")
def joined(cli, library, tmp_path_factory):
    output = tmp_path_factory.mktemp("joined")
    run = cli(
        "audit", ".", "-o", output, "--metadata", "sheet.csv", "--by", "country", "--workers", 1, cwd=library
    )
    assert run.code == 0, run.err
    return output, run


@pytest.fixture
def opened(monkeypatch):
    """The files that this process reads."""
    names, read = [], books.read_source
    monkeypatch.setattr(books, "read_source", lambda it, *rest: names.append(it.id) or read(it, *rest))
    return names


def test_a_sheet_joins_by_name_and_lists_what_does_not_match(joined):
    output, run = joined
    audit = evenhand.load(output)
    assert audit.documents.select("country", "grade").rows() == [
        *(("Kenya", "3"), ("Kenya", "4"), ("Kenya", "4"), (None, None), ("Peru", "3"))
    ]
    assert set(audit.findings["group"]) == {None, "Kenya", "Peru", "(none)"}
    assert audit.unmatched["name"].to_list() == ["lost.pdf", os.path.normpath("peru/extra.txt")]
    assert "lost.pdf is in sheet.csv, row 7" in run.err and "broken.pdf: is damaged" in run.err
    assert "lost.pdf" in (output / "report.html").read_text(encoding="utf-8")


def test_the_tidy_table_has_a_row_a_book_and_measure(joined):
    audit = evenhand.load(joined[0])
    assert_frame_equal(audit.by_book, pl.read_parquet(joined[0] / "by_book.parquet"))
    assert not audit.by_book.select("book", "measure", "term").is_duplicated().any()
    mentions = audit.by_book.filter(measure="distribution")
    assert mentions.select("female", "male", "words", "grade").rows() == [
        *((3, 0, 8, "3"), (1, 3, 8, "4"), (1, 0, 2, None), (1, 3, 8, "3"))
    ]
    assert (mentions["book"][1], mentions["female_share"][1]) == ("Reader Two", 0.25)


@pytest.mark.parametrize("part", [".", "peru/extra.txt"])
def test_the_tidy_table_agrees_with_the_findings(library, part):
    audit = evenhand.audit(library / part, by="source", workers=1)
    columns = ["measure", "term", "counted", "female", "male", "female_rest", "unknown", "balance"]
    found = audit.flat_findings.filter(by="source").select(pl.col("group").alias("book"), *columns)
    assert found.height > 10 and set(found.rows()) <= set(audit.by_book.select("book", *columns).rows())


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("country\nPeru\n", "no header row has the column file"),
        ("", "no header row has the column file"),
        ("file,grade\nother.pdf,3\n", "no row names any of the files"),
        ("file,grade\na.txt,3\nA.txt,4\n", "row 2 and row 3 say different things"),
    ],
)
def test_a_wrong_sheet_is_refused_before_any_reading(library, tmp_path, opened, sheet, cause):
    (tmp_path / "sheet.csv").write_text(sheet)
    with pytest.raises(evenhand.EvenhandError, match=cause):
        evenhand.audit(library, metadata_sheet=tmp_path / "sheet.csv", workers=1)
    assert not opened


def test_a_name_that_two_files_share_is_listed(tmp_path):
    for name in ("a/1.txt", "b/1.txt", "sheet.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("file,grade\n1.txt,3" if "csv" in name else "Tom: I run.\nAda: So do I.")
    audit = evenhand.audit(tmp_path, metadata_sheet=tmp_path / "sheet.csv")
    assert "fits 2 files" in audit.unmatched["reason"].item()
    assert audit.by_book.filter(measure="turns").select("female", "male").rows() == [(1, 1), (1, 1)]


def test_only_a_changed_file_is_read_again(tmp_path, opened):
    (folder := tmp_path / "in").mkdir()
    for name in "ab":
        (folder / f"{name}.txt").write_text("She ran.")
    runs = [{}, {"by": "file"}, {"include": "index"}]
    for settings, expected in zip(runs, (["a.txt", "b.txt"], ["b.txt"], ["a.txt", "b.txt"]), strict=True):
        opened.clear()
        audit = evenhand.audit(folder, output=tmp_path / "out", workers=1, **settings)
        assert opened == expected
        (folder / "b.txt").write_text("She sat.")
    assert audit.documents["text"].to_list() == ["She ran.", "She sat."]


def test_workers_read_the_files_and_change_nothing(library, opened, assert_same):
    on_workers = evenhand.audit(library, workers=2)
    assert not opened
    assert_same(on_workers, evenhand.audit(library, workers=1))


def test_a_file_that_memory_did_not_suffice_for_is_named_and_tried_again(cli, library, tmp_path, monkeypatch):
    read = books.read_source

    def short_of_memory(source, settings):
        if source.id == "a.txt":
            raise MemoryError
        return read(source, settings)

    with monkeypatch.context() as patch:
        patch.setattr(books, "read_source", short_of_memory)
        run = cli("audit", library / "kenya/two", "-o", tmp_path)
    assert run.code == 2 and "a.txt: could not be read (the computer ran out of memory)" in run.err
    assert evenhand.load(tmp_path).documents.height == 1
    assert cli("audit", library / "kenya/two", "-o", tmp_path).code == 0
    assert evenhand.load(tmp_path).documents.height == 2
