"""Data moves one way: stages build on shared modules, workflows on stages, and the command line on those."""

import ast
from pathlib import Path

import evenhand

PACKAGE = Path(evenhand.__file__).parent
STAGES = {"reading", "people", "measures", "rules", "review", "revising", "report"}
WORKFLOWS = {"workflows"}
FACES = {"cli", "app", "__init__"}
ENTRANCES = {
    "people.merging",  # These two need no model.
    "people.stitching",
    "report.comparison_page",
    "report.dictionary_page",
    "report.probe_page",
    "report.spreadsheet",
    "report.terminal",
}
"""Besides a stage's `__init__`, the modules of it that others may import."""


def imports():
    """Each module's part of the package, its file, and a module that it imports, in a function too."""
    for path in sorted(PACKAGE.rglob("*.py")):
        file = path.relative_to(PACKAGE)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import"
                parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for name in (parent + alias.name for alias in node.names):
                    target = PACKAGE.parent.joinpath(*name.split("."))
                    is_module = not parent or target.is_dir() or target.with_suffix(".py").is_file()
                    yield file.parts[0].removesuffix(".py"), file, name if is_module else node.module


EVERY = list(imports())
BETWEEN_PARTS = [
    (part, file, name.split(".")[1], name.removeprefix("evenhand."))
    for part, file, name in EVERY
    if name.startswith("evenhand.") and name.split(".")[1] != part
]


def layer(part):
    return 3 if part in FACES else 2 if part in WORKFLOWS else 1 if part in STAGES else 0


def test_nothing_imports_from_above_and_no_stage_imports_another():
    assert {target for _, _, target, _ in BETWEEN_PARTS} >= STAGES | WORKFLOWS
    against = [
        f"{file} imports {name}"
        for part, file, target, name in BETWEEN_PARTS
        if layer(target) > layer(part) or {part, target} <= STAGES
    ]
    assert not against


def test_nothing_reaches_inside_a_stage():
    inside = [
        f"{file} imports {name}"
        for _, file, target, name in BETWEEN_PARTS
        if target in STAGES and name not in STAGES | ENTRANCES
    ]
    assert not inside


def test_the_schema_and_english_stand_alone():
    needs = {(part, target) for part, _, target, _ in BETWEEN_PARTS if part in ("schema", "english")}
    assert needs == {("english", "schema")}


def test_only_the_probes_import_torch():
    heavy = {"torch", "transformers", "gensim"}
    assert {file.parent for _, file, name in EVERY if name.split(".")[0] in heavy} == {
        Path("workflows/probes")
    }


def test_the_command_line_calls_only_the_public_api():
    inside = {name for part, _, _, name in BETWEEN_PARTS if part == "cli"}
    assert inside <= {"english.plurals", "english.assets", "app"}


def test_the_app_calls_only_the_public_api_and_the_reports_templates():
    assert {name for part, _, _, name in BETWEEN_PARTS if part == "app"} <= {"report", "english.assets"}
