import ctypes
import shutil
from io import BytesIO

import docx
import pypdfium2 as pdfium
import pypdfium2.raw as raw
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import nsdecls, qn
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.report.comments import word
from evenhand.report.comments.anchoring import Comment, anchor

PAGES = [
    ["Mr. Reyes has lived by the harbour for years.", "Every town needs a policeman."],
    ["The boats come home before the storm.", "Ask any chairman for advice."],
]


def write_word_file(path, last="Ask any chairman for advice."):
    document = docx.Document()
    paragraph = document.add_paragraph("Every town needs a police")
    paragraph.add_run("man and\ta fireman in it.").bold = True
    document.add_paragraph("The boats come home before the storm, and the gulls follow them in.")
    document.add_table(1, 1).cell(0, 0).text = "Every town needs a policeman."
    document.add_paragraph(last)
    document.save(path)


def write_pdf(path):
    pdf = pdfium.PdfDocument.new()
    for lines in PAGES:
        page = pdf.new_page(595, 842)
        for number, line in enumerate(lines):
            text = raw.FPDFPageObj_NewTextObj(pdf, b"Helvetica", 12)
            wide = ctypes.create_string_buffer(f"{line}\0".encode("utf-16-le"))
            raw.FPDFText_SetText(text, ctypes.cast(wide, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 72, 600 - 16 * number)
            raw.FPDFPage_InsertObject(page, text)
        page.gen_content()
    pdf.save(path)


def commented_words(path):
    """The text that each comment of a Word file spans, with the comment."""
    document = docx.Document(path)
    found = []
    for start in document.element.body.iter(qn("w:commentRangeStart")):
        words = ""
        for sibling in start.itersiblings():
            if sibling.tag == qn("w:commentRangeEnd"):
                break
            words += sibling.text or ""
        found.append((words, document.comments.get(int(start.get(qn("w:id")))).text))
    return found


@pytest.fixture(scope="module")
def root(cli, tmp_path_factory):
    root = tmp_path_factory.mktemp("comments")
    (root / "book").mkdir()
    write_word_file(root / "book/one.docx")
    write_pdf(root / "book/two.pdf")
    assert cli("audit", "book", "-o", "audit", "--workers", 1, cwd=root).code == 0
    originals = {path: path.read_bytes() for path in (root / "book").iterdir()}
    run = cli("export", root / "audit")
    assert (run.code, run.err) == (0, "")
    yield root
    assert {path: path.read_bytes() for path in (root / "book").iterdir()} == originals


def test_word_comments_span_the_flagged_words_and_leave_the_text_alone(root):
    path = root / "audit/commented/one-commented.docx"
    comments = commented_words(path)
    assert [words for words, _ in comments] == ["policeman", "fireman", "policeman", "chairman"]
    assert "firefighter" in comments[0][1]

    def letters(file):
        paragraphs = docx.Document(file).paragraphs
        return [
            (letter, run.bold) for paragraph in paragraphs for run in paragraph.runs for letter in run.text
        ]

    assert letters(path) == letters(root / "book/one.docx")


def test_a_flag_in_a_footnote_goes_on_its_mark():
    document = docx.Document()
    mark = document.add_paragraph("The council meets in May.").add_run()
    mark.element.append(OxmlElement("w:footnoteReference", {qn("w:id"): "2"}))
    note = "Ask any chairman for advice."
    footnote = f'<w:footnote w:id="2"><w:p><w:r><w:t>{note}</w:t></w:r></w:p></w:footnote>'
    xml = f"<w:footnotes {nsdecls('w')}>{footnote}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(original := BytesIO())

    copy, placed = word.add_comments(original.getvalue(), note, [Comment(8, 16, "Why?")])
    assert placed == [True]
    start = next(docx.Document(BytesIO(copy)).element.iter(qn("w:commentRangeStart")))
    assert start.getnext().find(qn("w:footnoteReference")) is not None


def test_pdf_highlights_cover_the_flagged_words(root):
    found = []
    for page in pdfium.PdfDocument(root / "audit/commented/two-commented.pdf"):
        assert raw.FPDFPage_GetAnnotCount(page) == 1
        annotation, box, note = raw.FPDFPage_GetAnnot(page, 0), raw.FS_RECTF(), (ctypes.c_ushort * 400)()
        raw.FPDFAnnot_GetRect(annotation, box)
        raw.FPDFAnnot_GetStringValue(annotation, b"Contents", note, 800)
        found.append(page.get_textpage().get_text_bounded(box.left, box.bottom, box.right, box.top).strip())
        assert found[-1] in bytes(note).decode("utf-16-le")
    assert found == ["policeman", "chairman"]


def test_a_flag_whose_sentence_has_changed_is_named_not_placed(root, cli, tmp_path):
    moved = shutil.copytree(root / "book", tmp_path / "moved")
    write_word_file(moved / "one.docx", last="The chairman, Mr. Voss, left early.")
    run = cli("export", root / "audit", "--source", moved, "-o", tmp_path)
    assert run.code == 0
    assert run.err.count("Not placed") == 1
    assert "chairman" in run.err
    assert "chairman" not in [words for words, _ in commented_words(tmp_path / "one-commented.docx")]


def test_an_earlier_copy_is_not_overwritten(root, cli, tmp_path):
    (tmp_path / "one-commented.docx").write_text("replies")
    assert cli("export", root / "audit", "-o", tmp_path).code == 0
    assert (tmp_path / "one-commented.docx").read_text() == "replies"
    assert len(commented_words(tmp_path / "one-commented-2.docx")) == 4


def test_a_missing_or_damaged_source_is_named(root, cli, tmp_path):
    (tmp_path / "one.docx").write_text("not a Word file")
    run = cli("export", root / "audit", "--source", tmp_path, "-o", tmp_path / "out")
    assert run.code == 2
    assert "one.docx could not be opened" in run.err
    assert "two.pdf is not there" in run.err
    assert not (tmp_path / "out").exists()


def test_other_formats_have_nothing_to_comment_on(audited, cli):
    run = cli("export", audited)
    assert run.code == 0
    assert "no Word or PDF file" in run.out


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["fireman", "office", "café", "the"]), min_size=5, max_size=40), st.data())
def test_each_word_is_found_again_whatever_the_typesetting(words, data):
    index = data.draw(st.integers(0, len(words) - 1))
    printed = [word.replace("fi", "ﬁ").replace("re", "re-\n").upper() for word in words]
    start, printed_start = (
        sum(len(word) + gap for word in side[:index]) for side, gap in ((words, 1), (printed, 2))
    )
    comment = Comment(start, start + len(words[index]), "")
    assert anchor([comment], " ".join(words), "\r\n".join(printed)) == [
        (printed_start, printed_start + len(printed[index]))
    ]
