"""Runs the commands and the Python of each page in order, in an empty folder, as its reader would.

A file or audit that a page names before making it gets a small stand-in. The app, and what needs a cluster
or a BERT model, is only parsed, against the real command line and the real signatures.

A console block must show what its commands print. All that a page prints must also match its file in
printed/: after a change on purpose, run this test with EVENHAND_REFRESH=1 and read the difference.
"""

import ast
import inspect
import io
import os
import re
import runpy
import shlex
import shutil
import textwrap
from contextlib import redirect_stdout
from itertools import takewhile
from pathlib import Path

import polars as pl
import pytest
import typer

import evenhand
from evenhand.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ONLY_PARSED = re.compile(r"evenhand[ .](app|finetune|probe)\b|--scheduler|scheduler=")
STAND_INS = runpy.run_path(Path(__file__).with_name("stand_ins.py"))
COMMANDS = typer.main.get_command(app).commands

FILE_PARAMETERS = ("paths", "corrections", "source", "metadata_sheet")
AUDIT_PARAMETERS = ("folder", "audits")
FILE_FUNCTIONS = ("audit", "check", "audit_dictionary", "correct")
AUDIT_FUNCTIONS = ("load", "compare")
TABLE_FUNCTIONS = ("read_parquet", "scan_parquet")


def blocks(page):
    found = re.findall(
        r"^( *)```(\w*)\n(.*?)^\1```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )
    return [(language, textwrap.dedent(code)) for _, language, code in found]


@pytest.fixture(scope="module")
def stand_in_audit(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-in")
    STAND_INS["write"](folder / "items.csv")
    assert cli("audit", "items.csv", "-o", "audit", cwd=folder).code == 0
    return folder / "audit"


@pytest.fixture
def provide(stand_in_audit, tmp_path, monkeypatch):
    (tmp_path / "wndb").mkdir()
    (tmp_path / "wndb" / "data.noun").write_text(STAND_INS["WORDNET_NOUNS"])
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path / "wndb"))
    monkeypatch.chdir(tmp_path)

    def make(name, is_audit=False):
        path = Path(name)
        assert path.resolve().is_relative_to(tmp_path.resolve()), f"{name} is no path for an example"
        assert path.parts[0] != "examples" or (ROOT / path).exists()
        if path.exists() or str(name) in ("-", "wordnet"):
            return
        shutil.copytree(stand_in_audit, path) if is_audit else STAND_INS["write"](path)

    return make


def run_command(line, cli, provide):
    words = shlex.split(line.replace("~/", "home/"), comments=True)
    after = words[next(index for index, word in enumerate(words) if word.endswith("evenhand")) + 1 :]
    name, *arguments = takewhile(lambda word: word not in ("|", ">", "&", "&&"), after)
    given = COMMANDS[name].make_context(name, list(arguments)).params if name in COMMANDS else {}
    if name in COMMANDS and ONLY_PARSED.search(line):
        return ""
    if name == "export" and given["source"]:
        shutil.copytree(".", given["source"], ignore=shutil.ignore_patterns("home", given["folder"].name))
    if given.get("score"):
        STAND_INS["fill_sample"](Path(given["score"]))
    for parameter in (*FILE_PARAMETERS, *AUDIT_PARAMETERS):
        value = given.get(parameter) or []
        for path in value if isinstance(value, list | tuple) else [value]:
            provide(path, is_audit=parameter in AUDIT_PARAMETERS)
    run = cli(name, *arguments, stdin=STAND_INS["TEXT"])
    assert run.code == (1 if name == "check" else 0), f"{line}\n{run.err}"
    return run.out + run.err


def run_python(code, namespace, provide):
    calls = [
        node for node in ast.walk(ast.parse(code)) if isinstance(getattr(node, "func", 0), ast.Attribute)
    ]
    if ONLY_PARSED.search(code):
        for call in calls:
            if getattr(call.func.value, "id", None) == "evenhand":
                keywords = {keyword.arg: None for keyword in call.keywords}
                inspect.signature(getattr(evenhand, call.func.attr)).bind(*call.args, **keywords)
        return ""
    for call in calls:
        first = ast.walk(call.args[0]) if call.args else ()
        for name in (node.value for node in first if isinstance(node, ast.Constant)):
            if call.func.attr in (*FILE_FUNCTIONS, *AUDIT_FUNCTIONS) and f'save("{name}")' not in code:
                provide(name, is_audit=call.func.attr in AUDIT_FUNCTIONS)
            elif call.func.attr in TABLE_FUNCTIONS:
                provide(Path(name).parent, is_audit=True)
    plain = pl.Config(tbl_formatting="NOTHING", tbl_rows=-1, tbl_cols=-1, tbl_width_chars=1000)
    with redirect_stdout(io.StringIO()) as printed, plain:
        exec(code, namespace)
    return "\n".join(sorted(printed.getvalue().splitlines()))  # Polars gives groups in any order


def steady(printed, example):
    """Without the test's folder, and what another processor or (in examples/) a retrained model may move."""
    printed = printed.replace(f"{Path.cwd()}{os.sep}", "")
    printed = re.sub(r"\d[\d.]*" if "examples" in example else r"\d+\.\d+", "#", printed)
    return [" ".join(line.split()) for line in printed.splitlines() if line.strip()]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_page_runs(page, cli, provide):
    namespace, transcript = {"evenhand": evenhand}, []
    for language, code in blocks(page):
        commands = re.findall(
            r"^(?:\$ )?((?:.*\| )?(?:\S*/)?evenhand .*)", code.replace("\\\n", ""), re.MULTILINE
        )
        if language == "python":
            transcript += [">>> " + code.splitlines()[0], *steady(run_python(code, namespace, provide), code)]
        elif language in ("sh", "console"):
            for line in commands:
                printed = run_command(line, cli, provide)
                transcript += [f"$ {line}", *steady(printed, line)]
                if shown := re.search(rf"^\$ {re.escape(line)}\n((?:[^$].*\n)+)", code, re.MULTILINE):
                    assert printed == shown[1]
        else:
            assert language or not commands, f"Mark this block as sh, so that it is run:\n{code}"
    expected = Path(__file__).with_name("printed") / f"{page.stem}.txt"
    if os.environ.get("EVENHAND_REFRESH") and transcript:
        expected.write_text("\n".join(transcript) + "\n", encoding="utf-8")
    assert transcript == (expected.read_text(encoding="utf-8").splitlines() if expected.exists() else [])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
