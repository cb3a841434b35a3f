import csv
import json
import random

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from polars.testing import assert_frame_equal

import evenhand
from evenhand.review import apply_corrections
from evenhand.review.cells import protect, unprotect
from evenhand.schema.corrections import Correction
from evenhand.storage import saved_audit
from evenhand.storage.scratch import Scratch
from evenhand.workflows.audit.sheets import read_corrections

HEADER = "action,target,value,document,start,into_document,into_start,note\n"


@pytest.fixture(scope="module")
def original(audited):
    return evenhand.load(audited)


@pytest.fixture
def correct(original, tmp_path):
    def apply(*rows):
        (tmp_path / "corrections.csv").write_text(HEADER + "\n".join(rows), encoding="utf-8")
        return original.correct(tmp_path / "corrections.csv")

    return apply


@pytest.fixture(scope="module")
def relabel(audited):
    """The corrected mentions and the outcomes, without the cost of measuring them."""
    tables = saved_audit.load(audited).tables

    def apply(rows):
        corrected, outcomes = apply_corrections(list(enumerate(rows)), tables, Scratch(in_memory=True))
        return corrected.mentions.collect(), outcomes

    return apply


def balance(audit):
    return audit.findings.filter(pl.col("group").is_null(), measure="distribution")["counts"][0]


def test_a_correction_changes_the_count_keeps_the_original_and_can_be_undone(cli, folder, original):
    sheet = folder / "corrections.csv"
    sheet.write_text(HEADER + "gender,Maria Lopez,nonbinary\ngender,Nobody Here,male\n")
    run = cli("report", folder, "--corrections", sheet)

    female = balance(original)["female"]
    assert run.code == 0
    assert (
        "“Maria Lopez” (2 mentions) changed from female to nonbinary, although the text says she" in run.out
    )
    assert f"distribution: female {female} -> {female - 2}, nonbinary 0 -> 2" in run.out
    assert "row 3 was not applied: no person matches “Nobody Here”" in run.err
    assert set(evenhand.load(folder).mentions.filter(name="Maria Lopez")["evidence"]) == {"correction"}
    assert_frame_equal(pl.read_parquet(folder / "original_mentions.parquet"), original.mentions)

    assert cli("report", folder).code == 0
    assert balance(evenhand.load(folder))["nonbinary"] == 2

    sheet.write_text(HEADER)
    assert "2 earlier corrections" in cli("report", folder, "--corrections", sheet).err
    assert_frame_equal(evenhand.load(folder).mentions, original.mentions)
    assert_frame_equal(evenhand.load(folder).findings, original.findings)
    assert json.loads((folder / "audit.json").read_text())["corrections"] is None


def test_a_merge_gives_one_person_and_withdraws_flags_that_need_a_nameless_one(correct, original):
    assert {"generic-he", "defined-by-relation"} <= set(original.flags["rule"])
    audit = correct("merge,His [[wife]] cooked,Maria Lopez", "merge,must carry [[his]] licence,Henry Marlow")
    assert audit.corrections["matched"].all()
    maria = audit.mentions.filter(name="Maria Lopez")
    assert (set(maria["text"]), maria["person"].n_unique()) == ({"wife", "Maria Lopez", "She"}, 1)
    assert audit.flags["text"].to_list() == ["policemen"]


def test_rows_apply_in_order(correct):
    audit = correct("merge,A [[woman]] rang,Robin Hale", "gender,Robin Hale,nonbinary")
    assert set(audit.mentions.filter(gender="nonbinary")["text"]) == {"Robin Hale", "Hale", "woman", "She"}


def test_someone_who_is_not_a_person_leaves_the_counts_with_their_flags(correct, original):
    audit = correct(
        "not-a-person,Henry Marlow", "gender,Henry Marlow,female", "dismiss,policemen,marked-term"
    )
    removed = original.mentions.filter(name="Henry Marlow").height
    assert balance(audit)["male"] == balance(original)["male"] - removed
    assert audit.corrections["matched"].to_list() == [True, False, True]
    assert audit.flags["rule"].to_list() == ["generic-he"]


@pytest.mark.parametrize(
    "row, changed",
    [
        ("gender,Tom,unknown,007,0", {"007"}),
        ("gender,Tom,unknown,7", {"007"}),
        ("gender,Tom,unknown", {"007", "008"}),
        ("gender,Tom,unknown,a dropped item,0", set()),
        ("gender,Anna,unknown,a dropped item,0", set()),
        ("gender,[[Tom]] has 5,unknown,a renumbered item,0", {"008"}),
        ("gender,'=SUM(A1) says [[Anna]],unknown", {"009"}),
        ("gender,Okafor,unknown", set()),
        ("gender,mrs  okafor,unknown", {"ferry.md"}),
    ],
)
def test_a_row_reaches_only_the_people_it_means(relabel, tmp_path, row, changed):
    (tmp_path / "corrections.csv").write_text(HEADER + row, encoding="utf-8")
    mentions, (outcome,) = relabel(item for _, item in read_corrections(tmp_path / "corrections.csv"))
    assert set(mentions.filter(evidence="correction")["document"]) == changed
    assert outcome.matched == bool(changed)
    assert set(mentions.filter(name="Mr. Okafor")["gender"]) == {"male"}


@pytest.mark.parametrize("seed", range(8))
def test_after_any_merges_a_row_as_the_report_writes_it_reaches_exactly_one_person(original, relabel, seed):
    chance, texts = random.Random(seed), dict(original.documents.select("document", "text").rows())
    rows, mentions = [], original.mentions

    def anyone():
        mention = mentions.row(chance.randrange(mentions.height), named=True)
        text, start, end = texts[mention["document"]], mention["start"], mention["end"]
        quotation = f"{text[max(start - 9, 0) : start]}[[{text[start:end]}]]{text[end : end + 9]}"
        return mention["person"], mention["name"] or quotation, (mention["document"], str(start))

    for _ in range(5):
        (goes, target, place), (stays, value, into) = anyone(), anyone()
        rows.append(Correction("merge", target, value, *place, *into))
        expected = mentions["person"].replace(goes, stays).to_list()
        mentions, _ = relabel(rows)
        assert mentions["person"].to_list() == expected
    person, target, place = anyone()
    rows.append(Correction("gender", target, "nonbinary", *place))
    assert (relabel(rows)[0]["gender"] == "nonbinary").to_list() == (mentions["person"] == person).to_list()


def test_corrections_carry_over_to_a_new_edition(cli, inputs, original, tmp_path):
    starts = dict(original.mentions.select("text", "start").rows())
    rows = [
        f"gender,Robin Hale,female,lighthouse.md,{starts['Robin Hale']}",
        f"dismiss,must carry [[his]] licence,generic-he,roads.md,{starts['his']}",
        f"not-a-person,Maria Lopez,,school.md,{starts['Maria Lopez']}",
    ]
    (tmp_path / "fixes.csv").write_text(HEADER + "\n".join(rows))
    book = "\n\n".join((inputs / name).read_text() for name in ("lighthouse.md", "school.md", "roads.md"))
    revised = book.replace("Robin", "The bay is wide. Dr. Robin").replace("Maria", "Rosa")
    (tmp_path / "second.md").write_text(revised)

    run = cli("audit", "second.md", "-o", "out", "--corrections", "fixes.csv", cwd=tmp_path)

    audit = evenhand.load(tmp_path / "out")
    assert audit.mentions.filter(text="Hale").select("gender", "evidence").rows() == [
        ("female", "correction")
    ]
    assert "Rosa Lopez" in audit.mentions["text"]
    assert "generic-he" not in audit.flags["rule"]
    assert "row 4 was not applied" in run.err


def test_a_file_saved_by_a_spreadsheet_gives_the_same_result(relabel, tmp_path):
    clean = [
        Correction("gender", "Robin Hale", "nonbinary", "lighthouse.md", "16"),
        Correction("not-a-person", "Anna"),
    ]
    expected, outcomes = relabel(clean)
    assert all(outcome.matched for outcome in outcomes)
    grid = [
        ["Our corrections", "", "", "", ""],
        ["Target", "ACTION", "Value", "Document", "Start"],
        ["robin hale ", "Gender", "Non-binary", "lighthouse.md", "16.0"],
        ["", "", "", "", ""],
        ["Anna", "Not a person", "", "", ""],
    ]
    with (tmp_path / "saved.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows(grid)
    workbook = Workbook()
    for row in grid:
        workbook.active.append(row)
    workbook.save(tmp_path / "saved.xlsx")
    for name in ("saved.csv", "saved.xlsx"):
        read = read_corrections(tmp_path / name)
        assert [number for number, _ in read] == [3, 5]
        assert_frame_equal(relabel(item for _, item in read)[0], expected)


@pytest.mark.parametrize(
    "text, message",
    [
        (HEADER + "rename,Tom,Tim", "row 2: action cannot be 'rename'"),
        (HEADER + "gender,Tom,mail", "row 2: value cannot be 'mail'"),
        (HEADER + "gender,,male", "row 2: target is empty"),
        (HEADER + "merge,Tom", "row 2: value is empty"),
        (HEADER + "gender,Tom,male,007,top", "row 2: start cannot be 'top'"),
        ("action,target,value,documents\ngender,Tom,male,007", "Rename it to document"),
        ("name,gender\nTom,male", "the columns action, target"),
    ],
)
def test_a_bad_file_is_refused_and_the_audit_stays(cli, folder, text, message):
    before = (folder / "audit.json").read_bytes()
    (folder / "corrections.csv").write_text(text)
    run = cli("report", folder, "--corrections", folder / "corrections.csv")
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert message in run.err
    assert (folder / "audit.json").read_bytes() == before


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("'=+-@\t a", max_size=5))
def test_no_cell_is_a_formula_and_every_cell_comes_back(cell):
    assert not protect(cell).startswith(tuple("=+-@\t"))
    assert unprotect(protect(cell)) == cell
