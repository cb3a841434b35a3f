import shutil
import zipfile

import docx
import openpyxl
import pytest

import evenhand

LESSON = """We lacked the manpower.

The chairman of any club should be fair.

> The law is made for all of mankind.

The town needs more policemen.

The town needs more policemen.
"""


@pytest.fixture(scope="module")
def first_audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    (folder / "book").mkdir()
    (folder / "book/lesson.md").write_text(LESSON)
    (folder / "book/items.csv").write_bytes("id,stem\n1,Café policemen eat 3 buns\n".encode("cp1252"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        evenhand.audit("book", output="audit", workers=1)
    return folder


@pytest.fixture
def moved(first_audit, tmp_path):
    return shutil.copytree(first_audit / "book", tmp_path / "moved")


@pytest.fixture
def corrected(first_audit, tmp_path):
    def fix(*rows, **options):
        (tmp_path / "rows.csv").write_text("\n".join(("action,target,value,document,start", *rows)), "utf-8")
        audit = evenhand.load(first_audit / "audit").correct(tmp_path / "rows.csv")
        return evenhand.fix(audit, output=tmp_path / "out", **options)

    return fix


def test_by_default_only_safe_rewrites_are_made_and_the_rest_say_why(first_audit, cli, tmp_path):
    run = cli("fix", first_audit / "audit", "-o", tmp_path)
    assert (tmp_path / "lesson.md").read_text() == LESSON.replace("policemen", "police officers").replace(
        "chairman", "chair"
    )
    assert "Made 4 rewrites. Changed 2 files." in run.out
    header, *rows = openpyxl.load_workbook(tmp_path / "changes.xlsx")["Changes"].values
    assert header[:7] == ("File", "Place", "Rule", "Status", "Before", "After", "Why not")
    whys = {row[1]: row[6] for row in rows if row[0].endswith(".md")}
    assert ("needs a look" in whys["line 1"], "quotation" in whys["line 5"], whys["line 7"]) == (
        True,
        True,
        None,
    )
    assert evenhand.load(tmp_path).files["path"].to_list() == ["items.csv", "lesson.md"]


def test_a_reviewers_decisions_outrank_the_defaults(corrected, tmp_path):
    revision = corrected(
        "accept,mankind,,,",
        "dismiss,chairman,,,",
        f"dismiss,policemen,,lesson.md,{LESSON.index('policemen') - 2}",
        "rewrite,We lacked the [[manpower]].,We had too few hands *then*!,,",
        all=True,
    )
    assert (tmp_path / "out/lesson.md").read_text().split("\n\n") == [
        r"We had too few hands \*then\*!",
        "The chairman of any club should be fair.",
        "> The law is made for all of humankind.",
        "The town needs more policemen.",
        "The town needs more police officers.\n",
    ]
    assert revision.changes["why"].drop_nulls().to_list() == ["A correction dismissed it."] * 2


@pytest.mark.parametrize(
    ("typed", "cell"),
    [
        ('"Café guards, ""on duty"","', '"Café guards, ""on duty"", eat 3 buns"'),
        ("=Guards", "'=Guards eat 3 buns"),
        ("Café 警官", "Café policemen eat 3 buns"),
    ],
)
def test_typed_words_stay_one_cell_of_text_or_are_not_written(corrected, tmp_path, typed, cell):
    revision = corrected(f"rewrite,Café [[policemen]],{typed},,")
    assert (tmp_path / "out/items.csv").read_text("cp1252") == f"id,stem\n1,{cell}\n"
    assert (revision.changes["status"][0] == "changed") == ("policemen" not in cell)


def test_a_moved_source_is_found_and_a_changed_one_is_refused_by_name(first_audit, moved, cli, tmp_path):
    fix = ("fix", first_audit / "audit", "-o", tmp_path / "out", "--source", moved)
    for change in (LESSON + "\nOne more line.\n", None):
        (moved / "lesson.md").write_text(change) if change else (moved / "lesson.md").unlink()
        run = cli(*fix)
        assert run.code == 2
        assert "lesson.md" in run.err and "items.csv" not in run.err and "--source" in run.err
        assert not (tmp_path / "out").exists()
    (moved / "lesson.md").write_text(LESSON)
    assert cli(*fix).code == 0
    assert (moved / "lesson.md").read_text() == LESSON


def test_neither_a_source_nor_an_editors_work_is_written_over(first_audit, moved, tmp_path):
    audit, out = first_audit / "audit", tmp_path / "out"
    with pytest.raises(evenhand.EvenhandError, match="is not empty"):
        evenhand.fix(audit, output=moved, source=moved)
    evenhand.fix(audit, output=out)
    evenhand.fix(audit, output=out, all=True)
    with pytest.raises(evenhand.EvenhandError, match="is a source"):
        evenhand.fix(evenhand.audit(out, workers=1), output=out)
    (out / "lesson.md").write_text("My own words.")
    with pytest.raises(evenhand.EvenhandError, match=r"lesson\.md has been edited"):
        evenhand.fix(audit, output=out)
    assert (out / "lesson.md").read_text() == "My own words."


def test_a_full_disk_leaves_nothing_behind(first_audit, files_of_at_most, tmp_path):
    with files_of_at_most(3_000), pytest.raises(evenhand.EvenhandError, match="free space"):
        evenhand.fix(first_audit / "audit", output=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_signed_file_is_not_written_and_says_so(sources, cli, tmp_path):
    path = shutil.copy(sources / "sheet.xlsx", tmp_path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("_xmlsignatures/sig1.xml", "<Signature/>")
    evenhand.audit(path, output=tmp_path / "audit", workers=1)
    run = cli("fix", tmp_path / "audit", "-o", tmp_path / "out")
    assert run.code == 2
    assert "sheet.xlsx" in run.err and "signature would be lost" in run.err
    assert [path.name for path in (tmp_path / "out").glob("*.xlsx")] == ["changes.xlsx"]


def test_an_unpacked_package_is_copied_whole_and_the_same_input_gives_the_same_bytes(sources, tmp_path):
    shutil.unpack_archive(sources / "package.zip", tmp_path / "in/quiz")
    (tmp_path / "in/quiz/logo.png").write_bytes(b"picture")
    document = docx.Document()
    document.add_paragraph("Ask the firemen.")
    document.save(tmp_path / "in/changes.docx")
    revision = evenhand.fix(audit := evenhand.audit(tmp_path / "in", workers=1))
    revision.save(tmp_path / "one")
    evenhand.fix(audit, output=tmp_path / "two")
    assert (tmp_path / "one/quiz/logo.png").read_bytes() == b"picture"
    assert "fighters" in (tmp_path / "one/quiz/fire.xml").read_text()
    assert len(docx.Document(tmp_path / "one/changes-revised.docx").comments) == 1
    for path in (path for path in (tmp_path / "one").rglob("*") if path.is_file()):
        assert path.read_bytes() == (tmp_path / "two" / path.relative_to(tmp_path / "one")).read_bytes()
