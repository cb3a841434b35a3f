"""Cost follows content, limits hold everywhere, and a lack of memory is never the file's fault."""

import io
import tracemalloc
import zipfile

import docx
import openpyxl
import pytest
from openpyxl.styles import Font

from evenhand import reading
from evenhand.reading import markup, traversal
from evenhand.reading.formats import epub
from evenhand.reading.source import MAX_TEXT_BYTES


def saved(file):
    file.save(stream := io.BytesIO())
    return stream.getvalue()


def peak_of(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_styled_cell_in_the_last_column_costs_nothing(files):
    book = openpyxl.Workbook()
    for text in ("text", *(f"She has {n} pens." for n in range(100))):
        book.active.append([text])
    files.read("a.xlsx", plain := saved(book))
    book.active["XFD1"].font = book.active["XFD1000000"].font = Font(bold=True)
    styled = saved(book)
    before, small = peak_of(lambda: files.read("a.xlsx", plain))
    after, large = peak_of(lambda: files.read("a.xlsx", styled))
    assert after == before and large < 2 * small


def test_empty_paragraphs_are_never_parsed(files, monkeypatch):
    document = docx.Document()
    document.add_paragraph("She ran.")
    empty = b'<w:p w:rsidR="1"><w:pPr><w:jc w:val="left"/></w:pPr></w:p><w:p/>' * 20_000

    def pad(members):
        members["word/document.xml"] = members["word/document.xml"].replace(b"<w:body>", b"<w:body>" + empty)

    sizes, parse = [], markup._parsed
    monkeypatch.setattr(
        markup, "_parsed", lambda data, parser: sizes.append(len(data)) or parse(data, parser)
    )
    assert files.read("a.docx", files.with_members(saved(document), pad)).paragraphs == ["She ran."]
    assert files.read("a.html", "<p>&nbsp;</p>" * 60_000 + "<p>She ran.</p>").paragraphs == ["She ran."]
    assert max(sizes) < len(empty) / 2


def test_an_office_file_counts_towards_its_archives_size(files, monkeypatch):
    document = docx.Document()
    document.add_paragraph("She ran.")
    data = saved(document)
    unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    monkeypatch.setattr(traversal, "MAX_UNPACKED_BYTES", int(1.5 * unpacked))
    read = files.read("a.zip", files.zipped({"a.docx": data, "b.docx": data}))
    assert list(read.texts) == ["a.zip/a.docx"] and "unpacked size" in read.skipped[0].reason


def test_a_size_just_over_the_limit_does_not_look_like_the_limit():
    with pytest.raises(reading.Unreadable, match=r"is 50\.02 MB, over the limit of 50 MB"):
        reading.check_size(MAX_TEXT_BYTES + 20_000, MAX_TEXT_BYTES)


@pytest.mark.parametrize("error", [MemoryError(), ValueError("Memory allocation failed")])
def test_running_out_of_memory_is_said_and_fails_the_run(cli, files, monkeypatch, error):
    def parse(*_):
        raise error

    monkeypatch.setattr(markup, "_parsed", parse)
    files.write("a.txt", "She ran.")
    files.write("b.html", "<p>He ran.</p>")
    run = cli("extract", files.folder)
    assert run.code and "b.html" in run.err and "ran out of memory" in run.err and "damaged" not in run.err


def test_a_book_in_another_language_is_read_once(cli, files, monkeypatch):
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": '<p><manifest><item id="a" href="a.html"/></manifest>'
        '<spine><itemref idref="a"/></spine></p>',
        "a.html": "<p>Ella tiene tres manzanas y su hermano le da dos más para la escuela.</p>",
    }
    calls, read = [], epub.read
    monkeypatch.setattr(epub, "read", lambda *given: calls.append(given) or read(*given))
    run = cli("extract", files.write("a.epub", files.zipped(members)))
    assert "Spanish" in run.err and "manzanas" in run.out and len(calls) == 1
