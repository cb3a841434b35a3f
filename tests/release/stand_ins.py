"""Small files to stand for those that the docs tell a reader to give. The name decides what each holds."""

import csv
import json
import zipfile

import docx
import openpyxl
from reportlab.pdfgen.canvas import Canvas

TEXT = "Ada Okafor built a boat. She sails it with her son. Every sailor must mend his coat."
CHAPTER = "# Roads\n\nA driver must carry his licence."
ITEMS = [
    ["id", "grade", "subject", "stem", "question", "options"],
    ["Q1", "3", "maths", "Ada Okafor has 3 pens. She loses one.", "How many are left?", "two"],
    ["Q2", "4", "science", "Every driver must carry his licence.", "Why is that?", "the law"],
]
TABLES = {
    "corrections": [["action", "target", "value"], ["gender", "Ada Okafor", "female"]],
    "books": [["file", "country", "grade"], ["one.md", "Kenya", "3"], ["two.md", "Peru", "4"]],
    "glossary": [["headword", "definition"], ["apprentice", "Every learner must know his trade."]],
}
ARCHIVES = {
    ".zip": {"item.xml": f"<assessmentItem><itemBody><p>{TEXT}</p></itemBody></assessmentItem>"},
    ".epub": {
        "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
        "book.opf": '<package><manifest><item id="a" href="a.html"/></manifest>'
        '<spine><itemref idref="a"/></spine></package>',
        "a.html": f"<p>{TEXT}</p>",
    },
}
WORDNET_NOUNS = "00000001 18 n 01 apprentice 0 000 | someone who is learning his trade\n"


def write(path):
    """Raises for a kind of file that has no stand-in yet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = next((rows for word, rows in TABLES.items() if word in path.name), ITEMS)
    match path.suffix:
        case "":
            for name in ("one.md", "two.md"):
                write(path / name)
        case ".md" | ".txt" | ".html":
            path.write_text(CHAPTER if path.stem == "chapter" else TEXT)
        case ".csv":
            with path.open("w", newline="") as file:
                csv.writer(file).writerows(rows)
        case ".jsonl":
            path.write_text("\n".join(json.dumps(dict(zip(rows[0], row, strict=True))) for row in rows[1:]))
        case ".xlsx":
            workbook = openpyxl.Workbook()
            for row in rows:
                workbook.active.append(row)
            workbook.save(path)
        case ".docx":
            document = docx.Document()
            document.add_paragraph(TEXT)
            document.save(path)
        case ".pdf":
            canvas = Canvas(str(path))
            canvas.drawString(50, 700, TEXT)
            canvas.save()
        case suffix:
            with zipfile.ZipFile(path, "w") as archive:
                for name, content in ARCHIVES[suffix].items():
                    archive.writestr(name, content)


def fill_sample(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.DictWriter(file, list(rows[0]))
        sheet.writeheader()
        sheet.writerows(row | {"correct": "yes"} for row in rows)
