"""Every release must open the folders that the first one wrote."""

import json

import polars as pl
import pytest

import evenhand

TABLES = {
    "audit": {name: name for name in ("documents", "sections", "mentions", "flags", "evidence")}
    | {"people": "cast"},
    "dictionary": {name: name for name in ("entries", "flags", "variants", "pairs", "examples", "evidence")},
}


def genders(audit, **group):
    findings = audit.findings.filter(measure="distribution")
    whole = findings.filter(**group) if group else findings.filter(pl.col("group").is_null())
    return whole["counts"].item()["female"], whole["counts"].item()["male"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", TABLES)
def test_it_opens_whole_and_unchanged(released, kind):
    folder = released / kind
    before = contents(folder)
    audit, summary = evenhand.load(folder), json.loads((folder / "audit.json").read_bytes())
    for attribute, name in TABLES[kind].items():
        saved = pl.read_parquet(folder / f"{name}.parquet")
        assert saved.height
        assert getattr(audit, attribute).select(saved.columns).equals(saved)
    for key in ("measure", "group", "verdict", "p_value", "odds_ratio"):
        assert audit.findings[key].to_list() == [finding[key] for finding in summary["findings"]]
    assert audit.skipped.to_dicts() == summary["skipped"] != []
    assert json.loads(json.dumps(audit.settings)).items() >= summary["settings"].items()
    assert contents(folder) == before


@pytest.mark.parametrize("kind", ["audit", "dictionary", "comparison", "probe"])
def test_each_kind_of_result_of_b7f0e85_opens_whole_and_is_saved_again(unpack, tmp_path, kind):
    folder = unpack(tmp_path, "format-1-results.zip") / kind
    before = contents(folder)
    result = evenhand.load(folder)
    result.save(tmp_path / "again")
    for path in folder.glob("*.parquet"):
        saved = pl.read_parquet(path)
        assert pl.read_parquet(tmp_path / "again" / path.name).select(saved.columns).equals(saved), path.name
    assert (tmp_path / "again" / "report.html").stat().st_size > 10_000
    assert evenhand.load(tmp_path / "again").describe() == result.describe()
    assert contents(folder) == before
    said = {
        "audit": "Applied 2 of 2 corrections",
        "dictionary": "6 entries, 5 for people",
        "comparison": "2 fixed, 1 new, 0 remaining",
        "probe": "0.631 / 0.650",
    }
    assert said[kind] in result.describe()


def test_a_new_report_keeps_its_corrections_and_groups(cli, released):
    (released / "audit" / "report.html").unlink()
    assert cli("report", released / "audit").code == 0
    audit = evenhand.load(released / "audit")
    assert audit.corrections["matched"].to_list() == [True, True]
    assert (genders(audit), genders(audit, by="grade", group="3")) == ((7, 9), (2, 2))
    assert "Robin Hale" in (released / "audit" / "report.html").read_text(encoding="utf-8")


def test_a_dictionary_gets_a_new_report(cli, released):
    (released / "dictionary" / "report.html").unlink()
    assert cli("report", released / "dictionary").code == 0
    assert "horsewoman" in (released / "dictionary" / "report.html").read_text(encoding="utf-8")


def test_new_corrections_start_from_its_original_labels(released):
    (released / "other.csv").write_text("action,target,value\nnot-a-person,Tom,\n")
    corrected = evenhand.load(released / "audit").correct(released / "other.csv")
    assert genders(corrected) == (5, 7)
    assert "manpower" in corrected.flags["text"]


def test_it_can_be_sampled(cli, released):
    assert cli("sample", released / "audit", "--size", 5).code == 0
    assert (released / "audit" / "sample.csv").read_text(encoding="utf-8").count("[[") == 5


@pytest.mark.parametrize("kind", TABLES)
def test_it_compares_with_an_audit_of_today(renewed, kind):
    comparison = evenhand.compare([renewed / kind, renewed / f"new-{kind}"])
    assert comparison.differences.height
    # Today's rules may find more, but all that was flagged must be found again.
    assert set(comparison.flags["status"]) - {"new", "dismissed"} == {"remaining"}


@pytest.mark.parametrize(
    "command",
    [
        "report audit",
        "report audit --corrections corrections.csv",
        "sample audit",
        "export audit",
        "compare dictionary audit -o changes",
        "compare dictionary dictionary -o audit",
        "audit sources -o audit",
        "dictionary glossary.csv -o audit",
    ],
)
def test_a_folder_from_a_newer_version_is_left_alone_with_a_clear_message(cli, released, command):
    (released / "audit" / "audit.json").write_text('{"format_version": 2, "unheard_of": true}')
    before = contents(released)
    run = cli(*command.split(), cwd=released)
    assert run.code == 2
    assert "newer Evenhand (format 2" in run.err
    assert "Upgrade" in run.err
    assert contents(released) == before


def test_python_gets_that_message_too(released):
    (released / "audit" / "audit.json").write_text('{"format_version": 2}')
    with pytest.raises(evenhand.EvenhandError, match="newer Evenhand"):
        evenhand.load(released / "audit")
