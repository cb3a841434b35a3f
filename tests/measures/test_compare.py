import json
import math

import numpy as np
import polars as pl
import pytest

import evenhand
from evenhand.schema.comparison import Edition
from evenhand.schema.findings import Wording
from evenhand.stats.verdicts import Scores, Tally, conclude
from evenhand.workflows.compare.differences import differences

FIRST = """# Jobs

Firemen climb ladders. Most chairmen open the long meetings. Policemen wear hats.

# Rules

Postmen ring twice. Mr. Okafor smiled.
"""
SECOND = """A new preface.

# Jobs

Firefighters climb ladders. On Mondays, chairmen open the long meetings. Policemen wear hats.

# Stories

Salesmen come late. Policemen wear hats. Mrs. Okafor smiled.
"""


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editions")
    for year, text, settings in (
        ("2019", FIRST, {}),
        ("2024", SECOND, {}),
        ("lax", FIRST, {"allow": "fireman"}),
    ):
        (folder / year).mkdir()
        (folder / year / "book.md").write_text(text)
        evenhand.audit(folder / year / "book.md", workers=1, by=["file", "chapter"], **settings).save(
            folder / year / "audit"
        )
    return folder


def flags(comparison, status):
    return sorted(comparison.flags.filter(status=status)["text"])


def test_flags_are_followed_through_moves_and_edits(editions):
    comparison = evenhand.compare([editions / "2019/audit", editions / "2024/audit"])
    assert flags(comparison, "fixed") == ["Firemen", "Postmen"]
    assert flags(comparison, "new") == ["Policemen", "Salesmen"]
    assert flags(comparison, "remaining") == ["Policemen", "chairmen"]
    assert comparison.differences.filter(by="file")["group"].unique().to_list() == ["book.md"]
    (warning,) = comparison.warnings
    assert "Rules; Stories" in warning


def test_a_reworded_flag_remains_and_a_dismissed_one_is_not_fixed(tmp_path):
    before = ["Every noon the postman rings our bell.", "Firemen climb ladders.", "Policemen wear hats."]
    after = ["Our bell is rung by the postman at noon.", "Firemen climb ladders.", "Officers wear hats."]
    (tmp_path / "c.csv").write_text("action,target\ndismiss,Firemen\n")
    old, new = (evenhand.audit_texts(" ".join(text), workers=1) for text in (before, after))
    comparison = evenhand.compare([old, new.correct(tmp_path / "c.csv")])
    assert dict(comparison.flags.select("text", "status").rows()) == {
        "postman": "remaining",
        "Firemen": "dismissed",
        "Policemen": "fixed",
    }


def test_a_hero_who_becomes_a_heroine_is_described_although_chance_could_give_it(cli, tmp_path):
    for name, (hero, he) in {"old": ("Mr. Obi", "He"), "new": ("Mrs. Obi", "She")}.items():
        evenhand.audit_texts(f"{hero} came home. " + f"{he} smiled. " * 11, workers=1).save(tmp_path / name)
    first = cli("compare", "old", "new", "-o", "out", cwd=tmp_path).out.splitlines()[1]
    assert "(0 female and 12 male, then 12 female and 0 male): from mostly male to mostly female" in first
    assert "chance could give it" in first


def test_an_audit_has_not_changed_from_itself(editions):
    comparison = evenhand.compare(
        [editions / "2019/audit", evenhand.load(editions / "2019/audit")], names=["a", "b"]
    )
    assert (comparison.warnings, set(comparison.flags["status"])) == ([], {"remaining"})
    assert comparison.differences.filter(measure="distribution", by="file")["verdict"].to_list() == [
        "no change"
    ]


def test_the_command_warns_of_unlike_settings_and_allowing_a_word_fixes_nothing(cli, editions):
    run = cli("compare", "2019/audit", "2024/audit", "lax/audit", "-o", "out", cwd=editions)
    assert run.code == 0
    assert "The setting allow differs: none in 2019/audit, fireman in lax/audit" in run.err
    saved = json.loads((editions / "out/audit.json").read_text())
    assert saved["flags"] == {
        "2024/audit": {"fixed": 2, "new": 2, "remaining": 2},
        "lax/audit": {"fixed": 0, "new": 0, "remaining": 3},
    }
    assert len(saved["differences"]) == pl.read_parquet(editions / "out/differences.parquet").height > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["2019/audit", "-o", "x"], "at least two"),
        (["2019/audit", "missing", "-o", "x"], "does not exist"),
        (["2019/audit", "2024", "-o", "x"], "is not an audit"),
        (["2019/audit", "2024/audit", "-o", "2024/audit"], "holds an audit"),
    ],
)
def test_bad_input_gets_one_line(cli, editions, arguments, message):
    run = cli("compare", *arguments, cwd=editions)
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert message in run.err
    assert not (editions / "x").exists()


def test_dictionaries_are_compared_by_entry_and_never_with_a_text(editions, tmp_path):
    old = ["tenant,someone who rents his home", "owner,someone who owns his home"]
    new = ["renter,someone who rents his home", "tenant,someone who rents their home", old[1]]
    audits = []
    for name, rows in (("old.csv", old), ("new.csv", new)):
        (tmp_path / name).write_text("\n".join(["headword,definition", *rows]))
        audits.append(evenhand.audit_dictionary(tmp_path / name))
    audits[0].save(tmp_path / "old")
    comparison = evenhand.compare([tmp_path / "old", audits[1]])
    comparison.save(tmp_path / "out")
    assert comparison.flags.select("status", "place").rows() == [
        ("fixed", "tenant"),
        ("new", "renter"),
        ("remaining", "owner"),
    ]
    with pytest.raises(evenhand.EvenhandError, match="like with like"):
        evenhand.compare([tmp_path / "old", editions / "2019/audit"])


def change(before, after):
    editions = [
        Edition(str(n), "audit", {}, {}, conclude([item]), pl.DataFrame())
        for n, item in enumerate([before, after])
    ]
    (difference,) = differences(editions[0], editions[1:])
    return difference


def plain(male, female, units=None):
    return Tally("m", Wording("", "", "", ""), {"male": male, "female": female}, units)


def test_large_counts_get_the_textbook_intervals():
    share = change(plain(7000, 3000), plain(6000, 4000))
    margin = 196 * math.sqrt((0.21 + 0.24) / 10_000)
    assert share.verdict == "toward women"
    assert share.interval == pytest.approx((10 - margin, 10 + margin), abs=0.03)
    wording = Wording("", "", "", "", {"a": "", "b": ""})
    keys = ["male:a", "male:b", "female:a", "female:b"]
    ratio = change(
        *(Tally("m", wording, dict(zip(keys, [a, 1000, 1000, 1000], strict=True))) for a in (1000, 2000))
    )
    factor = math.exp(1.96 * math.sqrt(7.5 / 1000))
    assert (ratio.verdict, ratio.difference) == ("toward men", pytest.approx(2))
    assert ratio.interval == pytest.approx((2 / factor, 2 * factor), rel=0.01)


def test_a_new_hero_is_not_a_clear_change():
    cast = [[3, 0]] * 30 + [[0, 3]] * 30
    assert not change(plain(90, 90, np.array(cast)), plain(990, 90, np.array([*cast, [900, 0]]))).is_clear


def test_means_are_compared_too():
    scores = [-1.0, 0.0, 1.0] * 20
    wording = Wording("", "", "", "")
    moved = change(
        Scores("s", wording, scores, scores), Scores("s", wording, [x + 2 for x in scores], scores)
    )
    assert (moved.verdict, moved.difference) == ("toward men", pytest.approx(2))
