from xml.etree import ElementTree

import openpyxl
import polars as pl

import evenhand
from evenhand.report import spreadsheet
from evenhand.report.spreadsheet import write_workbook


def rows(sheet):
    header, *body = sheet.iter_rows(values_only=True)
    return [dict(zip(header, row, strict=True)) for row in body]


def test_workbook_holds_every_finding_person_and_flag(audited):
    audit, book = evenhand.load(audited), openpyxl.load_workbook(audited / "findings.xlsx")
    findings, people, flags = (rows(book[name]) for name in ("Findings", "People", "Flags"))
    assert [row["Verdict"] for row in findings] == audit.findings["verdict"].to_list()
    assert findings[0]["Female"] == audit.mentions.filter(gender="female").height
    assert [row["Mentions"] for row in people] == audit.people["mentions"].to_list()
    assert len(flags) == audit.flags.height
    assert all(row["By file"].endswith(row["Document"]) for row in flags)
    assert "Every town needs a police officer." in [row["Rewritten"] for row in flags]
    assert any(row["Sentence"].startswith("=SUM(A1:A9)") for row in flags)
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]


def test_text_stays_text_in_a_workbook(tmp_path):
    texts = ["=1+1", "{=1+1}", "+1", "@a", "007", "https://example.org", "<script>", "<r><b>&</r>", "a\x01b"]
    write_workbook(tmp_path / "a.xlsx", {"Texts": pl.DataFrame({"text": texts})})
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx")["Texts"]["A"][1:]
    assert [cell.value.strip() for cell in cells] == [*texts[:-1], "a b"]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_a_sheet_that_is_cut_short_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 2)
    write_workbook(tmp_path / "a.xlsx", {"Numbers": pl.DataFrame({"number": range(5)})})
    values = [cell.value for cell in openpyxl.load_workbook(tmp_path / "a.xlsx")["Numbers"]["A"]]
    assert values[1:4] == [0, 1, None]
    assert values[4].startswith("The first 2 of 5 rows")


def test_charts_are_svg_files_drawn_to_the_counts(audited):
    charts = {path.stem: ElementTree.parse(path).getroot() for path in (audited / "charts").iterdir()}
    assert {"balance", "odds-ratios", "namedness", "distribution-by-file"} <= set(charts)
    assert "=market & <b>.txt" in "".join(charts["distribution-by-file"].itertext())

    genders = evenhand.load(audited).mentions["gender"].to_list()
    female, male = genders.count("female"), genders.count("male")
    first_bar = charts["balance"].find("{*}svg/{*}g/{*}rect")
    assert first_bar.get("width") == f"{round(100 * female / (female + male), 2)}%"


def test_the_same_results_give_the_same_files(audited, tmp_path):
    evenhand.load(audited).save(tmp_path / "again")
    for name in ("report.html", "findings.xlsx", "charts/odds-ratios.svg"):
        assert (tmp_path / "again" / name).read_bytes() == (audited / name).read_bytes()
