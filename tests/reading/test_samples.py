"""Files that other people's programs wrote."""

import re

import pytest

from evenhand.schema.errors import EvenhandError


@pytest.mark.parametrize(
    ("name", "cause"),
    [("imagemagick-images", "OCR"), ("libreoffice-writer-password", "password"), ("multicolumn", "Latin")],
)
def test_pdfs_that_are_refused(files, shared, name, cause):
    with pytest.raises(EvenhandError, match=cause):
        files.read_paths(shared / f"data/files/{name}.pdf")


def test_pdfs_from_tex(files, shared):
    read = files.read_paths(shared / "data/files/pdflatex-outline.pdf")
    assert len(read.chapters) == 9 and read.left_out[0].kind == "contents"
    read = files.read_paths(shared / "data/files/multicolumn.pdf", include=("other-languages",))
    long = [paragraph for paragraph in read.paragraphs if len(paragraph) > 200]
    assert len(long) == 10 and all(re.fullmatch(r"[A-Z][^-]*\.", paragraph) for paragraph in long)


def test_an_anthology(files, shared):
    read = files.read_paths(shared / "data/files/childrens-literature.epub")
    assert sum(chapter[:3].isdigit() for chapter in read.chapters) == 15
    assert {part.kind for part in read.left_out} == {"contents", "references", "hidden text"}
    assert read.document.sections[-1].page.isdigit()


def test_qti_packages(files, shared):
    first, *others = files.read_paths(shared / "data/files/qti-3-shared-stimulus.zip").documents
    assert len(first.text) > 3000 and [len(other.text) < 400 for other in others] == [True, True]
    read = files.read_paths(shared / "data/files/qti-2.2-items.zip")
    assert len(read.documents) > 50
    assert all(re.search("Hebrew|Japanese", skipped.reason) for skipped in read.skipped)


def test_a_textbook_chapter_and_an_item_bank(files, shared):
    read = files.read_paths(shared / "data/us-history/chapter-05.md")
    assert not re.search(r"[<>{}*]|&#|\]\(|=\"", read.document.text)
    read = files.read_paths(shared / "data/word-problems.csv")
    assert len(read.documents) == 2305 and set(read.documents[0].metadata) == {"item", "grade", "answer"}
