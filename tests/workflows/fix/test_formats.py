import io
import shutil
import subprocess
import zipfile

import docx
import openpyxl
import pptx
import pytest
from lxml import etree

import evenhand

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

MEANT = {
    "plain.txt": {"carry his": "carry their", "mankind": "humankind"},
    "wide.txt": {"policemen": "police officers"},
    "page.html": {"<b>men</b>": "<b>fighters</b>"},
    "unit/lesson.md": {
        "*policemen* and [firemen]": "*police officers* and [firefighters]",
        "[Two firemen": "[Two firefighters",
        "his or\nher": "their",
        "manpower": "labor",
    },
    "bank.csv": {
        "Five policemen": "Five police officers",
        "5 policemen": "5 police officers",
        "firemen": "firefighters",
    },
    "bank.json": {"firemen": "firefighters", "policemen": "police officers"},
    "moodle.xml": {"<em>firemen": "<em>firefighters", "Yes, firemen": "Yes, firefighters"},
}


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("name", MEANT)
def test_in_a_text_format_only_the_changed_words_differ(sources, revised, name):
    encoding = "utf-16-le" if name == "wide.txt" else "ascii"
    meant = (sources / name).read_bytes()
    for old, new in MEANT[name].items():
        assert old.encode(encoding) in meant
        meant = meant.replace(old.encode(encoding), new.encode(encoding))
    assert (revised / name).read_bytes() == meant


def test_a_package_keeps_its_markup_and_the_names_that_its_key_points_to(sources, revised):
    old, new = members(sources / "package.zip"), members(revised / "package.zip")
    assert list(new) == list(old)
    assert new == {
        "imsmanifest.xml": old["imsmanifest.xml"],
        "fire.xml": old["fire.xml"].replace(b"</b>men", b"</b>fighters"),
        "old.xml": old["old.xml"].replace(b"policemen", b"police officers"),
    }


def test_a_workbook_has_its_changed_cells_marked_and_all_else_as_it_was(sources, revised):
    book = openpyxl.load_workbook(revised / "sheet-revised.xlsx")
    changed, formula_like, other = (book["Sheet"][name] for name in ("B2", "B3", "B4"))
    assert (changed.value, changed.font.b) == ("How many police officers are on the beat?", True)
    assert (formula_like.value, formula_like.data_type) == ("=2 firefighters can lift it. Is that so?", "s")
    assert [cell.fill.patternType for cell in (changed, formula_like, other)] == ["solid", "solid", None]
    assert book["Old"]["A1"].value == "How many policemen are on the beat?"
    old, new = members(sources / "sheet.xlsx"), members(revised / "sheet-revised.xlsx")
    assert "xl/charts/chart1.xml" in new
    differing = {name for name in old | new if old.get(name) != new.get(name)}
    assert differing == {"xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml"}


def test_slides_are_reworded(revised):
    slide = pptx.Presentation(revised / "deck-revised.pptx").slides[0]
    assert slide.placeholders[1].text == "We thank the firefighters of our town."


def test_a_pdf_has_its_changes_listed_by_page(revised):
    rows = openpyxl.load_workbook(revised / "changes.xlsx")["Changes"].values
    assert [row[1:6] for row in rows if row[0].endswith(".pdf")] == [
        (
            "page 2",
            "marked-term",
            "to typeset",
            *(f"The town needs more {it}." for it in ("policemen", "police officers")),
        )
    ]
    assert not list(revised.glob("*.pdf"))


def word_parts(path):
    parts = members(path)
    return [etree.parse(io.BytesIO(parts[f"word/{name}.xml"])) for name in ("document", "footnotes")]


def tracked(path, kind, author):
    changes = (
        it for part in word_parts(path) for it in part.iter(f"{W}{kind}") if it.get(f"{W}author") == author
    )
    return ["".join(change.itertext()) for change in changes]


def without_ours(path):
    """Each character with its formatting and its author, once our changes are rejected."""
    shown = []
    for text in (it for part in word_parts(path) for it in part.iter(f"{W}t", f"{W}delText")):
        changes = [(it.tag, it.get(f"{W}author")) for it in text.iterancestors(f"{W}ins", f"{W}del")]
        looks = [it.tag for it in text.getparent().iterfind(f"{W}rPr/*")]
        if (f"{W}ins", "Evenhand") not in changes:
            shown += [(letter, looks, [it for it in changes if it[1] != "Evenhand"]) for letter in text.text]
    return shown


def test_word_has_tracked_changes_over_the_fewest_words_each_with_its_reason(revised):
    path = revised / "manuscript-revised.docx"
    assert tracked(path, "del", "Evenhand") == [
        "fire",
        "man",
        "postmen",
        "policeman",
        "policeman",
        "his or her",
        "firemen",
    ]
    assert tracked(path, "ins", "Evenhand") == [
        *("firefighter", "postal workers", "police officer", "police officer", "their", "firefighters")
    ]
    body = word_parts(path)[0]
    assert body.find(f".//{W}ins[@{W}author='Evenhand']/{W}r/{W}rPr/{W}b") is not None
    assert body.find(f".//{W}ins/{W}ins") is None
    comments = list(docx.Document(path).comments)
    assert [(it.author, it.text) for it in comments[:1]] == [("Asha", "Too short?")]
    assert len(comments) == 6 == len(body.findall(f".//{W}commentReference"))
    assert "fireman" in comments[1].text
    ids = [it.get(f"{W}id") for part in word_parts(path) for it in part.iter(f"{W}ins", f"{W}del")]
    assert len(ids) == len(set(ids))


def test_rejecting_our_changes_gives_the_authors_own_text_formatting_and_changes(sources, revised):
    assert without_ours(revised / "manuscript-revised.docx") == without_ours(sources / "manuscript.docx")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_the_tracked_changes_survive_a_round_trip_through_libreoffice(sources, revised, tmp_path):
    original, path = sources / "manuscript.docx", revised / "manuscript-revised.docx"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "docx", "--outdir", tmp_path, original, path]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    again = tmp_path / path.name
    assert without_ours(again) == without_ours(tmp_path / original.name)
    for kind in ("ins", "del"):
        for author in ("Evenhand", "Asha"):
            # LibreOffice does not keep a text box's second copy.
            assert set(tracked(again, kind, author)) == set(tracked(path, kind, author))
    assert sorted(it.text for it in docx.Document(again).comments) == sorted(
        it.text for it in docx.Document(path).comments
    )


def test_a_second_audit_finds_only_the_flag_that_was_left(revised):
    again = evenhand.audit(revised, workers=1)
    assert again.flags.select("text", "quoted").rows() == [("mankind", True)]
    assert again.documents["source"].n_unique() == 12
