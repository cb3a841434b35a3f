import io
import subprocess
import textwrap

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageFilter
from reportlab.pdfgen.canvas import Canvas

import evenhand
from evenhand.reading import ocr

needs_tesseract = pytest.mark.skipif(not ocr.version(), reason="Tesseract is not installed")
STORY = [
    "Asha mended the old boat while her brother slept under the tree. When he woke, she had already "
    "rowed to the island, and their grandmother was waving from the shore.",
    "The manpower of the village came at noon, with a ladder and a basket of bread for the children.",
]


def printed(paragraphs):
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=(420, 260))
    lines = [line for paragraph in paragraphs for line in (*textwrap.wrap(paragraph, 60), "")]
    for number, line in enumerate(lines):
        canvas.drawString(40, 190 - 15 * number, line)
    canvas.save()
    return stream.getvalue()


def scanned(*pages):
    stream = io.BytesIO()
    pages[0].save(stream, "PDF", resolution=200, save_all=True, append_images=pages[1:])
    return stream.getvalue()


def after_a_printed_page(*pages):
    mixed, stream = pypdfium2.PdfDocument(printed(STORY)), io.BytesIO()
    mixed.import_pages(pypdfium2.PdfDocument(scanned(*pages)))
    mixed.save(stream)
    return stream.getvalue()


@pytest.fixture(scope="module")
def page():
    image = pypdfium2.PdfDocument(printed(STORY))[0].render(200 / 72).to_pil().convert("L")
    return image.rotate(1.2, Image.BICUBIC, fillcolor=255)


@needs_tesseract
@pytest.mark.parametrize("turn", [0, 180])
def test_a_scan_that_lies_askew_gives_the_printed_text(files, page, turn):
    read = files.read("a.pdf", scanned(Image.radial_gradient("L"), page.rotate(turn)))
    assert read.paragraphs == STORY and not read.skipped
    assert read.section_of("manpower").page == "2"
    assert [(part.kind, part.heading) for part in read.left_out] == [("pictures", "page 1")]


@needs_tesseract
def test_print_in_a_tinted_or_dark_box_is_read(files):
    canvas = Canvas(stream := io.BytesIO(), pagesize=(420, 260))
    lines = ["Asha mended the old boat.", "Tell the boys to read aloud.", "Her aunt will come at noon."]
    for number, (ground, ink) in enumerate([(1, 0), (0.62, 0.1), (0.3, 1)]):
        canvas.setFillGray(ground)
        canvas.rect(30, 170 - 70 * number, 300, 50, stroke=0, fill=1)
        canvas.setFillGray(ink)
        canvas.drawString(40, 190 - 70 * number, lines[number])
    canvas.save()
    assert files.read("a.pdf", stream.getvalue(), ocr="always").paragraphs == lines


@needs_tesseract
def test_always_passes_over_the_text_layer(files):
    assert not files.read("a.pdf", printed(STORY)).document.scanned
    read = files.read("a.pdf", printed(STORY), ocr="always")
    assert read.paragraphs == STORY and read.document.scanned


@needs_tesseract
def test_an_audit_names_its_scans_and_reads_them_once(files, page):
    path = files.write("a.pdf", scanned(page, page.filter(ImageFilter.GaussianBlur(3.2))))
    steps = [], []
    for seen in steps:
        evenhand.audit(
            path, output=files.folder / "out", workers=1, progress=lambda *step, s=seen: s.append(step)
        )
    assert [("Reading scanned pages", 2, 2) in seen for seen in steps] == [True, False]
    report = (files.folder / "out/report.html").read_text(encoding="utf-8")
    assert "Pages 1-2 read by OCR; low confidence on page 2" in report


@needs_tesseract
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_comment_is_put_on_the_scanned_word(files, page, turn):
    audit = evenhand.audit(files.write("a.pdf", scanned(page.rotate(turn, expand=True))), workers=1)
    (path,) = audit.export(files.folder / "copies")["path"]
    image = pypdfium2.PdfDocument(path)[0].render().to_pil().convert("RGB").rotate(-turn, expand=True)
    red, _, blue = image.split()
    left, top, right, bottom = ImageChops.subtract(red, blue, offset=-50).getbbox()
    assert 58 < left < 68 and 114 < right < 126 and 114 < top < 128 and bottom < 140  # "manpower"


def test_without_tesseract_one_message_says_how_to_install_it(files, page, monkeypatch):
    monkeypatch.setattr(ocr, "version", lambda: None)
    assert "apt install tesseract-ocr" in files.refusal("a.pdf", scanned(page, page))
    (skipped,) = files.read("a.pdf", after_a_printed_page(page, page)).skipped
    assert "pages 2-3 of 3" in skipped.reason and "install Tesseract" in skipped.reason


@needs_tesseract
def test_a_page_is_not_blamed_when_tesseract_stops(files, page, monkeypatch):
    def killed(_):
        raise subprocess.CalledProcessError(-9, "tesseract")

    monkeypatch.setattr(ocr, "recognise", killed)
    assert "Tesseract stopped" in files.refusal("a.pdf", scanned(page))
    (skipped,) = files.read("a.pdf", after_a_printed_page(page)).skipped
    assert "page 2, because Tesseract stopped" in skipped.reason
