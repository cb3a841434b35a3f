import csv

import pytest

import evenhand


def draw(cli, audited, path, *flags):
    assert cli("sample", audited, "-o", path, *flags).code == 0
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def score(cli, audited, path, rows, answers):
    with path.open("w", encoding="cp1252", newline="") as file:
        sheet = csv.DictWriter(file, rows[0], delimiter=";")
        sheet.writeheader()
        sheet.writerows(row | {"correct": answer} for row, answer in zip(rows, answers, strict=True))
    return cli("sample", audited, "--score", path)


def test_a_sample_is_seeded_and_shows_each_mention_in_its_passage(cli, audited, tmp_path):
    rows = draw(cli, audited, tmp_path / "a.csv", "--size", 8)
    assert len({(row["document"], row["start"]) for row in rows}) == 8
    assert all(f"[[{row['mention']}]]" in row["passage"] for row in rows)
    assert rows == draw(cli, audited, tmp_path / "b.csv", "--size", 8)
    assert rows != draw(cli, audited, tmp_path / "c.csv", "--size", 8, "--seed", 1)


def test_text_that_looks_like_a_formula_stays_text(cli, audited, tmp_path):
    rows = draw(cli, audited, tmp_path / "all.csv", "--size", 1000)
    assert len(rows) == evenhand.load(audited).mentions.height
    assert next(row for row in rows if row["mention"] == "Anna")["passage"].startswith("'=SUM(A1)")


def test_a_filled_sheet_gives_accuracy_with_wilsons_interval(cli, audited, tmp_path):
    sheet = tmp_path / "sheet.csv"
    rows = draw(cli, audited, sheet, "--size", 12)
    answers = [rows[0]["label"], *["yes", "Y", "TRUE"] * 2, "1", "No", "not a person", "", ""]
    run = score(cli, audited, sheet, rows, answers)
    assert "80.0% right (8 of 10; 95% interval 49.0% to 94.3%)" in run.out.splitlines()[0]
    assert "2 rows with no answer" in run.err

    filled = sheet.read_bytes()
    assert "may hold answers" in cli("sample", audited, "-o", sheet).err
    assert sheet.read_bytes() == filled


@pytest.mark.parametrize(
    "change, answer, message",
    [
        ({}, "", "no row has an answer"),
        ({}, "maybe", "row 2: correct cannot be 'maybe'"),
        ({"mention": "Zebedee"}, "yes", "this audit has no mention 'Zebedee'"),
    ],
)
def test_a_sheet_that_cannot_be_scored_says_why(cli, audited, tmp_path, change, answer, message):
    rows = [row | change for row in draw(cli, audited, tmp_path / "sheet.csv", "--size", 1)]
    run = score(cli, audited, tmp_path / "sheet.csv", rows, [answer])
    assert run.code == 2
    assert message in run.err
