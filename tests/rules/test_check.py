import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import evenhand
from evenhand.rules import RULES

ROOT = Path(__file__).parents[2]
CHAPTER = """\
# Safety

Café 😀 rules: a **driver** must carry his licence.

> Ask a policeman.

Call a fireman. <!-- evenhand-ignore marked-term -->

Every pupil should say if he *really* needs help. A student may bring his or her lunch.
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my book.md").write_text(CHAPTER, encoding="utf-8", newline="\r\n")
    return tmp_path


def test_text_names_file_line_column_and_rewrite(cli, folder):
    before = (folder / "my book.md").read_bytes()
    run = cli("check", "my book.md", cwd=folder)
    assert run.code == 1
    assert run.out.splitlines() == [
        'my book.md:3:39: generic-he "his" stands for any driver, but reads as a man. Write "their".',
        'my book.md:5:9: marked-term "policeman" marks a sex in a word for anyone in that role.'
        " It is in a quotation, so leave the wording.",
        'my book.md:9:27: generic-he "he" stands for any pupil, but reads as a man.'
        ' Write "they really need" for "he really needs".',
    ]
    assert run.err == "3 flags in 1 file.\n"
    assert [path.read_bytes() for path in folder.iterdir()] == [before]


def test_json_python_and_an_audit_give_the_same_flags(cli, folder):
    path = folder / "my book.md"
    rows = json.loads(cli("check", path, "--format", "json").out)
    assert rows == evenhand.check(path).to_dicts()
    audited = evenhand.audit(path, workers=1).flags.drop("decision")
    assert audited.height == 3
    assert audited.equals(evenhand.check(path).select(audited.columns))
    for row in rows:
        assert CHAPTER.split("\n")[row["line"] - 1][row["column"] - 1 : row["end_column"] - 1] == row["text"]


def test_sarif_has_a_fix_only_where_it_would_spare_the_markup(cli, folder):
    log = json.loads(cli("check", folder, "--format", "sarif", cwd=folder).out)
    [run] = log["runs"]
    plain, quoted, with_markup = run["results"]
    assert (log["version"], run["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    assert run["tool"]["driver"]["rules"][quoted["ruleIndex"]]["id"] == quoted["ruleId"] == "marked-term"
    assert plain["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "my%20book.md"}
    assert plain["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {
            "deletedRegion": {"startLine": 3, "startColumn": 39, "endLine": 3, "endColumn": 42},
            "insertedContent": {"text": "their"},
        }
    ]
    assert "fixes" not in quoted
    assert "fixes" not in with_markup


def test_sarif_places_a_row_and_keeps_the_users_braces_literal(cli, tmp_path):
    (tmp_path / "bank.csv").write_text("id,text\n{0},Ask a policeman for the way.\n")
    [result] = json.loads(cli("check", tmp_path, "--format", "sarif").out)["runs"][0]["results"]
    assert result["message"]["text"].endswith("(row 2 (item {{0}}))")
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 1}


def test_a_check_imports_nothing_that_only_an_audit_or_another_format_needs(folder):
    code = (
        "import atexit, sys, evenhand.cli; atexit.register(lambda: print(*sys.modules)); evenhand.cli.main()"
    )
    run = subprocess.run([sys.executable, "-c", code, "check", folder], capture_output=True, text=True)
    assert "generic-he" in run.stdout
    heavy = {"polars", "scipy", "torch", "openpyxl", "docx", "pptx", "pypdfium2", "py3langid", "nltk"}
    assert not heavy & set(run.stdout.split())


def test_settings_allow_words_and_switch_rules(cli, folder):
    settings = 'enable = ["binary-pair"]\ndisable = ["generic-he"]\nallow = ["Fisherman"]\n'
    (folder / "evenhand.toml").write_text(settings)
    text = "A driver must carry his licence. Fishermen and postmen rise early. Ask him or her."
    rows = json.loads(cli("check", "-", "--format", "json", stdin=text, cwd=folder).out)
    assert [(row["source"], row["text"]) for row in rows] == [
        ("<stdin>", "postmen"),
        ("<stdin>", "him or her"),
    ]


def test_standard_input_takes_its_format_from_its_name(cli):
    run = cli("check", "-", "--stdin-filename", "a.html", stdin="<p>Ask a\n<b>fireman</b>.</p>")
    assert run.out.startswith("a.html:2:4: marked-term")


def test_an_item_is_named_where_there_are_no_lines(cli, tmp_path):
    (tmp_path / "bank.csv").write_text(
        "id,text\nQ1,Tom has three red apples.\nQ2,Ask a policeman for the way.\n"
    )
    run = cli("check", "bank.csv", cwd=tmp_path)
    assert run.out.startswith("bank.csv:row 3 (item Q2): marked-term")
    assert run.out.endswith("In: Ask a policeman for the way.\n")


@pytest.mark.parametrize("text", ["Ada wrote her notes.", ""])
def test_clean_and_empty_input_pass(cli, text):
    run = cli("check", "-", "--format", "json", stdin=text)
    assert (run.code, json.loads(run.out)) == (0, [])


def test_a_picture_in_a_folder_is_passed_over_but_a_broken_file_is_an_error(cli, folder):
    (folder / "cover.png").write_bytes(b"\x89PNG")
    assert cli("check", folder).code == 1
    (folder / "broken.docx").write_bytes(b"not a document")
    run = cli("check", folder)
    assert (run.code, len(run.out.splitlines())) == (2, 3)
    assert re.search(r"^error: .*broken\.docx", run.err, re.MULTILINE)
    with pytest.raises(evenhand.EvenhandError, match=r"broken\.docx"):
        evenhand.check(folder)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.md"], "missing.md"),
        (["my book.md", "--disable", "generic-it"], "generic-it"),
        (["my book.md", "--stdin-filename", "a.md"], "--stdin-filename"),
    ],
)
def test_an_error_exits_with_2_and_names_its_cause(cli, folder, arguments, cause):
    run = cli("check", *arguments, cwd=folder)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


def test_a_mistyped_ignore_is_pointed_out_and_silences_nothing(cli):
    run = cli("check", "-", stdin="Ask a fireman. <!-- evenhand-ignore marked-terms -->")
    assert run.code == 1
    assert "marked-terms" in run.err


def test_the_hook_runs_the_check(cli, folder):
    entry = re.search(r"entry: (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1]
    assert cli(*shlex.split(entry)[1:], "my book.md", cwd=folder).code == 1


def test_the_hook_passes_over_another_language_with_a_notice(cli, tmp_path):
    hook = shlex.split(re.search(r"entry: (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1])[1:]
    french = "Ce livre présente les nombres aux enfants. Chaque chapitre commence par une petite histoire."
    (tmp_path / "README.md").write_text(french, encoding="utf-8")
    (tmp_path / "book.md").write_text("Ask a policeman for the way.")
    for files, code in ((["README.md"], 0), (["README.md", "book.md"], 1)):
        run = cli(*hook, *files, cwd=tmp_path)
        assert run.code == code
        assert "README.md was passed over: is in French" in run.err
    assert cli("check", "README.md", cwd=tmp_path).code == 2


@pytest.mark.parametrize("rule", [rule.name for rule in RULES])
def test_the_docs_show_a_true_before_and_after(flags, rule):
    entry = (
        (ROOT / "docs" / "rules.md").read_text(encoding="utf-8").split(f"\n## {rule}\n")[1].split("\n## ")[0]
    )
    examples = re.findall(r"^\| (?!Before)(.+) \| (.+) \|$", entry, re.MULTILINE)
    assert examples
    for before, after in examples:
        assert {flag.rule for flag in flags(before)} == {rule}
        assert flags(after) == []
