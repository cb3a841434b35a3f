import io
import shutil
import subprocess

import docx
import pptx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from PIL import Image

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def word(*bodies, notes=""):
    document = docx.Document()
    spaces = f'{W} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:wp="urn:wp"'
    for element in parse_xml(f"<w:body {spaces}>{''.join(bodies)}</w:body>"):
        document.element.body.insert(-1, element)
    document.sections[0].header.paragraphs[0].text = "Mr. Running Head"
    blob = f"<w:footnotes {W}>{notes}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", blob, document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    return saved(document)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style="Normal", properties=""):
    content = content if content.startswith("<") else run(content)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{content}</w:p>'


def test_word_tables_boxes_notes_and_tracked_changes(files):
    box = f"<w:txbxContent>{paragraph('Her tip.')}</w:txbxContent>"
    data = word(
        "<w:sdt><w:sdtPr><w:docPartObj>"
        '<w:docPartGallery w:val="Table of Contents"/></w:docPartObj></w:sdtPr>'
        f"<w:sdtContent>{paragraph('King John 4')}</w:sdtContent></w:sdt>",
        paragraph("The Harbour", "Heading1"),
        paragraph("T", properties='<w:framePr w:dropCap="drop"/>'),
        paragraph(
            run("hen ")
            + f"<w:del><w:r><w:delText>he</w:delText></w:r></w:del><w:ins>{run('she')}</w:ins>"
            + f"<w:moveFrom>{run(' and his son')}</w:moveFrom>"
            + run(" secretly", "<w:vanish/>")
            + run(" sailed.")
            + '<w:r><w:footnoteReference w:id="2"/></w:r><w:r><wp:docPr descr="A woman rows."/></w:r>'
            + f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
            + "</mc:AlternateContent></w:r>"
        ),
        f"<w:tbl><w:tr><w:tc>{paragraph('aunt')}</w:tc><w:tc>{paragraph('uncle')}</w:tc></w:tr>"
        f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('king')}</w:tc></w:tr></w:tbl>",
        paragraph("The crew", "Caption"),
        paragraph(run("He went ") + "<w:r><w:lastRenderedPageBreak/></w:r>" + run("home."), "Quote"),
        notes=f'<w:footnote w:id="2">{paragraph("His note.")}</w:footnote>',
    )
    read = files.read("a.docx", data)
    assert read.paragraphs == [
        *("The Harbour", "Then she sailed.", "His note.", "A woman rows.", "Her tip."),
        *("aunt", "uncle", "The crew", "He went home."),
    ]
    kinds = [read.section_of(words).kind for words in ("His note", "A woman", "Her tip", "aunt", "The crew")]
    assert kinds == ["footnote", "alt-text", "sidebar", "body", "caption"]
    assert [read.section_of(words).page for words in ("He went", "home")] == ["1", "2"]
    assert read.chapters == ["The Harbour"]
    assert read.document.is_quoted(len(read.document.text) - 2)
    assert [(part.kind, part.words) for part in read.left_out][:3] == [
        *(("contents", 3), ("tracked deletions", 2), ("hidden text", 1))
    ]


def test_slides_with_tables_groups_and_notes(files):
    deck = pptx.Presentation()
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text, first.placeholders[1].text = "The Harbour", "She built it\nHe sailed"
    first.notes_slide.notes_text_frame.text = "Ask the girls."
    second = deck.slides.add_slide(deck.slide_layouts[6])
    second.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text_frame.text = "Her plan"
    second.shapes.add_table(1, 2, 0, 20, 99, 9).table.cell(0, 1).text = "uncle"
    picture = io.BytesIO()
    Image.new("L", (2, 2)).save(picture, "PNG")
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(picture, 0, 0)
    read = files.read("a.pptx", saved(deck))
    assert read.paragraphs == [
        "The Harbour",
        "She built it",
        "He sailed",
        "Ask the girls.",
        "Her plan",
        "uncle",
    ]
    assert [(s.page, s.kind) for s in read.document.sections] == [
        ("slide 1", "body"),
        ("slide 1", "notes"),
        ("slide 2", "body"),
    ]
    assert read.chapters == ["a.pptx"]
    assert "slide 3" in read.skipped[0].reason


def epub(files, navigation, **extra):
    pages = {
        "z first.xhtml": '<h1>One</h1><p>She sailed <span epub:type="pagebreak" title="12"/>far&nbsp;away.'
        '<a epub:type="noteref" href="#n">1</a></p><aside epub:type="footnote" id="n">His note.</aside>',
        "a.xhtml": '<p>Still one.</p><h2 id="two">Two</h2><p>He stayed.</p>',
        "index.xhtml": '<section epub:type="index"><p>King John</p></section>',
    }
    name = "toc.ncx" if "navMap" in navigation else "nav.xhtml"
    role = 'media-type="application/x-dtbncx+xml"' if name == "toc.ncx" else 'properties="nav"'
    items = "".join(f'<item id="{n}" href="{page.replace(" ", "%20")}"/>' for n, page in enumerate(pages))
    members = {
        f"OPS/{page}": f"<html><head><title/></head><body>{body}</body></html>"
        for page, body in pages.items()
    }
    members |= {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": f'<package xmlns="urn:opf"><manifest>{items}'
        f'<item id="n" href="{name}" {role}/></manifest>'
        '<spine><itemref idref="0"/><itemref idref="1"/><itemref idref="2"/></spine></package>',
        f"OPS/{name}": navigation,
    }
    return files.zipped(dict(sorted(members.items())) | {f"META-INF/{k}.xml": v for k, v in extra.items()})


LINKS = [("The Harbour", "z%20first.xhtml"), ("The Storm", "a.xhtml#two")]
NAV = '<nav epub:type="toc"><ol>' + "".join(f'<li><a href="{to}">{title}</a></li>' for title, to in LINKS)
NCX = "<ncx><navMap>" + "".join(
    f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{to}"/></navPoint>'
    for title, to in LINKS
)


@pytest.mark.parametrize("navigation", [NAV, NCX])
def test_epub_follows_the_spine(files, navigation):
    read = files.read("a.epub", epub(files, navigation))
    assert read.paragraphs == ["One", "She sailed far away.", "His note.", "Still one.", "Two", "He stayed."]
    assert [read.section_of(words).chapter for words in ("Still", "He stayed")] == [
        "The Harbour",
        "The Storm",
    ]
    assert [read.section_of(words).page for words in ("She", "far")] == [None, "12"]
    assert read.section_of("His note").kind == "footnote"
    assert [part.kind for part in read.left_out] == ["index"]


def test_scrambled_fonts_are_not_drm(files):
    def encrypted(algorithm, target):
        entry = f'<EncryptionMethod Algorithm="{algorithm}"/><CipherReference URI="OPS/{target}"/>'
        return epub(files, NAV, encryption=f"<encryption><EncryptedData>{entry}</EncryptedData></encryption>")

    assert (
        "He stayed."
        in files.read("a.epub", encrypted("http://www.idpf.org/2008/embedding", "f.otf")).paragraphs
    )
    assert "DRM" in files.refusal(
        "a.epub", encrypted("http://www.w3.org/2001/04/xmlenc#aes128-cbc", "a.xhtml")
    )


def test_a_missing_chapter_is_reported(files):
    read = files.read(
        "a.epub", files.with_members(epub(files, NAV), lambda members: members.pop("OPS/a.xhtml"))
    )
    assert "OPS/a.xhtml" in read.skipped[0].reason


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("suffix", ["pdf", "docx", "epub", "html"])
def test_libreoffice_copies_hold_the_same_words(files, prose, tmp_path_factory, suffix):
    source = files.write("book.txt", "\n\n".join(prose(60)))
    profile = (tmp_path_factory.getbasetemp() / "libreoffice").as_uri()
    command = [
        "soffice",
        f"-env:UserInstallation={profile}",
        "--headless",
        "--convert-to",
        suffix,
        source.name,
    ]
    subprocess.run(command, cwd=files.folder, check=True, capture_output=True)
    assert (
        files.read_paths(source.with_suffix(f".{suffix}")).document.text.split() == source.read_text().split()
    )


def test_a_style_may_hide_text_and_a_fraction_keeps_its_bar(files):
    half = "<w:f><w:num>{}</w:num><w:den>{}</w:den></w:f>".format(run("1"), run("4"))
    data = word(paragraph(run("She ate ") + half + run(" of it.")), paragraph("He knows.", "Key"))
    style = b'<w:style w:styleId="Key"><w:rPr><w:vanish/></w:rPr></w:style></w:styles>'

    def add_style(members):
        members["word/styles.xml"] = members["word/styles.xml"].replace(b"</w:styles>", style)

    assert files.read("a.docx", files.with_members(data, add_style)).paragraphs == ["She ate 1/4 of it."]
