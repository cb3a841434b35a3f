"""Measures the readers on a long plain text of your own. The first two need LibreOffice (`soffice`).

python benchmarks/reading.py formats TEXT.txt   gendered counts in each format, against the plain text's
python benchmarks/reading.py speed TEXT.txt     the time to read 1,000 pages, against 100 and against an audit
python benchmarks/reading.py scale TEXT.txt     time and memory for large inputs, against a tenth of each
python benchmarks/reading.py sheets TEXT.txt    calamine's time for an XLSX file, against openpyxl's
"""

import argparse
import csv
import io
import json
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path

import docx
import openpyxl
import pypdfium2
import xlsxwriter
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from python_calamine import CalamineWorkbook

import evenhand
from evenhand import reading
from evenhand.schema.documents import Document
from evenhand.schema.settings import Settings

AUDITED_PAGES = 20
READ = """
import sys, time, pathlib
from evenhand import reading
from evenhand.schema.settings import Settings
reading.language.other_language("el perro de mi hermana come carne cada noche")  # a fixed cost
start = time.process_time()
count = sum(1 for _ in reading.read([pathlib.Path(sys.argv[1])], Settings(), lines=len(sys.argv) > 2))
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(time.process_time() - start, int(peak) / 1000, count)
"""
LARGE = {
    "book.txt": 49_000_000,
    "book.md": 49_000_000,
    "book.html": 49_000_000,
    "no-punctuation.txt": 49_000_000,
    "one-line.txt": 49_000_000,
    "one-line.md": 49_000_000,
    "items.csv": 1_000_000,
    "items.jsonl": 300_000,
    "items.xlsx": 100_000,
    "folder": 100_000,
    "styled.xlsx": 30_000,
    "empty.docx": 2_000_000,
    "word-files": 100,
}
"""In bytes, items, empty paragraphs or files."""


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


def write_book(path: Path, text: str, size: int) -> None:
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph.strip()]
    if path.stem == "no-punctuation":
        body = re.sub(r"[^\w\s]", "", "\n".join(paragraphs)).lower() + "\n"
    elif path.stem == "one-line":
        body = " ".join(paragraphs) + " "
    elif path.suffix == ".html":
        body = "<h2>A lesson</h2>\n" + "".join(f"<p><b>Note.</b> {each}</p>\n" for each in paragraphs)
    elif path.suffix == ".md":
        body = "## A lesson\n\n" + "".join(f"**Note.** {each}\n\n" for each in paragraphs)
    else:
        body = "\n\n".join(paragraphs) + "\n\n"
    path.write_bytes(body.encode() * (size // len(body.encode())))


def write_items(path: Path, text: str, size: int) -> None:
    sentences = [each for each in re.split(r"(?<=[.?]) ", " ".join(text.split())) if 60 < len(each) < 160]
    header = ("id", "grade", "text")
    rows = ((f"Q{n}", n % 6, f"{n}. {each}") for n, each in enumerate(islice(cycle(sentences), size)))
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(chain([header], rows)):
                sheet.write_row(number, 0, row)
                if path.stem == "styled" and not number:
                    sheet.write_blank("XFD1", None, workbook.add_format({"bold": True}))
    elif path.suffix:
        with path.open("w", encoding="utf-8", newline="") as file:
            if path.suffix == ".csv":
                csv.writer(file).writerows(chain([header], rows))
            else:
                file.writelines(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)
    else:
        path.mkdir(exist_ok=True)
        for name, _, sentence in rows:
            (path / f"{name}.txt").write_text(sentence, encoding="utf-8")


def write_word(path: Path, text: str, size: int) -> None:
    book = docx.Document()
    for paragraph in text.split("\n\n"):
        book.add_paragraph(paragraph)
    book.save(stream := io.BytesIO())
    if not path.suffix:
        path.mkdir(exist_ok=True)
        for number in range(size):
            (path / f"{number}.docx").write_bytes(stream.getvalue())
        return
    with zipfile.ZipFile(stream) as plain, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as padded:
        for name in plain.namelist():
            padded.writestr(name, plain.read(name).replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * size))


def sheets(text: str, folder: Path) -> None:
    write_items(path := folder / "items.xlsx", text, 20_000)
    start = time.process_time()
    rows = list(openpyxl.load_workbook(path, read_only=True).active.values)
    middle = time.process_time()
    assert len(
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=True).to_python()
    ) == len(rows)
    print(f"calamine takes {(time.process_time() - middle) / (middle - start):.2f} of openpyxl's time")


def scale(text: str, folder: Path, only: list[str], lines: bool) -> None:
    """Each in a process of its own, on Linux."""
    for name in only or LARGE:
        path, measured = folder / name, []
        for size in (LARGE[name] // 10, LARGE[name]):
            write = write_items if path.stem in ("items", "styled", "folder") else write_book
            (write_word if path.stem in ("empty", "word-files") else write)(path, text, size)
            command = [sys.executable, "-c", READ, path, *(["lines"] if lines else [])]
            measured.append([float(figure) for figure in subprocess.check_output(command).split()])
        (short, low, _), (long, peak, count) = measured
        print(
            f"{name:20}{long:6.1f} s{long / short:6.1f} times"
            f"{peak:7,.0f} MB, from {low:,.0f}{count:11,.0f} results",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", choices=("formats", "speed", "scale", "sheets"))
    parser.add_argument("text", type=Path, help="UTF-8, with blank lines between paragraphs")
    parser.add_argument("--only", nargs="+", choices=LARGE, help="the inputs that scale reads")
    parser.add_argument("--lines", action="store_true", help="scale finds lines and columns, as check does")
    arguments = parser.parse_args()
    benchmarks = {
        "formats": formats,
        "speed": speed,
        "sheets": sheets,
        "scale": partial(scale, only=arguments.only, lines=arguments.lines),
    }
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[arguments.benchmark](arguments.text.read_text(encoding="utf-8"), Path(scratch))
