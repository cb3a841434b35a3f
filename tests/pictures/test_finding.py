import base64
import io
import socket
import struct
import zipfile
import zlib
from unittest import mock

import docx
import pptx
import pypdfium2
import pytest
from docx.oxml.ns import qn
from PIL import Image, ImageFile

from evenhand import reading
from evenhand.schema.documents import Document, Skipped
from evenhand.schema.pictures import ALIKE_BITS, bits_apart
from evenhand.schema.settings import Settings
from evenhand.storage.images import look_of


@pytest.fixture
def read(tmp_path):
    """Gives the pictures of the file's documents, with the reasons for what was skipped in `read.skipped`."""

    def pictures(name, content, **settings):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        results = list(reading.reader([path], Settings(**settings)).read())
        pictures.skipped = [it.reason for it in results if isinstance(it, Skipped)]
        pictures.documents = [it for it in results if isinstance(it, Document)]
        return [picture for document in pictures.documents for picture in document.pictures]

    return pictures


def offered(pictures):
    return [it for it in pictures if not it.left_out]


def points(picture):
    return picture.box.scaled(600, 800)


def shows(picture, image):
    return bits_apart(look_of(Image.open(io.BytesIO(picture.thumbnail))), look_of(image)) <= ALIKE_BITS


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_pdf_picture_has_its_page_place_caption_and_thumbnail(read, studio):
    def second(canvas):
        studio.place(canvas, 1, 100, 300, 320, 240)
        canvas.drawString(100, 245, "Figure 2.1 A woman at the well")

    (picture,) = read("book.pdf", studio.pdf(lambda _: None, second))
    assert (picture.page, picture.caption) == ("2", "Figure 2.1 A woman at the well")
    assert points(picture) == pytest.approx((100, 300, 420, 540), abs=1)
    assert shows(picture, studio.scene(1))
    assert read.documents[0].section_at(picture.start).page == "2"
    assert read("book.pdf", studio.pdf(lambda _: None, second), pictures=False) == []


def test_slices_are_one_picture_and_neighbours_are_two(read, studio):
    def draw(canvas):
        for strip in range(3):
            part = studio.scene(1).crop((0, 100 * strip, 400, 100 * strip + 100))
            studio.place(canvas, part, 100, 200 + 60 * strip, 240, 60)
        studio.place(canvas, 2, 80, 500, 200, 150)
        studio.place(canvas, 3, 292, 500, 200, 150)

    found = read("book.pdf", studio.pdf(draw))
    assert len(found) == 3 and all(shows(it, studio.scene(seed)) for seed, it in enumerate(found, 1))


def test_a_drawing_of_shapes_is_a_picture_and_a_table_or_a_panel_is_not(read, studio):
    def draw(canvas):
        canvas.circle(200, 560, 22)
        canvas.lines([(200, 538, 200, 470), (200, 520, 160, 490), (200, 520, 240, 490)])
        canvas.lines([(200, 470, 175, 410), (200, 470, 225, 410)])
        canvas.grid([80, 220, 360, 500], [200, 240, 280, 320])
        canvas.roundRect(80, 100, 420, 70, 12)
        canvas.drawString(100, 130, "Talk about what you do at home every day.")

    (picture,) = offered(read("book.pdf", studio.pdf(draw)))
    assert points(picture) == pytest.approx((160, 218, 240, 390), abs=5)


def test_borders_watermarks_icons_and_headings_are_left_out(read, studio):
    def page(seed):
        def draw(canvas):
            studio.place(canvas, studio.scene(90).point(lambda it: 225 + it // 9), 0, 150, 600, 650)
            studio.place(canvas, 91, 0, 720, 600, 80)
            studio.place(canvas, 92, 450, 200 + 70 * seed, 50, 50)
            studio.place(canvas, 80 + seed, 80, 160, 44, 44)
            studio.place(canvas, seed, 100, 300, 280, 210)
            canvas.setFont("Helvetica-Bold", 16)
            canvas.drawString(130, 612, ("Let us read", "Time to talk", "Now write")[seed])

        return draw

    found = read("book.pdf", studio.pdf(*map(page, range(3))))
    assert [it.page for it in offered(found)] == ["1", "2", "3"]
    assert all(shows(it, studio.scene(seed)) for seed, it in enumerate(offered(found)))
    assert sorted(it.left_out for it in found if it.page == "2" and it.left_out) == [
        "heading",
        *["repeats"] * 2,
    ]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_turned_and_trimmed_page_gives_the_same_picture(read, studio, rotation):
    pdf = pypdfium2.PdfDocument(studio.pdf(lambda canvas: studio.place(canvas, 1, 100, 300, 320, 240)))
    pdf[0].set_cropbox(40, 90, 580, 780)
    pdf[0].set_rotation(rotation)
    pdf.save(data := io.BytesIO())
    (picture,) = read("book.pdf", data.getvalue())
    assert shows(picture, studio.scene(1).rotate(-rotation, expand=True))


def test_on_a_scan_the_picture_is_a_part_of_the_page(read, studio):
    lines = [
        f"{words} and then we all walked back to the village together." for words in ("We ate", "We sang")
    ]

    def write(canvas, mode):
        text = canvas.beginText(80, 640)
        text.setTextRenderMode(mode)
        text.textLines(lines * 4)
        canvas.drawText(text)

    printed = studio.pdf(lambda canvas: (write(canvas, 0), studio.place(canvas, 1, 150, 400, 280, 210)))
    scan = pypdfium2.PdfDocument(printed)[0].render(1.5).to_pil()
    scanned = studio.pdf(lambda canvas: (studio.place(canvas, scan, 0, 0, 600, 800), write(canvas, 3)))
    (picture,) = offered(read("scan.pdf", scanned))
    assert points(picture) == pytest.approx((150, 400, 430, 610), abs=6)


def test_an_epub_has_its_pictures_by_chapter_and_printed_page(read, studio):
    pages = {
        "one": '<h1>The well</h1><p><img src="../art/a b.png" alt="Asha draws water."/></p><p>Oh!</p>',
        "two": '<span epub:type="pagebreak" title="7"/><figure><img src="../art/2.jpg" alt="A man."/>'
        "<figcaption>At the market</figcaption></figure><h1>The market</h1><p>He sells beans.</p>"
        '<p hidden=""><img src="../art/2.jpg"/></p><img src="../art/rule.png"/>',
    }
    items = "".join(f'<item id="{name}" href="text/{name}.xhtml"/>' for name in pages)
    links = "".join(f'<li><a href="text/{name}.xhtml">Part {name}</a></li>' for name in pages)
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
        "book.opf": f'<package><manifest>{items}<item id="n" href="nav.xhtml" properties="nav"/></manifest>'
        '<spine><itemref idref="one"/><itemref idref="two"/></spine></package>',
        "nav.xhtml": f'<nav epub:type="toc"><ol>{links}</ol></nav>',
        **{f"text/{name}.xhtml": text for name, text in pages.items()},
        "art/a b.png": studio.saved(1),
        "art/2.jpg": studio.saved(2, "JPEG"),
        "art/rule.png": studio.saved(3, size=(600, 12)),
    }
    first, second, rule = read("book.epub", zipped(book))
    assert [(it.caption, it.page) for it in (first, second)] == [
        ("Asha draws water.", None),
        ("At the market", "7"),
    ]
    assert shows(first, studio.scene(1)) and shows(second, studio.scene(2)) and rule.left_out
    chapters = [read.documents[0].section_at(it.start).chapter for it in (first, second)]
    assert chapters[0] != chapters[1] == read.documents[0].sections[-1].chapter


def test_an_epub_has_the_pictures_that_its_styles_set_behind_the_text(read, studio):
    bodies = [
        'class="page" id="one"',
        'class="page"',
        'style="BACKGROUND: #fff url(../art/3.png)"',
        'id="plain" class="page"',
    ]
    head = '<head><link rel="stylesheet" href="../css/a.css"/><style>#plain {background: none}</style></head>'
    items = "".join(f'<item id="p{at}" href="text/{at}.xhtml"/>' for at in range(4))
    spine = "".join(f'<itemref idref="p{at}"/>' for at in range(4))
    book = {
        "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
        "book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
        "css/a.css": 'body#one {background-image: url("../art/1.png")} .page {background: url(../art/2.png)}'
        "p:::bad, p {background: url(../art/1.png)} .unused {background: url(../art/3.png)}",
        **{
            f"text/{at}.xhtml": f"<html>{head}<body {it}><!-- --><p>She reads.</p></body></html>"
            for at, it in enumerate(bodies)
        },
        **{f"art/{seed}.png": studio.saved(seed) for seed in (1, 2, 3)},
    }
    found = read("book.epub", zipped(book))
    assert len(found) == 3 and all(shows(it, studio.scene(seed)) for seed, it in enumerate(found, 1))


def test_only_what_is_left_of_a_cropped_image_is_shown(read, studio):
    halves = [studio.scene(1).crop(box) for box in ((0, 0, 200, 300), (200, 75, 400, 300))]
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "We go to the market"
    left, right = (slide.shapes.add_picture(io.BytesIO(studio.saved(1)), 0, 0) for _ in halves)
    left.crop_right, left.crop_left, right.crop_left, right.crop_top = 0.5, -0.1, 0.5, 0.25
    deck.save(data := io.BytesIO())
    assert all(shows(*pair) for pair in zip(read("deck.pptx", data.getvalue()), halves, strict=True))

    document = docx.Document()
    document.add_paragraph("Asha walks to the river.")
    blip = document.add_picture(io.BytesIO(studio.saved(1)))._inline.find(".//{*}blip")
    blip.addnext(blip.makeelement(qn("a:srcRect"), r="50000"))
    old = {qn("r:id"): blip.get(qn("r:embed")), "cropleft": ".5", "croptop": "16384f"}
    document.add_paragraph().add_run()._r.append(
        blip.makeelement("{urn:schemas-microsoft-com:vml}imagedata", old)
    )
    document.save(data := io.BytesIO())
    assert all(shows(*pair) for pair in zip(read("book.docx", data.getvalue()), halves, strict=True))


def test_word_and_powerpoint_have_their_pictures(read, studio):
    document = docx.Document()
    document.add_paragraph("Asha walks to the river.")
    document.add_picture(io.BytesIO(studio.saved(1)))._inline.docPr.set("descr", "A girl with a pot")
    document.add_paragraph("Her brother follows her.")
    document.add_picture(io.BytesIO(studio.saved(2)))
    document.add_paragraph("The boy runs", "Caption")
    document.save(data := io.BytesIO())
    found = read("book.docx", data.getvalue())
    assert [it.caption for it in found] == ["A girl with a pot", "The boy runs"]
    assert all(shows(it, studio.scene(seed)) for seed, it in enumerate(found, 1))

    deck = pptx.Presentation()
    for seed in (1, 2, 3):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = "We go to the market" * (seed != 2)
        slide.shapes.add_picture(io.BytesIO(studio.saved(seed)), 0, 0)
    slide._element.set("show", "0")
    deck.save(data := io.BytesIO())
    found = read("deck.pptx", data.getvalue())
    assert [it.page for it in found] == ["slide 1", "slide 2"] and shows(found[1], studio.scene(2))


def test_items_have_their_pictures_in_each_kind_of_export(read, studio):
    inline = base64.b64encode(studio.saved(3)).decode()
    package = {
        "imsmanifest.xml": "<manifest/>",
        "items/a.xml": '<assessmentItem identifier="A"><itemBody><p>Who is at the well?</p>'
        '<object type="image/png" data="../media/1.png"/></itemBody></assessmentItem>',
        "quiz/b.xml": '<questestinterop><item ident="B"><presentation><material><mattext>'
        'Who sells it? &lt;img src="$IMS-CC-FILEBASE$/x/2.png?canvas=1"&gt;</mattext></material>'
        "</presentation></item></questestinterop>",
        "moodle.xml": '<quiz><question type="essay"><name><text>C</text></name><questiontext format="html">'
        '<text>What does she do? &lt;img src="@@PLUGINFILE@@/a%20b.png"&gt;</text>'
        f'<file name="a b.png" path="/" encoding="base64">{inline}</file></questiontext></question></quiz>',
        "media/1.png": studio.saved(1),
        "web_resources/x/2.png": studio.saved(2),
    }
    found = sorted(read("bank.zip", zipped(package)), key=lambda it: it.page)
    assert [it.page for it in found] == ["item A", "item B", "item C"]
    assert all(shows(it, studio.scene(seed)) for seed, it in enumerate(found, 1))


def test_a_web_page_shows_what_lies_with_it_and_nothing_from_elsewhere(read, studio, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "own.png").write_bytes(studio.saved(1))
    (tmp_path / "site" / "bad.png").write_bytes(studio.saved(1)[:200])
    (tmp_path / "private.png").write_bytes(studio.saved(2))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        links = ["own.png", f"data:image/png;base64,{base64.b64encode(studio.saved(3)).decode()}"]
        links += [f"http://127.0.0.1:{server.getsockname()[1]}/a.png", "../private.png", "bad.png"]
        page = "".join(f'<p>She reads the book. <img src="{link}"></p>' for link in links)
        own, inline, *unseen = read("site/page.html", page)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert shows(own, studio.scene(1)) and shows(inline, studio.scene(3))
    assert [(it.thumbnail, it.problem.split()[1]) for it in unseen] == [
        (None, word) for word in ("only", "not", "damaged,")
    ]
    assert shows(
        read("site.zip", zipped({"page.html": page, "own.png": studio.saved(4)}))[0], studio.scene(4)
    )


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_a_huge_image_is_named_and_never_decoded(read, studio, side):
    header = b"IHDR" + struct.pack(">II", side, side) + studio.saved(1)[24:29]
    huge = studio.saved(1)[:12] + header + struct.pack(">I", zlib.crc32(header)) + studio.saved(1)[33:]
    with mock.patch.object(ImageFile.ImageFile, "load", side_effect=AssertionError):
        (picture,) = read("site.zip", zipped({"a.html": '<p>He waves. <img src="b.png"></p>', "b.png": huge}))
    assert picture.thumbnail is None and any("b.png" in it and "80 million" in it for it in read.skipped)

    pdf = (
        studio.book([1])
        .replace(b"/Width 400", b"/Width %d" % side)
        .replace(b"/Height 300", b"/Height %d" % side)
    )
    assert [it.thumbnail for it in read("book.pdf", pdf) if it.problem] == [None]
    assert any("page 1" in it and "80 million" in it for it in read.skipped)


@pytest.mark.parametrize("seed", range(5))
def test_a_look_outlasts_saving_again_and_tells_pictures_apart(studio, seed):
    look = look_of(studio.scene(seed))
    again = Image.open(io.BytesIO(studio.saved(seed, "JPEG", (260, 195), quality=40)))
    assert bits_apart(look, look_of(again)) <= ALIKE_BITS
    assert bits_apart(look, look_of(studio.scene(seed + 1))) > 2 * ALIKE_BITS
