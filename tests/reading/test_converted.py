"""The formats that calamine and LibreOffice read."""

import docx
import openpyxl
import pytest

from evenhand.reading.formats import converted


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_a_workbook_reads_the_same_in_an_older_or_open_format(files, saved_as, suffix):
    book = openpyxl.Workbook()
    for row in (
        ["Spring"],
        [],
        ["id", "grade", "stem"],
        [1, 3, "José ran.\n\nWhy?"],
        [2, None, "She ran far."],
    ):
        book.active.append(row)
    book.active.merge_cells("B4:B5")
    drafts = book.create_sheet("Drafts")
    drafts["A1"], drafts["A2"], drafts.sheet_state = "stem", "He sat down.", "hidden"
    book.save(path := files.folder / "a.xlsx")
    read = files.read_paths(saved_as(path, suffix))
    assert read.texts == {"1": "José ran.\n\nWhy?", "2": "She ran far."}
    assert (read.documents[1].metadata["grade"], read.documents[1].locate(0).place) == ("3", "Sheet, row 5")
    assert [(part.kind, part.words) for part in read.left_out] == [
        ("hidden sheet", 3),
        ("rows above the header", 1),
    ]


@pytest.mark.parametrize("suffix", ["odt", "rtf", "doc"])
def test_a_document_reads_the_same_in_an_older_or_open_format(files, saved_as, suffix):
    document = docx.Document()
    document.add_heading("The Harbour")
    document.add_paragraph("Zoë said, “It’s mine.”").add_run(" Tell him.").font.hidden = True
    document.save(path := files.folder / "a.docx")
    read = files.read_paths(saved_as(path, suffix))
    assert (read.paragraphs, read.chapters) == (["The Harbour", "Zoë said, “It’s mine.”"], ["The Harbour"])
    assert [(part.kind, part.words) for part in read.left_out] == [("hidden text", 2)]


def test_without_libreoffice_the_message_says_what_to_save_as(files, monkeypatch):
    monkeypatch.setattr(converted, "_program", lambda: None)
    assert "LibreOffice is installed; save it as .docx" in files.refusal("a.rtf", r"{\rtf1 She ran.}")


def test_files_under_another_formats_name(files):
    assert files.read("a.xls", "id\ttext\n1\tShe ran.\n").texts == {"1": "She ran."}
    assert files.read("a.doc", "<html><p>She ran.</p></html>").paragraphs == ["She ran."]
