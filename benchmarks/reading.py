"""Measures the readers on a long plain text of your own. Needs LibreOffice (`soffice`).

python benchmarks/reading.py formats TEXT.txt   gendered counts in each format, against the plain text's
python benchmarks/reading.py speed TEXT.txt     the time to read 1,000 pages, against 100 and against an audit
"""

import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

import docx
import pypdfium2
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

import evenhand
from evenhand import reading
from evenhand.model.documents import Document
from evenhand.model.settings import Settings

AUDITED_PAGES = 20


def convert(path: Path, suffix: str) -> Path:
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    encoding = ["--infilter=Text (encoded):UTF8"] if path.suffix == ".txt" else []
    command = ["soffice", profile, "--headless", *encoding, "--convert-to", suffix, path.name]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)
    return path.with_suffix(f".{suffix}")


def two_column_pdf(text: str, folder: Path) -> Path:
    """Justified and hyphenated, with page numbers and alternating running heads that are full of people."""
    book = docx.Document()
    book.settings.odd_and_even_pages_header_footer = True
    section = book.sections[0]
    section._sectPr.find(qn("w:cols")).set(qn("w:num"), "2")
    section.header.paragraphs[0].text = "Mr. John King and His Sons"
    section.even_page_header.paragraphs[0].text = "The Queen and Her Daughters"
    for footer in (section.footer, section.even_page_footer):
        footer.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    for paragraph in text.split("\n\n"):
        breakable = re.sub(r"([A-Za-z]{3})(?=[a-z]{3})", "\\1\u00ad", " ".join(paragraph.split()))
        book.add_paragraph(breakable).alignment = WD_ALIGN_PARAGRAPH.JUSTIFY
    book.save(folder / "two-columns.docx")
    return convert(folder / "two-columns.docx", "pdf")


def formats(text: str, folder: Path) -> None:
    plain = folder / "book.txt"
    plain.write_text(text, encoding="utf-8")
    copies = [convert(plain, suffix) for suffix in ("pdf", "docx", "epub", "html")]
    expected = None
    for path in (plain, *copies, two_column_pdf(text, folder)):
        genders = evenhand.audit([path], workers=1).mentions["gender"].to_list()
        counts = {gender: genders.count(gender) for gender in ("female", "male")}
        expected = expected or counts
        changes = (f"{name} {count} ({count / expected[name] - 1:+.1%})" for name, count in counts.items())
        print(f"{path.name:16}", *changes, flush=True)


def with_pages(book: Path, count: int) -> Path:
    """The book's pages, over and over."""
    source, copy = pypdfium2.PdfDocument(book), pypdfium2.PdfDocument.new()
    copy.import_pages(source, [index % len(source) for index in range(count)])
    copy.save(path := book.with_name(f"{count}.pdf"))
    return path


def time_reading(path: Path) -> tuple[float, int]:
    start = time.process_time()
    results = list(reading.read([path], Settings()))
    seconds = time.process_time() - start
    return seconds, sum(len(result.text.split()) for result in results if isinstance(result, Document))


def time_audit(path: Path) -> float:
    start = time.process_time()
    evenhand.audit([path], workers=1)
    return time.process_time() - start


def speed(text: str, folder: Path) -> None:
    """Times are processor seconds, so other work on the machine does not count."""
    book = two_column_pdf(text, folder)
    time_audit(with_pages(book, 1))  # Loads the models.
    fixed = time_audit(with_pages(book, 1))
    audit = (time_audit(with_pages(book, AUDITED_PAGES + 1)) - fixed) * 1000 / AUDITED_PAGES
    (short, _), (long, words) = (time_reading(with_pages(book, count)) for count in (100, 1000))
    print(f"100 pages {short:.1f} s, 1,000 pages ({words:,} words) {long:.1f} s: {long / short:.1f} times")
    print(
        f"audit of 1,000 pages, estimated from {AUDITED_PAGES}: {audit:.0f} s; reading is {long / audit:.1%}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=("formats", "speed"))
    parser.add_argument("text", type=Path, help="UTF-8, with blank lines between paragraphs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run = formats if arguments.benchmark == "formats" else speed
        run(arguments.text.read_text(encoding="utf-8"), Path(scratch))
