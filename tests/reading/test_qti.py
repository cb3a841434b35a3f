import pytest

MANIFEST = """<manifest xmlns="urn:cp"><resources>
<resource type="imsqti_item_xmlv3p0" href="items/b.xml">
<metadata><gradeLevel>4</gradeLevel></metadata></resource>
<resource type="imsqti_item_xmlv3p0" href="items/a.xml"/></resources></manifest>"""
STIMULUS = """<qti-assessment-stimulus>
<qti-stimulus-body><p>Ada fixed it.</p></qti-stimulus-body></qti-assessment-stimulus>"""
QTI_2 = """<assessmentItem xmlns="urn:qti" identifier="Q1" title="Pumps">
<responseDeclaration><correctResponse><value>he</value></correctResponse></responseDeclaration>
<itemBody><rubricBlock view="scorer">Give him a mark.</rubricBlock><p>Ada <textEntryInteraction/> it.</p>
<choiceInteraction><prompt>Who is <b>she</b>?</prompt>
<simpleChoice>a nurse<feedbackInline>No, sir.</feedbackInline>
</simpleChoice><simpleChoice>a pilot</simpleChoice></choiceInteraction></itemBody></assessmentItem>"""


def item(identifier):
    return f"""<qti-assessment-item identifier="{identifier}">
    <qti-assessment-stimulus-ref href="../story.xml"/>
    <qti-item-body><qti-prompt>Who is {identifier}?</qti-prompt></qti-item-body></qti-assessment-item>"""


PACKAGE = {
    "imsmanifest.xml": MANIFEST,
    "items/a.xml": item("A"),
    "items/b.xml": item("B"),
    "story.xml": STIMULUS,
    "pump.png": "picture",
}


def test_an_item_is_what_the_examinee_is_asked(files):
    read = files.read("a.xml", QTI_2)
    assert read.texts == {"Q1": "Ada ___ it.\n\nWho is she?\n\na nurse\n\na pilot\n\nNo, sir."}
    assert (read.document.locate(0).place, read.document.metadata["title"]) == ("item Q1", "Pumps")
    assert read.slots == [("option", "a nurse"), ("option", "a pilot"), ("feedback", "No, sir.")]
    assert files.read("a.xml", QTI_2, include=("feedback",)).section_of("No, sir.").kind == "feedback"


@pytest.mark.parametrize("is_zipped", [True, False])
def test_a_shared_passage_counts_once(files, is_zipped):
    members = {f"bank/{name}": content for name, content in PACKAGE.items()}
    for name, content in ({"bank.zip": files.zipped(members)} if is_zipped else members).items():
        files.write(name, content)
    read = files.read_paths(files.folder)
    assert read.texts == {"B": "Ada fixed it.\n\nWho is B?", "A": "Who is A?"}
    assert read.documents[0].metadata["grade_level"] == "4"
    assert not read.skipped


def test_what_is_missing_or_not_qti_is_named(files):
    assert "story.xml" in files.read("a.xml", item("A")).skipped[0].reason
    assert "not QTI" in files.refusal("a.xml", "<book><p>She ran.</p></book>")
    assert "line 2" in files.refusal("a.xml", "<assessmentItem>\n<p></assessmentItem>")
    read = files.read("a.zip", files.zipped(PACKAGE | {"items/a.xml": "<broken"}))
    assert (list(read.texts), read.skipped[0].source[-17:]) == (["B"], "a.zip/items/a.xml")


def test_xml_entities_fetch_nothing(files):
    other = files.write("other.txt", "CONFIDENTIAL")
    declaration = f'<!DOCTYPE a [<!ENTITY other SYSTEM "{other.as_uri()}">]>'
    text = files.read("a.xml", declaration + QTI_2.replace("a pilot", "a pilot &other;")).document.text
    assert "a pilot" in text and "CONFIDENTIAL" not in text


def test_files_beside_the_items_are_read_too(files):
    read = files.read("a.zip", files.zipped(PACKAGE | {"lesson.html": "<p>She ran.</p>"}))
    assert list(read.texts) == ["B", "A", "a.zip/lesson.html"]


def test_a_manifest_may_give_its_items_a_base(files):
    manifest = MANIFEST.replace("items/", "").replace("<resources>", '<resources xml:base="items/">')
    read = files.read("bank.zip", files.zipped(PACKAGE | {"imsmanifest.xml": manifest}))
    assert (list(read.texts), read.documents[0].metadata["grade_level"]) == (["B", "A"], "4")
    assert not read.skipped


def test_feedback_and_speech_markup_leave_a_sentence_whole(files):
    words = 'Ada<feedbackInline>Yes.</feedbackInline> met <s:say-as xmlns:s="urn:s">Henry V</s:say-as> there.'
    item = f"<assessmentItem><itemBody><p>{words}</p></itemBody></assessmentItem>"
    assert files.read("a.xml", item).document.text == "Ada met Henry V there.\n\nYes."
