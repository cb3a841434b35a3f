import random
import shutil

import openpyxl
import polars as pl
import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.schema.codings import KINDS, Coding, Figure, parse_coding
from evenhand.storage import saved_audit

CODINGS = ["2 girls housework; woman front", "boy play; man; unclear adult", "no people", "6 girls; crowd"]
"""The first picture is shown twice: 12 female figures, 2 male and 1 unclear."""


@pytest.fixture
def review(pictured, tmp_path):
    return evenhand.Review(shutil.copytree(pictured, tmp_path / "audit"))


def rows(audit, codings, action="picture"):
    pairs = zip(audit.pictures["look"], codings, strict=False)
    return [{"action": action, "target": look, "value": value} for look, value in pairs if value]


def counts(audit, measure="picture-figures", **where):
    found = audit.flat_findings.filter(
        *([] if "group" in where else [pl.col("by").is_null()]), measure=measure, **where
    )
    return found.select("female", "male", "unknown").rows()


def test_uncoded_pictures_are_counted_and_give_no_finding(pictured):
    audit = evenhand.load(pictured)
    table = pl.read_parquet(pictured / "pictures.parquet")
    assert table.select("document", "page").rows() == [("river.pdf", str(page)) for page in range(1, 6)]
    assert table["picture"].n_unique() == 5 and counts(audit) == []
    assert "Pictures: 5 found, none coded." in audit.describe()
    assert "none is coded" in (pictured / "report.html").read_text(encoding="utf-8")


def test_figures_are_counted_beside_the_text_and_saved(review, tmp_path):
    before = review.audit
    audit = review.amend(rows(before, CODINGS))
    assert counts(audit) == [(12, 2, 1)]
    assert counts(audit, "picture-ages", term="child") == [(10, 1, 0)]
    assert counts(audit, "picture-activities", term="housework") == [(4, 0, 0)]
    assert counts(audit, "picture-front") == [(2, 0, 0)]
    finding = audit.flat_findings.filter(measure="picture-figures").row(0, named=True)
    assert (finding["balance"], finding["verdict"]) == ("mostly female", "too few to tell")
    assert finding["statement"] in audit.describe()
    assert audit.flat_findings.filter(~pl.col("measure").str.starts_with("picture")).equals(
        before.flat_findings
    )

    review.save()
    workbook = openpyxl.load_workbook(tmp_path / "audit" / "findings.xlsx")
    assert ("Figures in pictures", 12, 2, 1, "mostly female") in workbook["Counts"].values
    assert [row[6] for row in workbook["Pictures"].values] == ["Female", 3, 0, 0, 6, 3]
    by_page = evenhand.remeasure(tmp_path / "audit", by="page")
    assert counts(by_page, group="2") == [(0, 2, 1)] and counts(by_page, group="3") == [(0, 0, 0)]
    assert (
        counts(review.amend(remove=rows(before, CODINGS))) == []
        and not review.audit.pictures["coding"].count()
    )


def test_codings_carry_over_to_an_edition_in_which_pages_moved(review, studio, tmp_path):
    first = review.amend(rows(review.audit, CODINGS))
    region = first.album.region("river.pdf", 2, (0.1, 0.1, 0.8, 0.7))
    first.write_corrections(tmp_path / "corrections.csv")
    (tmp_path / "second.pdf").write_bytes(studio.book([7, 4, 2, 1], left=143.3, top=301.7, scale=0.9))
    second = evenhand.audit(tmp_path / "second.pdf", corrections=tmp_path / "corrections.csv", workers=1)
    assert second.pictures["coding"].to_list() == [
        None,
        *(str(parse_coding(CODINGS[at])) for at in (3, 1, 0)),
    ]
    assert second.corrections["matched"].to_list() == [True, True, False, True]

    comparison = evenhand.compare([first, second], names=["old", "new"])
    assert "picture-figures" in comparison.differences["measure"]
    assert any("new has 3 of its 4 pictures coded" in warning for warning in comparison.warnings)

    (tmp_path / "third.pdf").write_bytes(studio.book([5, 6, 2]))
    evenhand.audit(tmp_path / "third.pdf", output=tmp_path / "third", workers=1)
    third = evenhand.Review(tmp_path / "third").amend([region])
    assert third.pictures.filter(found_as="drawn")["page"].to_list() == ["3"]


def test_a_coding_that_was_carried_over_is_marked_until_it_is_checked(review, cli, tmp_path):
    folder, look = tmp_path / "audit", review.audit.pictures["look"][1]
    earlier = f"p{int(look[1:], 16) ^ 0b111:036x}"
    first = review.audit
    review.amend([{"action": "picture", "target": earlier, "value": "boy"}])
    audit = review.amend(rows(first, [None, "girl"], "picture-second"))
    assert audit.pictures.select("coding", "second_coding", "carried_from").row(1) == ("boy", "girl", earlier)
    assert any("carried over" in it for it in evenhand.compare([first, audit], names=["a", "b"]).warnings)
    review.save()
    assert "nobody was redrawn" in (folder / "report.html").read_text(encoding="utf-8")

    audit.album.write_sheet(tmp_path / "sheet.xlsx")
    assert fill(tmp_path / "sheet.xlsx").cell(3, 3).value.startswith("Carried over")
    cli("pictures", folder, "--codings", tmp_path / "sheet.xlsx")
    audit = review.audit
    assert audit.pictures.select("coding", "second_coding", "carried_from").row(1) == ("boy", "girl", None)
    assert audit.corrections["matched"].to_list() == [True, True]
    assert "nobody was redrawn" not in (folder / "report.html").read_text(encoding="utf-8")


def test_a_reviewer_brings_back_draws_and_leaves_out(review):
    emblem = review.audit.album.left_out["look"][0]
    audit = review.amend([{"action": "picture", "target": emblem, "value": "Bring back"}])
    assert audit.pictures.height == 10 and audit.album.left_out.is_empty()
    assert audit.album.thumbnail(emblem).startswith(b"\xff\xd8")
    audit = review.amend([{"action": "picture", "target": emblem, "value": "not a picture"}])
    assert audit.pictures.height == 5

    region = audit.album.region("river.pdf", 2, (0.1, 0.1, 0.8, 0.7))
    audit = review.amend([region, {"action": "picture", "target": region["target"], "value": "man"}])
    assert audit.pictures["coding"].to_list() == [None, "man", None, None, None]
    assert "in place of 1 picture" in audit.corrections["message"][-2]
    with pytest.raises(EvenhandError, match="too small"):
        audit.album.region("river.pdf", 2, (0.5, 0.5, 0.5, 0.9))


def test_two_reviewers_see_their_agreement_and_settle(review):
    audit = review.audit
    review.amend(rows(audit, ["girl", "girl", "boy", "boy"]))
    album = review.amend(rows(audit, ["girl", "girl", "boy", "woman"], "picture-second")).album
    # They agree on 3 of 4, and chance on (2 × 3 + 2 × 1) / 16 = 1/2.
    assert album.agreement.row(0) == ("Number of female figures", 4, 3, 0.5)
    assert album.agreement.row(2)[3] is None
    assert album.differences["page"].to_list() == ["4"] and counts(review.audit) == [(3, 2, 0)]
    settled = review.amend(rows(audit, [None, None, None, "woman"], "picture-settled"))
    assert settled.album.differences.is_empty() and counts(settled) == [(4, 1, 0)]
    assert settled.album.agreement.equals(album.agreement)


def fill(path, *cells):
    workbook = openpyxl.load_workbook(path)
    sheet = workbook["Pictures"]
    columns = {cell.value: cell.column for cell in sheet[1]}
    for row, values in enumerate(cells, 2):
        for name, value in values.items():
            sheet.cell(row, columns[name], value)
    workbook.save(path)
    return sheet


def test_the_sheet_does_all_that_the_app_does(review, cli, tmp_path):
    folder, theirs, last = tmp_path / "audit", tmp_path / "theirs.xlsx", tmp_path / "last.xlsx"
    assert cli("pictures", folder).code == 0
    sheet = fill(
        folder / "pictures.xlsx",
        {"Girls": 2, "Women": "1", "Details": "2 Girls Housework, a woman in front"},
        {"Boys": 1.0, "Men": 1, "Unclear adults": 1, "Details": "boy play"},
        {"Other": "No People"},
        {"Girls": 6, "Other": "crowd"},
    )
    assert len(sheet._images) == sheet.max_row - 1 == 4
    assert "may hold your codings" in cli("pictures", folder).err
    assert "5 found, 5 coded" in cli("pictures", folder, "--codings", folder / "pictures.xlsx").out
    assert review.audit.pictures["coding"][:4].to_list() == CODINGS

    cli("pictures", folder, "-o", theirs, "--blank")
    fill(theirs, {}, {}, {"Girls": 0}, {"Girls": 5, "Other": "crowd"})
    said = cli("pictures", folder, "--second", theirs, "-o", last).out
    assert "agreed on 1 of 2" in said and "1 difference to settle" in said
    assert fill(last, {}, {}, {}, {"Girls": 5}).cell(5, 12).value == "5 girls; crowd"
    assert "to settle" not in cli("pictures", folder, "--settled", last).out
    assert counts(review.audit) == [(11, 2, 1)] and review.audit.corrections.height == 7


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"Girls": "two"}, "girls cannot be 'two'"),
        ({"Girls": -1}, "girls cannot be '-1'"),
        ({"Girls": 1, "Details": "2 girls play"}, "more girls than are counted"),
        ({"Men": 1, "Other": "no people"}, "counts people too"),
        ({"Details": "girls play"}, "does not say how many"),
        ({"Details": "female"}, "one gender and age"),
        ({"Details": "girl boy"}, "one gender and age"),
        ({"Men": 1, "Key": "mine"}, "Copy the picture's key"),
    ],
)
def test_a_row_of_the_sheet_that_is_unclear_is_named(pictured, tmp_path, cells, cause):
    album = evenhand.load(pictured).album
    album.write_sheet(tmp_path / "sheet.xlsx")
    fill(tmp_path / "sheet.xlsx", cells)
    with pytest.raises(EvenhandError, match=f"row 2: .*{cause}"):
        album.codings_in(tmp_path / "sheet.xlsx")


def test_an_activity_that_the_text_has_no_category_for_is_not_counted(review):
    audit = review.amend(rows(review.audit, ["girl juggling", "man Buying and Selling"]))
    assert audit.pictures["coding"][:2].to_list() == [None, "man buying-and-selling"]
    assert "choose from housework" in audit.warnings[0]


@pytest.mark.parametrize("seed", range(20))
def test_a_coding_is_written_one_way_and_read_back_whole(seed):
    chance = random.Random(seed)
    figures = [
        Figure(*chance.choice(list(KINDS)), chance.choice(["", "paid-work"]), chance.random() < 0.3)
        for _ in range(chance.randrange(9))
    ]
    written = str(Coding(tuple(figures), seed % 2 == 0))
    assert written == str(Coding(tuple(reversed(figures)), seed % 2 == 0))
    assert sorted(parse_coding(written).figures) == sorted(figures)
    assert parse_coding(written.upper()).has_crowd == (seed % 2 == 0)


def test_thumbnails_that_stay_on_disk_are_the_same(pictured, monkeypatch):
    held = evenhand.load(pictured)
    monkeypatch.setattr(saved_audit, "MOST_BYTES_IN_MEMORY", 0)
    on_disk = evenhand.load(pictured)
    first = held.pictures["picture"][0]
    assert on_disk.album.thumbnail(first) == held.album.thumbnail(first) is not None
    assert on_disk.pictures.equals(held.pictures)
