import io
import textwrap

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

FONT = "Times-Roman"


def pdf(pages, prepare=lambda canvas, number: None, **options):
    """Each page is a list of (x, y, text), with a size and the width to justify to if wanted."""
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=(612, 792), **options)
    for number, page in enumerate(pages):
        prepare(canvas, number)
        for x, y, text, size, width in ((*line, *(10, 0)[len(line) - 3 :]) for line in page):
            canvas.setFont(FONT, size)
            slack = (width - stringWidth(text, FONT, size)) / max(text.count(" "), 1) if width else 0
            canvas.drawString(x, y, text, wordSpace=slack or 0.001)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def hyphenated(paragraph, width):
    lines, line = [], ""
    for word in paragraph.split():
        if stringWidth(f"{line} {word}", FONT, 10) <= width:
            line = f"{line} {word}".strip()
            continue
        cuts = [n for n in range(3, len(word) - 3) if stringWidth(f"{line} {word[:n]}-", FONT, 10) <= width]
        cut = cuts[-1] if cuts and word.isalpha() else 0
        lines.append(f"{line} {word[:cut]}-" if cut else line)
        line = word[cut:]
    return [*lines, line]


def typeset(paragraphs, columns, is_justified=True):
    width = (500 - 14 * (columns - 1)) / columns
    lines = []
    for paragraph in paragraphs:
        broken = hyphenated(paragraph, width - 12)
        for index, text in enumerate(broken):
            indent = 0 if index else 12
            lines.append((indent, text, width - indent if is_justified and index < len(broken) - 1 else 0))
    pages = []
    for first in range(0, len(lines), 40 * columns):
        page = [
            (56 + at // 40 * (width + 14) + indent, 700 - at % 40 * 12, text, 10, measure)
            for at, (indent, text, measure) in enumerate(lines[first : first + 40 * columns])
        ]
        number = len(pages) + 41
        head = "Mr. John King and His Sons" if number % 2 else "The Queen of the Harbour"
        pages.append([(56, 740, head, 9), (540, 740, str(number), 9), *page, (56, 60, "© Mr. Printer", 8)])
    return pages


@pytest.mark.parametrize(("columns", "is_justified"), [(1, True), (2, True), (2, False), (3, True)])
@pytest.mark.parametrize("is_stored_by_rows", [False, True])
def test_columns_hyphens_and_running_heads(files, prose, columns, is_justified, is_stored_by_rows):
    pages = typeset(prose(70), columns, is_justified)
    if is_stored_by_rows:
        pages = [sorted(page, key=lambda line: (-line[1], line[0])) for page in pages]
    read = files.read("a.pdf", pdf(pages))
    assert read.document.text.split() == " ".join(prose(70)).split()
    assert all(paragraph.endswith(".") and not paragraph.endswith("Mrs.") for paragraph in read.paragraphs)
    assert [section.page for section in read.document.sections] == [str(41 + n) for n in range(len(pages))]
    assert [part.kind for part in read.left_out] == ["running heads and page numbers"]


def flowed(text, x, y, characters, size=10):
    return [(x, y - 1.2 * size * n, line, size) for n, line in enumerate(textwrap.wrap(text, characters))]


def test_a_page_with_a_title_columns_and_a_closing_paragraph(files, prose):
    intro, left, right, closing = (" ".join(prose(2, seed)) for seed in range(4))
    page = [
        *flowed(closing, 56, 250, 110),
        *flowed(right, 320, 560, 52),
        *flowed(left, 56, 560, 52),
        *flowed(intro, 56, 700, 110),
        (220, 730, "The Harbour", 20),
    ]
    assert files.read("a.pdf", pdf([page])).paragraphs == ["The Harbour", intro, left, right, closing]


def test_a_sentence_resumes_after_a_footnote_and_a_caption(files, prose):
    lines = textwrap.wrap(" ".join(prose(4)), 90)
    cut = next(n for n in range(6, len(lines)) if lines[n][0].islower())
    first = [(56, 300 - 12 * n, line) for n, line in enumerate(lines[:cut])]
    first += [(56, 90, "1 He wrote this note himself.", 8)]
    second = [(56, 600, "Figure 2. Her boat at rest", 9)]
    second += [(56, 560 - 12 * n, line) for n, line in enumerate(lines[cut:])]
    read = files.read("a.pdf", pdf([first, second]))
    assert read.paragraphs == [" ".join(lines), "1 He wrote this note himself.", "Figure 2. Her boat at rest"]
    assert [(section.page, section.kind) for section in read.document.sections] == [
        *(("1", "body"), ("2", "body"), ("1", "footnote"), ("2", "caption")),
    ]


@pytest.mark.parametrize(
    ("capital", "rest", "opening"), [("S", "he", "She"), ("A", "fter", "After"), ("A", "map", "A map")]
)
def test_drop_capitals_and_note_marks(files, capital, rest, opening):
    lines = [
        f"{rest} had mended the sail and the map, and all the people of the",
        "town came down to the water to see the queen",
    ]
    mark_at = 82 + stringWidth(lines[1], FONT, 10)
    page = [(56, 588, capital, 34), (82, 600, lines[0]), (82, 588, lines[1]), (mark_at, 592, "12", 6)]
    page += [(56, 576, "and her daughters go on board.")]
    assert files.read("a.pdf", pdf([page])).paragraphs == [
        f"{opening} had mended the sail and the map, and all the people of the town came down to the water "
        "to see the queen and her daughters go on board."
    ]


def chapter_pages(prose):
    return [
        [(56, 720, f"Chapter {n + 1}", 14), (56, 690, title, 22), *flowed(prose(1, n)[0], 56, 650, 100)]
        for n, title in enumerate(["The Harbour", "The Storm", "The Return"])
    ]


def test_chapters_come_from_headings(files, prose):
    read = files.read("a.pdf", pdf(chapter_pages(prose)))
    assert read.chapters == ["Chapter 1: The Harbour", "Chapter 2: The Storm", "Chapter 3: The Return"]


def test_the_outline_and_page_labels_come_first(files, prose):
    def prepare(canvas, number):
        canvas.bookmarkPage(str(number))
        canvas.addOutlineEntry(["Preface", "One", "Detail"][number], str(number), level=number // 2)
        if number < 2:
            canvas.addPageLabel(number, style=["ROMAN_LOWER", "ARABIC"][number], start=[9, 1][number])

    read = files.read("a.pdf", pdf(chapter_pages(prose), prepare))
    sections = [read.section_of(f"Chapter {n}") for n in (1, 2, 3)]
    assert [(section.chapter, section.page) for section in sections] == [
        ("Preface", "ix"),
        ("One", "1"),
        ("One", "2"),
    ]
    assert read.document.locate(0).place == "page ix"


def test_text_that_recurs_in_the_body_is_not_a_running_head(files):
    pages = [[(56, 740, "She reads the question."), (56, 700, f"He has {n} pens.")] for n in range(8)]
    assert files.read("a.pdf", pdf(pages)).document.text.count("She reads") == 8


def test_a_turned_page_and_a_watermark(files, prose):
    def prepare(canvas, number):
        canvas.saveState()
        canvas.rotate(45)
        canvas.drawString(300, 0, "Proof for Mr. King")
        canvas.restoreState()
        if number == 1:
            canvas.translate(612, 0)
            canvas.rotate(90)

    pages = [flowed(paragraph, 56, 450, 90) for paragraph in prose(3)]
    assert files.read("a.pdf", pdf(pages, prepare)).paragraphs == prose(3)


def scan(*numbers):
    def prepare(canvas, number):
        if number in numbers:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, 612, 792)

    return prepare


def test_without_ocr_scans_are_never_a_quiet_zero(files, prose):
    stamped = [[(300, 40, str(number))] for number in (1, 2, 3)]
    assert "OCR" in files.refusal("a.pdf", pdf(stamped, scan(0, 1, 2)), ocr="never")
    text = flowed(" ".join(prose(2)), 56, 600, 90)
    read = files.read("a.pdf", pdf([text, [], [], [], text, []], scan(1, 2, 4, 5)), ocr="never")
    (skipped,) = read.skipped
    assert "pages 2-3, 6 of 6" in skipped.reason and "OCR" in skipped.reason
    assert len(read.paragraphs) == 2


def test_locked_damaged_and_endless_files(files):
    page = [[(56, 600, "She ran.")]]
    assert "password" in files.refusal("a.pdf", pdf(page, encrypt="secret"))
    assert "damaged" in files.refusal("a.pdf", pdf(page)[:400])
    assert "holds no text" in files.refusal("a.pdf", pdf([[]]))
    endless, stream = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(20_001):
        pypdfium2.raw.FPDF_ClosePage(pypdfium2.raw.FPDFPage_New(endless.raw, 0, 10, 10))
    endless.save(stream)
    assert "limit of 20,000" in files.refusal("a.pdf", stream.getvalue())


def test_numbered_questions_at_the_top_of_each_page_are_kept(files):
    people = ["nurse", "pilot", "king", "queen", "judge", "baker"]
    pages = [
        [(56, 740, f"{n}. The {who} put on her"), (56, 700, "a) hat.")] for n, who in enumerate(people, 1)
    ]
    assert files.read("a.pdf", pdf(pages)).document.text.count("put on her") == 6


def test_verse_keeps_its_lines(files, prose):
    verse = ["She rowed the boat,", "He hauled the net,", "And home they came."]
    page = [*flowed(prose(1)[0], 56, 600, 90), *((56, 400 - 12 * n, line) for n, line in enumerate(verse))]
    assert files.read("a.pdf", pdf([page])).paragraphs == [*prose(1), *verse]


def centred(lines, x, y, size=10):
    return [(x - stringWidth(line, FONT, size) / 2, y - 12 * n, line, size) for n, line in enumerate(lines)]


def test_bubbles_and_a_labelled_note_are_not_spliced(files):
    note = "Let the children say who cooks at home, and ask the boys what they would like to learn to cook."
    page = [
        *centred(["I have", "brought rice with", "beans."], 100, 600),
        *centred(["My father", "made", "this bread."], 190, 600),
        *flowed(note, 130, 400, 40),
        *((60, 400 - 12 * n, word) for n, word in enumerate(["Note", "for the", "teacher"])),
    ]
    read = files.read("a.pdf", pdf([page]))
    assert read.slots == [
        ("bubble", "I have brought rice with beans."),
        ("bubble", "My father made this bread."),
    ]
    assert note in read.paragraphs


def test_a_sentence_is_whole_beside_a_picture_and_across_a_blank(files):
    story = ["“It is late,” said", "Asha, and she ran to", "Ben. “Are you there?”", "asked her uncle."]
    page = [
        (
            56,
            700,
            "They had walked along the river for most of the afternoon, looking for the goats that strayed.",
        ),
        *((56, 650 - 12 * n, line) for n, line in enumerate(story)),
        (150, 626, "A goat", 8),
        *((56, 500, "She gives"), (160, 500, "to her brother.")),
        *((56, 450, "He eats"), (92, 456, "1"), (92, 444, "2"), (101, 450, "of a bun.")),
    ]
    paragraphs = files.read("a.pdf", pdf([page])).paragraphs
    assert {" ".join(story), "She gives to her brother.", "He eats 1/2 of a bun."} <= set(paragraphs)


def test_a_table_is_read_by_rows_though_its_cells_wrap(files):
    page = [
        *((56, 600, "Asha"), *flowed("She flies a plane to the islands", 150, 600, 18), (300, 600, "pilot")),
        *((56, 560, "Ben"), *flowed("He cooks for the whole school", 150, 560, 18), (300, 560, "cook")),
    ]
    assert files.read("a.pdf", pdf([page])).slots == [
        ("row", "Asha\n\nShe flies a plane to the islands\n\npilot"),
        ("row", "Ben\n\nHe cooks for the whole school\n\ncook"),
    ]


def test_large_type_makes_no_chapters_and_a_large_foot_is_no_text(files, prose):
    tasks = ["Unit 4", "Let us sing", "Let us draw", "Let us sing", "A big red bus"]
    pages = [
        [(56, 720, task, 20), *flowed(prose(1, n)[0], 56, 650, 100), (450, 60, "Sunflower", 18)]
        + [(550, 75, str(30 + n), 14)] * bool(n)
        for n, task in enumerate(tasks)
    ]
    read = files.read("a.pdf", pdf(pages))
    assert read.chapters == ["Unit 4"] and "Sunflower" not in read.document.text
    assert read.document.sections[0].page == "30"


def test_titles_alone_open_chapters_when_each_heads_a_page(files, prose):
    pages = [page[1:] for page in chapter_pages(prose)]
    assert files.read("a.pdf", pdf(pages)).chapters == ["The Harbour", "The Storm", "The Return"]


def test_a_page_that_is_a_picture_is_no_failure(files, prose):
    def prepare(canvas, number):
        if number == 1:
            canvas.drawImage(ImageReader(Image.radial_gradient("L")), 0, 0, 612, 792)

    read = files.read("a.pdf", pdf([flowed(prose(1)[0], 56, 600, 90), []], prepare), ocr="never")
    assert not read.skipped
    assert [(part.kind, part.heading) for part in read.left_out] == [("pictures", "page 2")]


def test_a_paragraph_at_a_pages_edge_is_no_running_head(files):
    """Its numbers may keep step with the pages, and its last line may be level with the page's number."""
    pages = [
        [
            (72, 740, f"{name} ate {number} slices of the bread and gave the rest to"),
            (72, 728, f"her {thing}."),
            (72, 500, "They all went home."),
            (72, 72, f"Name the river that runs past the {thing} of the Western"),
            (72, 60, f"{name} Hills"),
            (30, 60, str(number + 40)),
        ]
        for number, (name, thing) in enumerate([("Ada", "son"), ("Bo", "aunt"), ("Cy", "cat"), ("Di", "hen")])
    ]
    read = files.read("a.pdf", pdf(pages))
    assert read.document.text.count("slices") == read.document.text.count("Hills") == 4
    assert [part.words for part in read.left_out] == [4]


def test_bubbles_stored_across_the_page_and_miscoded_quotation_marks(files):
    left = centred(["Sir told us that Meena", "Rao built the old", "bridge here."], 150, 600)
    right = centred(["Look at that,", "Aditi, it is the tall", "Red Fort."], 400, 606)
    page = [line for pair in zip(right, left, strict=True) for line in pair]
    read = files.read("a.pdf", pdf([[*page, (72, 400, "ìIt is Ramís,î said Zoë García.")]]))
    assert sorted(read.paragraphs) == [
        "Look at that, Aditi, it is the tall Red Fort.",
        "Sir told us that Meena Rao built the old bridge here.",
        "“It is Ram’s,” said Zoë García.",
    ]


def test_a_space_stored_under_a_ligature_parts_no_word(files):
    canvas = Canvas(data := io.BytesIO())
    line = canvas.beginText(70, 700)
    for text, spacing in (
        ("The staff met the fi", 0),
        (" ", -stringWidth(" ", "Helvetica", 12)),
        ("reman.", 0),
    ):
        line.setWordSpace(spacing)
        line.textOut(text)
    canvas.drawText(line)
    canvas.save()
    assert files.read("a.pdf", data.getvalue()).paragraphs == ["The staff met the fireman."]
