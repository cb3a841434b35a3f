"""QTI 1.2, Common Cartridge and Moodle XML, shaped as the platforms export them."""

from html import escape


def html(text):
    return (
        f'<material><mattext texttype="text/html">{escape(f"<div><p>{text}</p></div>")}</mattext></material>'
    )


def choices(*options):
    labels = "".join(
        f'<response_label ident="{n}"><material><mattext>{text}</mattext></material></response_label>'
        for n, text in enumerate(options)
    )
    return f"<render_choice>{labels}</render_choice>"


def canvas_item(identifier, kind, stem, rest=""):
    field = f"<fieldlabel>question_type</fieldlabel><fieldentry>{kind}</fieldentry>"
    return f"""<item ident="{identifier}" title="Question"><itemmetadata><qtimetadata>
    <qtimetadatafield>{field}</qtimetadatafield></qtimetadata></itemmetadata>
    <presentation>{html(stem)}{rest}</presentation></item>"""


def quiz(*items):
    return f"""<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
    <assessment ident="a" title="Jobs"><section ident="root">{"".join(items)}</section></assessment>
    </questestinterop>"""


FIRST, SECOND = "g" + "1" * 32, "g" + "2" * 32
CHOICE = canvas_item(FIRST, "multiple_choice_question", "Who <b>flies</b> it?", choices("Ada", "her son"))
MATCHING = canvas_item(
    SECOND,
    "matching_question",
    "Match them.",
    "".join(f"<response_lid>{html(name)}{choices('nurse', 'pilot')}</response_lid>" for name in ("Al", "Jo")),
)


def test_a_canvas_quiz(files):
    read = files.read("a.xml", quiz(CHOICE, MATCHING))
    assert read.texts == {
        FIRST: "Who flies it?\n\nAda\n\nher son",
        SECOND: "Match them.\n\nAl\n\nnurse\n\npilot\n\nJo",
    }
    assert read.slots[:2] == [("option", "Ada"), ("option", "her son")]
    assert read.documents[0].metadata.items() >= {
        ("quiz", "Jobs"),
        ("question_type", "multiple_choice_question"),
    }


def test_a_cartridge_gives_each_item_once_with_its_pages_and_discussions(files):
    manifest = """<manifest><resources>
    <resource type="imsqti_xmlv1p2/imscc_xmlv1p1/assessment"><file href="q/assessment_qti.xml"/></resource>
    <resource type="webcontent" href="wiki_content/one.html"/></resources></manifest>"""
    members = {
        "imsmanifest.xml": manifest,
        "q/assessment_qti.xml": quiz(CHOICE),
        "non_cc_assessments/q.xml.qti": quiz(CHOICE, MATCHING),
        "wiki_content/one.html": "<p>She mends boats.</p>",
        "topic.xml": "<topic><title>Our jobs</title><text>&lt;p>What does he do?&lt;/p></text></topic>",
        "web_resources/boat.png": "picture",
    }
    read = files.read("a.imscc", files.zipped(members))
    assert list(read.texts)[:2] == [FIRST, SECOND] and not read.skipped
    assert list(read.texts.values())[2:] == ["What does he do?", "She mends boats."]
    assert [(part.kind, part.words) for part in read.left_out] == [
        ("copies of other items or pages", 6),
        ("titles and settings", 2),
    ]


def test_a_blackboard_pool(files):
    def block(name, text):
        formatted = f'<mat_formattedtext type="HTML">{escape(text)}</mat_formattedtext>'
        return f"<{name}><material><mat_extension>{formatted}</mat_extension></material></{name}>"

    item = f"""<item><itemmetadata><bbmd_asi_object_id>_7_1</bbmd_asi_object_id></itemmetadata>
    <presentation><flow>{block("flow", "<p>Who is she?</p>")}<response_lid><render_choice><flow_label>
    <response_label>{block("flow_mat", "a judge")}</response_label></flow_label></render_choice>
    </response_lid></flow></presentation>
    <itemfeedback>{block("flow_mat", "Good man!")}</itemfeedback></item>"""
    manifest = """<manifest xmlns:bb="urn:bb"><resources>
    <resource bb:file="res00001.dat" type="assessment/x-bb-qti-pool" xml:base="res00001"/>
    </resources></manifest>"""
    read = files.read("a.zip", files.zipped({"imsmanifest.xml": manifest, "res00001.dat": quiz(item)}))
    assert read.texts == {"_7_1": "Who is she?\n\na judge\n\nGood man!"} and not read.skipped
    assert read.slots == [("option", "a judge"), ("feedback", "Good man!")]


def test_what_a_section_shows_is_its_items_passage(files):
    passage = f"<presentation_material>{html('Ada built a plane.')}</presentation_material>"
    first, second = files.read("a.xml", quiz(passage, CHOICE, MATCHING)).documents
    assert first.text.startswith("Ada built") and second.text.startswith("Match")
    assert second.passage == (FIRST, "Ada built a plane.")


def test_a_moodle_bank(files):
    read = files.read(
        "a.xml",
        """<quiz><question type="category"><category><text>$course$/top/Year 4</text></category></question>
        <question type="multichoice"><name><text>Jobs 1</text></name>
        <questiontext format="html"><text><![CDATA[<p>Who is <i>she</i>?</p>]]></text>
        <file name="a.png" encoding="base64">aGVsbG8=</file></questiontext>
        <generalfeedback><text>Ask him.</text></generalfeedback><idnumber>J1</idnumber>
        <answer fraction="100"><text>a judge</text></answer></question>
        <question type="cloze"><name><text>Jobs 2</text></name>
        <questiontext><text>The nurse lost {1:MC:=her~his#Look again.} bag.</text></questiontext></question>
        </quiz>""",
    )
    assert read.texts == {
        "J1": "Who is she?\n\na judge\n\nAsk him.",
        "Jobs 2": "The nurse lost ___ bag.\n\nher\n\nhis\n\nLook again.",
    }
    assert {document.metadata["category"] for document in read.documents} == {"Year 4"}
