"""Each word of a file is in a document, once, or is counted in a part that the report lists as left out.

A file is put together at random from pieces. In a piece, READ stands for a sentence that a reader sees,
and LISTED for one that is not audited.
"""

import csv
import io
import json
import random
import re
from itertools import count

import docx
import pptx
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from reportlab.pdfgen.canvas import Canvas

WORDS_A_SENTENCE = 6
HTML = [
    *(f"<{tag}>READ</{tag}>" for tag in ("p", "h2", "button", "aside", "pre", "blockquote", "made-up")),
    *(f"<{tag}>LISTED</{tag}>" for tag in ("nav", "del", "template", "noscript")),
    "<ul><li>READ<ol><li>READ</li></ol></li></ul>",
    "<table><caption>READ</caption><tr><th>READ</th><td>READ</td></tr></table>",
    "<details><summary>READ</summary>READ</details>",
    "<select><option>READ</option></select>",
    '<p>READ<img alt="READ"/><br/>READ</p>',
    '<p><input type="button" value="READ"/></p>',
    "<p><![CDATA[READ]]></p>",
    "<svg><text>READ</text></svg>",
    "<pre>READ<br/>READ</pre>",
    '<p style="display: none">LISTED</p>',
    "<p>READ <!-- LISTED --></p>",
    "<pre><code>LISTED</code></pre>",
]
SWITCH = "<epub:switch><epub:case><math/></epub:case><epub:default>READ</epub:default></epub:switch>"
MARKDOWN = [
    *("READ", "## READ", "- READ\n  1. READ", "> READ", "![READ](a.png)", "[READ](a.html)", "    READ"),
    *("---\nREAD\n\nREAD\n\n---", "| READ |\n|---|\n| READ | READ |", "[^a]: READ", "READ\n: READ"),
    *("<div>\nREAD\n</div>", "```\nLISTED\n```", "<!-- LISTED -->", "~~LISTED~~"),
]
RUN = "<w:r><w:t>READ </w:t></w:r>"
UNSEEN_RUN = RUN.replace("READ", "LISTED")
WORD = [
    f"<w:p>{RUN}<w:ins>{RUN}</w:ins><w:del><w:r><w:delText>LISTED</w:delText></w:r></w:del></w:p>",
    f"<w:p><w:hyperlink>{RUN}</w:hyperlink><w:fldSimple>{RUN}</w:fldSimple></w:p>",
    "<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>LISTED</w:t></w:r></w:p>",
    f"<w:sdt><w:sdtContent><w:p>{RUN}</w:p></w:sdtContent></w:sdt>",
    f"<w:tbl><w:tr><w:tc><w:tbl><w:tr><w:tc><w:p>{RUN}</w:p></w:tc></w:tr></w:tbl></w:tc></w:tr></w:tbl>",
    f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{UNSEEN_RUN}</w:p></w:tc></w:tr></w:tbl>",
    f"<w:p><w:r><w:pict><w:txbxContent><w:p>{RUN}</w:p></w:txbxContent></w:pict></w:r></w:p>",
    f"<w:madeUp><w:p>{UNSEEN_RUN}</w:p></w:madeUp>",
    "<w:p/>" * 5,
]
RICH_TEXT = [
    *(rf"\pard {run}\par " for run in ("READ", r"READ\line READ", r"READ {\v LISTED}")),
    r"\pard READ{\super\chftn{\footnote\pard READ}}\par ",
    r"\trowd\cellx3000\cellx6000\pard\intbl READ\cell READ\cell\row\pard\par ",
]
MATERIAL = "<material><mattext>READ</mattext></material>"
QTI_1 = [
    f"<presentation>{MATERIAL}</presentation>",
    f"<presentation><flow>{MATERIAL}<response_lid><render_choice><response_label>{MATERIAL}"
    "</response_label></render_choice></response_lid></flow></presentation>",
    '<presentation><material><mattext texttype="text/html">&lt;p>READ&lt;/p></mattext></material>'
    "<response_str><render_fib/></response_str></presentation>"
    "<resprocessing><varequal>LISTED</varequal></resprocessing>",
    f"<presentation>{MATERIAL}</presentation><itemfeedback><flow_mat>{MATERIAL}</flow_mat></itemfeedback>",
    f"<presentation>{MATERIAL}</presentation>"
    f'<rubric view="Scorer">{MATERIAL.replace("READ", "LISTED")}</rubric>',
]
QTI_2 = [
    *("<p>READ</p>", "<rubricBlock>READ</rubricBlock>", '<rubricBlock view="scorer">LISTED</rubricBlock>'),
    "<choiceInteraction><prompt>READ</prompt><simpleChoice>READ</simpleChoice></choiceInteraction>",
    *("<p>READ<feedbackInline>READ</feedbackInline></p>", "<templateBlock>READ</templateBlock>"),
]
STEM = "<questiontext><text>READ</text></questiontext>"
MOODLE = [
    f'"multichoice">{STEM}<answer><text>READ</text><feedback><text>READ</text></feedback></answer>',
    f'"matching">{STEM}<subquestion><text>READ</text><answer><text>READ</text></answer></subquestion>',
    f'"shortanswer">{STEM}<answer><text>LISTED</text></answer><hint><text>READ</text></hint>',
    '"cloze"><questiontext><text>READ {1:MC:=READ#READ~READ} {1:SA:=LISTED}</text></questiontext>',
    f'"plug-in">{STEM}<madeup><text>READ</text></madeup>',
]
RECORDS = [
    {"stem": "READ", "options": ["READ", "READ"], "rationale": "READ"},
    {"stem": "READ", "options": [{"text": "READ", "feedback": "READ", "remark": "LISTED"}]},
    {"stem": "READ", "history": [{"old": "LISTED"}], "about": {"remark": "LISTED"}},
    {"passage": "READ", "questions": [{"stem": "READ"}, {"stem": "READ"}]},
]


class Maker:
    def __init__(self, seed, files):
        self.files, self.random = files, random.Random(seed)
        self.sentences = {"READ": [], "LISTED": []}
        self._numbers = count(100)

    def fill(self, piece):
        def sentence(found):
            name = "".join("bcdfghjklm"[int(digit)] + "a" for digit in str(next(self._numbers)))
            self.sentences[found[0]].append(f"She gave him the {name} today.")
            return self.sentences[found[0]][-1]

        return re.sub("READ|LISTED", sentence, piece)

    def pieces(self, choices):
        """Each at least once, in any order."""
        chosen = [*choices, *self.random.choices(choices, k=6)]
        return [self.fill(piece) for piece in self.random.sample(chosen, len(chosen))]

    def joined(self, choices, around="{}"):
        return "".join(map(around.format, self.pieces(choices)))

    def rows(self):
        rows = [row.split("|") for row in self.pieces(["READ|READ|READ|READ|LISTED", "READ||READ||"])]
        return [["Stem", "Option 1", "Option 2", "Why", "Reviewer"], *rows]


def saved(file):
    file.save(stream := io.BytesIO())
    return stream.getvalue()


def epub(make):
    items = "".join(f'<item id="{name}" href="{name}.xhtml"/>' for name in "abc")
    spine = '<spine><itemref idref="a"/><itemref idref="b" linear="no"/></spine>'
    return make.files.zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": f"<package><manifest>{items}</manifest>{spine}</package>",
            "a.xhtml": make.joined(HTML),
            "b.xhtml": make.fill(SWITCH),
            "c.xhtml": make.fill("<p>LISTED</p>"),
        }
    )


def word(make):
    document = docx.Document()
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    for element in parse_xml(f"<w:body {space}>{make.joined(WORD)}</w:body>"):
        document.element.body.insert(-1, element)
    document.add_comment(document.add_paragraph(make.fill("READ")).runs, make.fill("LISTED"))
    document.sections[0].footer.paragraphs[0].text = make.fill("LISTED")
    return saved(document)


def deck(make):
    slides = pptx.Presentation()
    for piece in make.pieces(["1|READ|READ|READ|READ|LISTED", "0" + "|LISTED" * 5]):
        shown, title, box, cell, note, hidden = piece.split("|")
        slide = slides.slides.add_slide(slides.slide_layouts[5])
        slide.element.set("show", shown)
        slide.shapes.title.text, slide.notes_slide.notes_text_frame.text = title, note
        slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = box
        slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = cell
        shape = slide.shapes.add_textbox(0, 0, 9, 9)
        shape.text = hidden
        shape.element.nvSpPr.cNvPr.set("hidden", "1")
    return saved(slides)


def delimited(make):
    csv.writer(stream := io.StringIO()).writerows([[make.fill("LISTED")], *make.rows()])
    return stream.getvalue()


def workbook(make):
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        items = book.add_worksheet()
        for number, row in enumerate([[make.fill("LISTED")], *make.rows()]):
            items.write_row(number, 0, row)
        items.write_comment("A3", make.fill("LISTED"))
        for sheet in (items, book.add_worksheet("Passage")):
            sheet.insert_textbox("B4", make.fill("LISTED"))
        for name, kind in (("More", "READ"), ("Notes", "LISTED"), ("Drafts", "LISTED")):
            sheet = book.add_worksheet(name)
            sheet.write_column("A1", ["Wording", make.fill(kind), make.fill(kind)])
        sheet.hide()
    return stream.getvalue()


def rich_text(make):
    return rf"{{\rtf1\ansi{{\footer {make.fill('LISTED')}\par}}{make.joined(RICH_TEXT)}}}"


def cartridge(make):
    return make.files.zipped(
        {
            "imsmanifest.xml": "<manifest/>",
            "quiz.xml": FORMATS["qti-1.xml"](make),
            "page.html": make.joined(HTML),
            "topic.xml": make.fill("<topic><title>LISTED</title><text>READ</text></topic>"),
            "web_resources/handout.docx": word(make),
        }
    )


def pdf(make):
    canvas = Canvas(stream := io.BytesIO())
    for _ in range(3):
        for row in range(12):
            canvas.drawString(make.random.choice([50, 70, 320]), 620 - 30 * row, make.fill("READ"))
        canvas.drawString(700, 400, make.fill("LISTED"))  # Beyond the trimmed page.
        canvas.textAnnotation(make.fill("LISTED"))
        canvas.acroForm.textfield(value=make.fill("LISTED"), x=50, y=700)
        canvas.rotate(90)
        canvas.drawString(200, -30, make.fill("READ"))
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


FORMATS = {
    "a.txt": lambda make: make.joined(["READ", "READ\nREAD", "\tREAD\f", "1. READ\n2. READ"], "{}\n\n"),
    "a.md": lambda make: make.joined(MARKDOWN, "{}\n\n"),
    "a.html": lambda make: make.joined(HTML),
    "a.epub": epub,
    "a.docx": word,
    "a.pptx": deck,
    "a.pdf": pdf,
    "a.csv": delimited,
    "a.xlsx": workbook,
    "a.imscc": cartridge,
    "a.json": lambda make: f"[{','.join(make.pieces(list(map(json.dumps, RECORDS))))}]",
    "a.jsonl": lambda make: make.joined(list(map(json.dumps, RECORDS)), "{}\n"),
    "qti-1.xml": lambda make: f"<questestinterop>{make.joined(QTI_1, '<item>{}</item>')}</questestinterop>",
    "qti-2.xml": lambda make: f"<assessmentItem><itemBody>{make.joined(QTI_2)}</itemBody></assessmentItem>",
    "moodle.xml": lambda make: f"<quiz>{make.joined(MOODLE, '<question type={}</question>')}</quiz>",
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", FORMATS)
def test_every_word_is_read_once_or_listed(files, name, seed):
    make = Maker(seed, files)
    assert_nothing_lost(make, files.read(name, FORMATS[name](make)))


@pytest.mark.parametrize("suffix", ["xls", "ods", "odt", "rtf", "doc"])
def test_so_is_every_word_of_a_file_that_libreoffice_saved(files, saved_as, suffix):
    make = Maker(0, files)
    name, content = ("a.xlsx", workbook) if suffix in ("xls", "ods") else ("a.rtf", rich_text)
    path = files.write(name, content(make))
    assert_nothing_lost(make, files.read_paths(path if suffix == "rtf" else saved_as(path, suffix)))


def assert_nothing_lost(make, read):
    found = re.findall(r"She gave him the \w+ today\.", "\n".join(read.texts.values()))
    assert sorted(found) == sorted(make.sentences["READ"])
    assert sum(part.words for part in read.left_out) == WORDS_A_SENTENCE * len(make.sentences["LISTED"])
    assert not read.skipped
