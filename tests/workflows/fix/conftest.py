"""One folder of sources in every format, audited and revised once."""

# ruff: noqa: E501
import io
import json
import zipfile

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from reportlab.pdfgen.canvas import Canvas

import evenhand

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
BOX = "<w:txbxContent><w:p><w:r><w:t>Ask any policeman for help.</w:t></w:r></w:p></w:txbxContent>"
PARAGRAPHS = (
    '<w:r><w:t xml:space="preserve">Every town needs a </w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>fire</w:t></w:r>'
    '<w:r><w:rPr><w:b/><w:i/></w:rPr><w:t xml:space="preserve">man at night.</w:t></w:r><w:r><w:footnoteReference w:id="2"/></w:r>',
    '<w:ins w:id="70" w:author="Asha"><w:r><w:t xml:space="preserve">We thank all the postmen of the town. </w:t></w:r></w:ins>'
    '<w:del w:id="71" w:author="Asha"><w:r><w:delText>They work hard.</w:delText></w:r></w:del>',
    '<w:r><w:t>Look at the box.</w:t></w:r><w:r><mc:AlternateContent xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
    + "".join(
        f'<mc:{form}><w:pict><v:shape style="width:200pt;height:50pt"><v:textbox>{BOX}</v:textbox></v:shape>'
        f"</w:pict></mc:{form.split()[0]}>"
        for form in ('Choice Requires="v"', "Fallback")
    )
    + "</mc:AlternateContent></w:r>",
)
NOTE = '<w:footnote w:id="2"><w:p><w:r><w:t>Some firemen are volunteers.</w:t></w:r></w:p></w:footnote>'

QTI_2 = """<?xml version="1.0" encoding="UTF-8"?>
<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p2" identifier="fire" title="Helpers">
  <responseDeclaration identifier="R"><correctResponse><value>firemen</value></correctResponse></responseDeclaration>
  <itemBody><p>Who puts out a fire &amp; saves the cat?</p>
    <choiceInteraction responseIdentifier="R">
      <simpleChoice identifier="firemen">The <b>fire</b>men do it.</simpleChoice>
      <simpleChoice identifier="B">The bakers do it.</simpleChoice>
    </choiceInteraction></itemBody>
</assessmentItem>"""
QTI_1 = """<questestinterop><assessment ident="a"><section ident="s"><item ident="one"><presentation>
<material><mattext texttype="text/html">&lt;p&gt;Do &lt;i&gt;policemen&lt;/i&gt; work at night?&lt;/p&gt;</mattext></material>
</presentation></item></section></assessment></questestinterop>"""
MANIFEST = """<manifest><resources><resource type="imsqti_item_xmlv2p2" href="fire.xml"/>
<resource type="imsqti_xmlv1p2" href="old.xml"/></resources></manifest>"""

TEXTS = {
    "plain.txt": "Café rules\r\n\r\nEvery driver must carry his\r\nlicence. All of mankind agrees.\r\n".encode(
        "cp1252"
    ),
    "wide.txt": "The town needs more policemen.\n".encode("utf-16"),
    "unit/lesson.md": b"""# Helpers

The town needs more *policemen* and [firemen](firemen.html).

![Two firemen at work](firemen.png)

> The law is made for all of mankind.

```
The town needs more policemen and firemen.
```

Each pupil should bring his or
her own pen.

We lacked the manpower.

We lacked the manpower.
""",
    "page.html": b'<p class="firemen">Two fire<b>men</b> &amp; a dog came.<!-- firemen --></p>\n',
    "bank.csv": (
        "\ufeffQuiz 4;;;\r\nid;question;answer;author\r\n"
        '1;"Five policemen say ""stop"". How many are there?";5 policemen;The policemen\r\n\r\n'
        "2;How many firemen came, in all?;3;\r\n3;How many firemen came, in all?;4;\r\n"
    ).encode(),
    "bank.json": json.dumps(
        {
            "items": [
                {"id": "a", "stem": "Who is at the café?", "options": ["Two firemen", "A cat"], "n": 1.10},
                {"id": "b", "stem": 'Do "good" policemen run?', "options": ["Yes", "No"]},
            ]
        },
        indent=3,
    ).encode(),
    "moodle.xml": b"""<?xml version="1.0"?><quiz><question type="multichoice"><name><text>firemen</text></name>
<questiontext format="html"><text><![CDATA[<p>What do <em>firemen</em> carry?</p>]]></text></questiontext>
<answer fraction="100"><text>Hoses &amp; ladders</text><feedback><text>Yes, firemen do.</text></feedback></answer>
</question></quiz>""",
}


def word_file(path):
    document = docx.Document()
    document.add_comment(document.add_paragraph("People who help us.").runs, "Too short?", author="Asha")
    for runs in PARAGRAPHS:
        document.add_paragraph()._p.extend(parse_xml(f"<w:p {W}>{runs}</w:p>"))
    document.add_table(1, 2).cell(0, 1).text = "Each pupil should bring his or her own pen."
    notes = docx.opc.part.Part(
        docx.opc.packuri.PackURI("/word/footnotes.xml"),
        "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml",
        f"<w:footnotes {W}>{NOTE}</w:footnotes>".encode(),
        document.part.package,
    )
    document.part.relate_to(notes, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(path)


def workbook(path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["id", "question", "marks"])
    sheet.append(["x1", "How many policemen are on the beat?", 2])
    sheet.append(["x2", "=2 firemen can lift it. Is that so?", 3])
    sheet.append(["x3", "How many cats are there?", 4])
    sheet["B3"].data_type = "s"
    sheet["B2"].font = Font(bold=True)
    chart = BarChart()
    chart.add_data(Reference(sheet, 3, 2, 3, 4))
    sheet.add_chart(chart, "F9")
    spare = book.create_sheet("Old")
    spare.append(["How many policemen are on the beat?", "=SUM(Sheet!C2:C4)"])
    spare.sheet_state = "hidden"
    book.save(path)


def others(folder):
    with zipfile.ZipFile(folder / "package.zip", "w") as package:
        for name, text in {"imsmanifest.xml": MANIFEST, "fire.xml": QTI_2, "old.xml": QTI_1}.items():
            package.writestr(name, text)
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = "We thank the firemen of our town."
    deck.save(folder / "deck.pptx")
    pages = Canvas(printed := io.BytesIO())
    for line in ("The river runs through the town.", "The town needs more policemen."):
        pages.drawString(70, 500, line)
        pages.showPage()
    pages.save()
    (folder / "book.pdf").write_bytes(printed.getvalue())


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    (folder / "unit").mkdir()
    for name, data in TEXTS.items():
        (folder / name).write_bytes(data)
    word_file(folder / "manuscript.docx")
    workbook(folder / "sheet.xlsx")
    others(folder)
    return folder


@pytest.fixture(scope="session")
def audit_folder(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    evenhand.audit(sources, output=folder, workers=1, enable="binary-pair")
    return folder


@pytest.fixture(scope="session")
def revised(cli, audit_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("revised")
    run = cli("fix", audit_folder, "-o", folder, "--all")
    assert run.code == 0, run.err
    return folder
